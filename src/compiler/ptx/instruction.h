// One PTX instruction while it is lowered. A rule takes the modifiers and operands that it understands, and whatever is
// left over is an error, so nothing is ignored by accident.
//
// Rules may shift by the width or more and divide by zero, because the pass defineArithmetic runs afterwards.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>
#include <span>

#include "compiler/ptx/registers.h"
#include "compiler/ptx/syntax.h"

namespace pka::compiler::ptx {

using llvm::Value;

struct Type {
  enum Kind { Bits, Unsigned, Signed, Float, Bfloat, Predicate };

  Kind kind;
  unsigned bits;       // of one part
  unsigned parts = 1;  // 2 for a type such as f16x2

  bool isSigned() const { return kind == Signed; }
  bool isFloat() const { return kind == Float || kind == Bfloat; }
  unsigned totalBits() const { return bits * parts; }
};

inline constexpr Type kB32{Type::Bits, 32}, kB64{Type::Bits, 64}, kF32{Type::Float, 32}, kPredicate{Type::Predicate, 1};

// In the parameters below, `choices` is a list of words with one space between them.
class Instruction {
 public:
  Instruction(const Statement& statement, Registers& registers, llvm::IRBuilderBase& builder);

  llvm::IRBuilderBase& ir;

  std::string_view opcode() const { return statement_.name; }
  bool hasFloatType() const;

  // Takes the first modifier that is among the choices, and returns it, or else "".
  std::string_view takeAny(std::string_view choices);
  std::string_view takeOne(std::string_view choices);
  bool take(std::string_view modifier) { return !takeAny(modifier).empty(); }
  // Takes the first modifier that is a type.
  Type takeType(std::string_view choices);

  std::size_t operandCount() const { return statement_.operands.size(); }
  const Operand& operand(std::size_t index);
  bool isPredicate(std::size_t index);
  std::uint64_t immediate(std::size_t index);
  // The two halves of `d|p`. The second is a Sink if the operand is only `d`.
  std::pair<Operand, Operand> pair(std::size_t index);
  // The parts of `{a, b}`. With a count of 1, the braces are optional.
  std::span<const Operand> vector(std::size_t index, std::size_t count);

  // Values are integers of the type's size, also for a float type.
  Value* read(const Operand& source, Type type);
  Value* read(std::size_t index, Type type) { return read(operand(index), type); }
  // `isSigned` says how to fill a wider register.
  void write(const Operand& target, Value* value, bool isSigned = false);
  void write(std::size_t index, Value* value, bool isSigned = false) { write(operand(index), value, isSigned); }
  // ld, st and cvt accept registers that are wider than their type.
  void allowWiderRegisters() { allowsWider_ = true; }
  // The generic pointer for an address in shared memory, or in any other space.
  Value* pointer(const Operand& address, bool isShared);
  Value* pointerAt(std::size_t index, bool isShared);

  // Calls the device library.
  Value* call(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> arguments = {});
  Value* constantLike(const Value* other, std::int64_t value);
  // `count` bits of `value` from bit `first` on, and `value` with `part` put in at bit `first`.
  Value* extract(Value* value, unsigned first, unsigned count);
  Value* insert(Value* value, Value* part, unsigned first);

  // Throws if a modifier or an operand was not taken.
  void finish() const;

 private:
  Register& find(const Operand& operand);
  Value* readConstant(const Operand& source, Type type);
  void checkSize(const Operand& operand, unsigned has, unsigned needed) const;

  const Statement& statement_;
  Registers& registers_;
  std::vector<std::string_view> modifiers_;
  std::size_t operandsTaken_ = 0;
  bool allowsWider_ = false;
};

// Where `word` is in `choices`.
std::optional<unsigned> positionIn(std::string_view choices, std::string_view word);

struct Rule {
  std::string_view opcodes;
  void (*lower)(Instruction&);
};

// Each comes from the file of that name. floatRules is only for instructions that have a float type.
std::span<const Rule> bitRules();
std::span<const Rule> comparisonRules();
std::span<const Rule> conversionRules();
std::span<const Rule> floatRules();
std::span<const Rule> integerRules();
std::span<const Rule> memoryRules();
std::span<const Rule> threadRules();
std::span<const Rule> videoRules();

// What the rules of one file share with the others. `operation` is "and", "or" or "xor".
Value* combine(Instruction& in, std::string_view operation, Value* a, Value* b);
Value* extreme(Instruction& in, bool isMax, Type type, Value* a, Value* b);
Value* convertInteger(Instruction& in, Value* value, Type from, Type to, bool saturates);
llvm::CmpInst::Predicate takeIntegerComparison(Instruction& in, bool isSigned);
// Returns null if the name is not that of a special register, such as %laneid.
Value* readSpecialRegister(Instruction& in, const Operand& source);

}  // namespace pka::compiler::ptx

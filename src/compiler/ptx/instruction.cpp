#include "compiler/ptx/instruction.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

using Kind = Operand::Kind;

std::optional<Type> typeNamed(llvm::StringRef name) {
  if (name == "pred") return kPredicate;
  constexpr std::pair<const char*, Type::Kind> kPrefixes[] = {
      {"bf", Type::Bfloat}, {"b", Type::Bits}, {"u", Type::Unsigned}, {"s", Type::Signed}, {"f", Type::Float}};
  for (const auto& [prefix, kind] : kPrefixes) {
    if (!name.consume_front(prefix)) continue;
    Type type{kind, 0, name.consume_back("x2") ? 2U : 1U};
    return name.getAsInteger(10, type.bits) ? std::nullopt : std::optional(type);
  }
  return std::nullopt;
}

// clang has turned the source's %0 into $0.
std::string spelling(const Operand& operand) {
  std::string name = operand.suffix.empty() ? operand.name : concat(operand.name, '.', operand.suffix);
  if (name.starts_with('$')) name[0] = '%';
  return abbreviate(name);
}

}  // namespace

std::optional<unsigned> positionIn(std::string_view choices, std::string_view word) {
  unsigned position = 0;
  for (const llvm::StringRef choice : llvm::split(choices, ' ')) {
    if (choice == llvm::StringRef(word)) return position;
    ++position;
  }
  return std::nullopt;
}

Instruction::Instruction(const Statement& statement, Registers& registers, llvm::IRBuilderBase& builder)
    : ir(builder),
      statement_(statement),
      registers_(registers),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

bool Instruction::hasFloatType() const {
  return llvm::any_of(modifiers_, [](std::string_view name) { return typeNamed(name).value_or(kB32).isFloat(); });
}

std::string_view Instruction::takeAny(std::string_view choices) {
  const auto found = llvm::find_if(modifiers_, [&](std::string_view name) { return positionIn(choices, name); });
  if (found == modifiers_.end()) return "";
  const std::string_view name = *found;
  modifiers_.erase(found);
  return name;
}

std::string_view Instruction::takeOne(std::string_view choices) {
  const std::string_view name = takeAny(choices);
  if (name.empty()) throw Error(concat(opcode(), " needs one of these modifiers: ", choices));
  return name;
}

Type Instruction::takeType(std::string_view choices) {
  const auto found = llvm::find_if(modifiers_, [](std::string_view name) { return typeNamed(name); });
  if (found == modifiers_.end() || !positionIn(choices, *found)) {
    throw Error(concat(opcode(), " is supported for these types: ", choices));
  }
  return *typeNamed(takeAny(*found));
}

const Operand& Instruction::operand(std::size_t index) {
  if (index >= operandCount()) throw Error("there are too few operands");
  operandsTaken_ = std::max(operandsTaken_, index + 1);
  return statement_.operands[index];
}

bool Instruction::isPredicate(std::size_t index) {
  return operand(index).kind == Kind::Register && find(operand(index)).bits == 1;
}

std::uint64_t Instruction::immediate(std::size_t index) {
  if (operand(index).kind != Kind::Integer) throw Error(concat("operand ", index + 1, " must be an integer constant"));
  return operand(index).bits;
}

std::pair<Operand, Operand> Instruction::pair(std::size_t index) {
  const Operand& both = operand(index);
  return both.kind == Kind::Pair ? std::pair(both.parts[0], both.parts[1]) : std::pair(both, Operand{});
}

std::span<const Operand> Instruction::vector(std::size_t index, std::size_t count) {
  const Operand& whole = operand(index);
  const std::span<const Operand> parts = whole.kind == Kind::Vector ? std::span(whole.parts) : std::span(&whole, 1);
  if (parts.size() != count) throw Error(concat("operand ", index + 1, " has ", parts.size(), " parts, not ", count));
  return parts;
}

Register& Instruction::find(const Operand& operand) {
  if (operand.kind != Kind::Register) throw Error("an operand that must be a register is not one");
  Register* found = operand.suffix.empty() ? registers_.find(operand.name) : nullptr;
  if (found == nullptr) throw Error(concat(spelling(operand), " is neither a declared nor a supported register"));
  return *found;
}

void Instruction::checkSize(const Operand& operand, unsigned has, unsigned needed) const {
  if (has == needed || (allowsWider_ && has > needed && needed > 1)) return;
  throw Error(concat(spelling(operand), " has ", has, " bits, where ", needed, " are needed"));
}

Value* Instruction::readConstant(const Operand& source, Type type) {
  const unsigned bits = type.totalBits();
  if (source.kind == Kind::Integer && !type.isFloat()) {
    return ir.getInt(llvm::APInt(64, bits == 1 ? source.bits != 0 : source.bits).sextOrTrunc(bits));
  }
  const bool takesFloat = (type.kind == Type::Float || type.kind == Type::Bits) && (type.bits == 32 || type.bits == 64);
  if (source.kind == Kind::Integer || !takesFloat) throw Error("a constant does not have the instruction's type");
  if (source.kind == Kind::Float) {
    const double value = std::bit_cast<float>(static_cast<std::uint32_t>(source.bits));
    return ir.getIntN(bits, bits == 32 ? source.bits : std::bit_cast<std::uint64_t>(value));
  }
  const auto value = static_cast<float>(std::bit_cast<double>(source.bits));
  return ir.getIntN(bits, bits == 64 ? source.bits : std::bit_cast<std::uint32_t>(value));
}

Value* Instruction::read(const Operand& source, Type type) {
  if (source.kind == Kind::Integer || source.kind == Kind::Float || source.kind == Kind::Double) {
    return readConstant(source, type);
  }
  llvm::Type* integer = ir.getIntNTy(type.totalBits());
  if (source.name.starts_with('%') && registers_.find(source.name) == nullptr) {
    if (Value* special = readSpecialRegister(*this, source)) return ir.CreateZExtOrTrunc(special, integer);
  }
  const Register& found = find(source);
  checkSize(source, found.bits, type.totalBits());
  if (source.isNegated && found.bits != 1) throw Error(concat(spelling(source), " has a '!' but is not a predicate"));
  Value* value = ir.CreateTrunc(ir.CreateLoad(ir.getIntNTy(found.bits), found.variable), integer);
  return source.isNegated ? ir.CreateNot(value) : value;
}

void Instruction::write(const Operand& target, Value* value, bool isSigned) {
  if (target.kind == Kind::Sink) return;
  if (target.isNegated) throw Error(concat(spelling(target), " is written, so it cannot have a '!'"));
  Register& found = find(target);
  checkSize(target, found.bits, value->getType()->getIntegerBitWidth());
  found.input = nullptr;
  ir.CreateStore(ir.CreateIntCast(value, ir.getIntNTy(found.bits), isSigned), found.variable);
}

Value* Instruction::pointer(const Operand& address, bool isShared) {
  const Register* base = address.kind == Kind::Register ? &find(address) : nullptr;
  if (base != nullptr && base->input != nullptr && base->input->getType()->isPointerTy()) {
    return ir.CreateAddrSpaceCast(base->input, ir.getPtrTy());
  }
  if (!isShared) return ir.CreateIntToPtr(read(address, kB64), ir.getPtrTy());
  Value* offset = read(address, base != nullptr && base->bits == 64 ? kB64 : kB32);
  return call("__pka_shared_pointer", ir.getPtrTy(), {ir.CreateTrunc(offset, ir.getInt32Ty())});
}

Value* Instruction::pointerAt(std::size_t index, bool isShared) {
  const Operand& address = operand(index);
  if (address.kind != Kind::Address) throw Error(concat("operand ", index + 1, " must be an address in brackets"));
  return ir.CreatePtrAdd(pointer(address.parts[0], isShared), ir.getInt64(address.bits));
}

Value* Instruction::call(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> arguments) {
  return callByName(ir, name, result, arguments);
}

Value* Instruction::constantLike(const Value* other, std::int64_t value) {
  return ir.getInt(llvm::APInt(64, value, true).sextOrTrunc(other->getType()->getIntegerBitWidth()));
}

Value* Instruction::extract(Value* value, unsigned first, unsigned count) {
  return ir.CreateTrunc(ir.CreateLShr(value, first), ir.getIntNTy(count));
}

Value* Instruction::insert(Value* value, Value* part, unsigned first) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  const auto place = llvm::APInt::getBitsSet(bits, first, first + part->getType()->getIntegerBitWidth());
  return ir.CreateOr(ir.CreateAnd(value, ~place), ir.CreateShl(ir.CreateZExt(part, value->getType()), first));
}

void Instruction::finish() const {
  if (!modifiers_.empty())
    throw Error(concat("the modifier .", abbreviate(modifiers_.front()), " is not supported here"));
  if (operandsTaken_ < operandCount()) throw Error("there are too many operands");
}

}  // namespace pka::compiler::ptx

// Sources are parsed as NVIDIA code, so they take their branches with inline PTX on every target. Each asm statement
// becomes plain IR: its operands and registers are local variables, and each instruction has a rule that computes it.
// This file does what is the same for all instructions: operands, scopes, guards and labels.
#include "compiler/ptx/lower.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/NoFolder.h>

#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "compiler/ptx/across_calls.h"
#include "compiler/ptx/instruction.h"
#include "support/text.h"

namespace pka::compiler {
namespace ptx {
namespace {

const Rule& ruleFor(const Instruction& instruction) {
  const std::span<const Rule> forFloats = instruction.hasFloatType() ? floatRules() : std::span<const Rule>();
  for (const auto rules : {forFloats, integerRules(), bitRules(), conversionRules(), comparisonRules(), memoryRules(),
                           threadRules(), videoRules()}) {
    for (const Rule& rule : rules) {
      if (positionIn(rule.opcodes, instruction.opcode())) return rule;
    }
  }
  throw Error(concat("the instruction ", abbreviate(instruction.opcode()), " is not supported"));
}

// The statement as the source has it, on one line.
std::string quote(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  std::string line = llvm::join(words, " ");
  std::ranges::replace(line, '$', '%');
  return concat('"', abbreviate(line), '"');
}

class AsmStatement {
 public:
  AsmStatement(llvm::CallInst& call, Registers& registers)
      : call_(call), code_(*llvm::cast<llvm::InlineAsm>(call.getCalledOperand())), registers_(registers), ir_(&call) {}

  void lower() {
    std::string current = code_.getAsmString().str();
    try {
      bindOperands();
      const std::vector<Statement> statements = parse(expandedText());
      // Splitting off what comes before, not after, moves each instruction only once.
      llvm::BasicBlock* before = call_.getParent()->splitBasicBlockBefore(&call_);
      before->getTerminator()->eraseFromParent();
      ir_.SetInsertPoint(before);
      makeLabels(statements);
      for (const Statement& statement : statements) {
        current = statement.text;
        lower(statement);
      }
      if (statements.empty() && touchesMemory_) {
        ir_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
      }
      Value* result = collectOutputs();
      ir_.CreateBr(call_.getParent());
      replaceInstruction(call_, result);
    } catch (const Error& error) {
      refuse(call_, concat("in the inline PTX ", quote(current), ", ", error.what(),
                           "; if it is meant only for NVIDIA's GPUs, put it under #if PKA_TARGET_NVIDIA"));
    }
  }

 private:
  unsigned bitsOf(llvm::Type* type) const { return call_.getDataLayout().getTypeSizeInBits(type); }

  llvm::Type* outputType(unsigned index) const {
    return call_.getType()->isStructTy() ? call_.getType()->getStructElementType(index) : call_.getType();
  }

  // A char may stand in a 16-bit register, so the letter decides the size.
  Register makeRegister(const std::string& letter, llvm::Type* type) {
    constexpr unsigned kBits[] = {16, 32, 32, 64, 64};
    const std::optional<unsigned> position = positionIn("h r f l d", letter);
    return registers_.make(position ? kBits[*position] : bitsOf(type));
  }

  void setInput(Register& target, Value* value) {
    target.input = value;
    value = ir_.CreateBitOrPointerCast(value, ir_.getIntNTy(bitsOf(value->getType())));
    ir_.CreateStore(ir_.CreateZExtOrTrunc(value, ir_.getIntNTy(target.bits)), target.variable);
  }

  void bindOperands() {
    std::vector<Register>& operands = registers_.operands;
    operands.clear();
    unsigned nextArgument = 0;
    for (const llvm::InlineAsm::ConstraintInfo& constraint : code_.ParseConstraints()) {
      const std::string& code = constraint.Codes.front();
      touchesMemory_ |= constraint.isIndirect || code == "{memory}";
      if (constraint.Type == llvm::InlineAsm::isClobber) continue;
      Value* argument = constraint.hasArg() ? call_.getArgOperand(nextArgument++) : nullptr;
      const auto* constant = llvm::dyn_cast_if_present<llvm::ConstantInt>(argument);
      const std::size_t number = operands.size();
      operands.emplace_back();
      if (constraint.isIndirect) continue;
      if (argument == nullptr) {
        operands[number] = makeRegister(code, outputType(outputs_.size()));
        outputs_.push_back(number);
      } else if (llvm::isDigit(code[0])) {
        setInput(operands[std::stoul(code)], argument);
        texts_[number] = "$" + code;
      } else if (constant != nullptr && (code == "n" || code == "i")) {
        texts_[number] = llvm::toString(constant->getValue(), 10, constant->getBitWidth() > 1);
      } else {
        operands[number] = makeRegister(code, argument->getType());
        setInput(operands[number], argument);
      }
    }
  }

  // Undoes LLVM's escapes, and writes the constant operands into the text, where they may be part of a word.
  std::string expandedText() const {
    std::string text;
    for (llvm::StringRef rest = code_.getAsmString(); !rest.empty();) {
      unsigned number = 0;
      if (!rest.consume_front("$")) {
        text += rest.front();
        rest = rest.drop_front();
      } else if (rest.consume_front("{:uid}")) {
        text += '0';
      } else if (rest.consume_front("(") || rest.consume_front(")") || rest.consume_front("|") ||
                 rest.consume_front("$")) {
        text += "{}|$"[llvm::StringRef("()|$").find(rest.data()[-1])];
      } else if (!rest.consumeInteger(10, number)) {
        text += texts_.lookup_or(number, concat('$', number));
      } else {
        throw Error("an operand has a modifier");
      }
    }
    return text;
  }

  llvm::BasicBlock* makeBlock() {
    return llvm::BasicBlock::Create(ir_.getContext(), "", call_.getFunction(), call_.getParent());
  }

  void makeLabels(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      if (statement.kind != Statement::Kind::Label) continue;
      if (!labels_.try_emplace(statement.name, makeBlock()).second) {
        throw Error(concat("the label ", abbreviate(statement.name), " is defined twice"));
      }
      // In a loop, a register may be written after the text has read it.
      for (Register& operand : registers_.operands) operand.input = nullptr;
    }
  }

  void continueIn(llvm::BasicBlock* block) {
    ir_.CreateBr(block);
    ir_.SetInsertPoint(block);
  }

  void branch(Instruction& instruction) {
    instruction.take("uni");
    llvm::BasicBlock* target = labels_.lookup(instruction.operand(0).name);
    if (target == nullptr) throw Error("the label is not in this asm statement");
    ir_.CreateBr(target);
    ir_.SetInsertPoint(makeBlock());
  }

  void lowerInstruction(const Statement& statement) {
    Instruction instruction(statement, registers_, ir_);
    llvm::BasicBlock* after = nullptr;
    if (statement.guard.kind != Operand::Kind::Sink) {
      llvm::BasicBlock* guarded = makeBlock();
      after = makeBlock();
      ir_.CreateCondBr(instruction.read(statement.guard, kPredicate), guarded, after);
      ir_.SetInsertPoint(guarded);
    }
    statement.name == "bra" ? branch(instruction) : ruleFor(instruction).lower(instruction);
    instruction.finish();
    if (after != nullptr) continueIn(after);
  }

  void declare(const Statement& statement) {
    Instruction declaration(statement, registers_, ir_);
    const Type type = declaration.takeType("pred b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 f32 f64");
    for (std::size_t i = 0; i < declaration.operandCount(); ++i) {
      registers_.declare(declaration.operand(i).name, type.totalBits(), declaration.operand(i).bits);
    }
    declaration.finish();
  }

  void lower(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::Instruction:
        return lowerInstruction(statement);
      case Statement::Kind::Declaration:
        return declare(statement);
      case Statement::Kind::Label:
        return continueIn(labels_[statement.name]);
      case Statement::Kind::Open:
        return registers_.openScope();
      case Statement::Kind::Close:
        return registers_.closeScope();
    }
  }

  Value* outputValue(unsigned index) {
    const Register& source = registers_.operands[outputs_[index]];
    llvm::Type* type = outputType(index);
    if (source.input != nullptr && source.input->getType() == type) return source.input;
    Value* bits = ir_.CreateLoad(ir_.getIntNTy(source.bits), source.variable);
    return ir_.CreateBitOrPointerCast(ir_.CreateZExtOrTrunc(bits, ir_.getIntNTy(bitsOf(type))), type);
  }

  Value* collectOutputs() {
    const std::size_t count = outputs_.size();
    if (count < 2) return count == 0 ? nullptr : outputValue(0);
    Value* all = llvm::PoisonValue::get(call_.getType());
    for (unsigned i = 0; i < count; ++i) all = ir_.CreateInsertValue(all, outputValue(i), i);
    return all;
  }

  llvm::CallInst& call_;
  const llvm::InlineAsm& code_;
  Registers& registers_;
  // Folding would turn a shift by the width into poison before defineArithmetic has seen it.
  llvm::IRBuilder<llvm::NoFolder> ir_;
  std::vector<std::size_t> outputs_;             // the operand that each result is
  llvm::DenseMap<unsigned, std::string> texts_;  // for the operands that have no register of their own
  llvm::StringMap<llvm::BasicBlock*> labels_;
  bool touchesMemory_ = false;
};

}  // namespace
}  // namespace ptx

void lowerInlinePtx(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    ptx::Registers registers(function);
    for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(function)) {
      if (call->isInlineAsm()) ptx::AsmStatement(*call, registers).lower();
    }
    if (registers.hasOpenScope())
      refuse(function, "the inline PTX in this function opens a brace and does not close it");
  }
  ptx::connectCarries(compilation.module);
  ptx::turnExitsIntoReturns(compilation.module);
}

}  // namespace pka::compiler

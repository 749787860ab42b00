// Walks the instructions of a SPIR-V module. The numbers come from the specification, so its headers are not needed.
#pragma once

#include "image/byte_reader.h"

namespace pka::image::spirv {

inline constexpr std::size_t kWordBytes = 4;
inline constexpr std::size_t kHeaderBytes = 5 * kWordBytes;
// Decorations.
inline constexpr std::uint32_t kBuiltIn = 11;
inline constexpr std::uint32_t kLinkageAttributes = 41;

enum class Op : std::uint16_t {
  Source = 3,
  Name = 5,
  Line = 8,
  ExtInst = 12,
  MemoryModel = 14,
  EntryPoint = 15,
  ExecutionMode = 16,
  TypeBool = 20,
  TypeInt = 21,
  TypeFloat = 22,
  TypeVector = 23,
  TypeArray = 28,
  TypeStruct = 30,
  TypePointer = 32,
  TypeForwardPointer = 39,
  Constant = 43,
  ConstantNull = 46,
  SpecConstantTrue = 48,
  SpecConstantFalse = 49,
  SpecConstant = 50,
  SpecConstantOp = 52,
  Function = 54,
  FunctionParameter = 55,
  FunctionEnd = 56,
  FunctionCall = 57,
  Variable = 59,
  Load = 61,
  Store = 62,
  CopyMemory = 63,
  CopyMemorySized = 64,
  Decorate = 71,
  GroupDecorate = 74,
  VectorExtractDynamic = 77,
  VectorShuffle = 79,
  CompositeExtract = 81,
  CompositeInsert = 82,
  LoopMerge = 246,
  SelectionMerge = 247,
  Label = 248,
  BranchConditional = 250,
  Switch = 251,
  LifetimeStart = 256,
  LifetimeStop = 257,
  ExecutionModeId = 331,
  TypeUntypedPointer = 4417,
  FunctionPointerCall = 5601,
};

struct Instruction {
  static constexpr std::string_view kWhat = "a SPIR-V instruction";

  Op op;
  Bytes operands;

  [[nodiscard]] std::size_t count() const { return operands.size() / kWordBytes; }
  [[nodiscard]] std::uint32_t word(std::size_t index) const {
    return readAt<std::uint32_t>(operands, index * kWordBytes, kWhat);
  }
  [[nodiscard]] std::string_view text(std::size_t index) const { return stringAt(operands, index * kWordBytes, kWhat); }
  // The index of the operand that follows the string at `index`.
  [[nodiscard]] std::size_t afterText(std::size_t index) const { return index + text(index).size() / kWordBytes + 1; }
};

template <typename Visit>
void forEachInstruction(Bytes module, const Visit& visit) {
  ByteReader reader(module, "the SPIR-V");
  reader.take(kHeaderBytes);
  while (!reader.atEnd()) {
    const auto op = reader.read<Op>();
    const std::size_t words = reader.read<std::uint16_t>();
    if (words == 0) refuse("the SPIR-V is damaged: an instruction has a length of 0");
    visit(Instruction{op, reader.take((words - 1) * kWordBytes)});
  }
}

}  // namespace pka::image::spirv

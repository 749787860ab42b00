// Walks the instructions of a SPIR-V module. The numbers come from the specification, so its headers are not needed.
#pragma once

#include "image/byte_reader.h"

namespace pka::image::spirv {

inline constexpr std::size_t kWordBytes = 4;
inline constexpr std::size_t kHeaderBytes = 5 * kWordBytes;
inline constexpr std::uint32_t kLinkageAttributes = 41;  // a decoration

enum class Op : std::uint16_t {
  Source = 3,
  Name = 5,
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
  SpecConstantTrue = 48,
  SpecConstantFalse = 49,
  SpecConstant = 50,
  Function = 54,
  FunctionParameter = 55,
  FunctionEnd = 56,
  FunctionCall = 57,
  Variable = 59,
  Decorate = 71,
  GroupDecorate = 74,
  ExecutionModeId = 331,
  TypeUntypedPointer = 4417,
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

#include "compiler/spirv/binary.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

#include "compiler/ir/compilation.h"
#include "compiler/ir/errors.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

void append(Words& code, spv::Op op, llvm::ArrayRef<std::uint32_t> operands) {
  const std::size_t count = operands.size() + 1;
  if (count > UINT16_MAX) {
    throw Refusal("a name or a list needs " + std::to_string(count) +
                  " words, and SPIR-V allows 65535 in one instruction");
  }
  code.push_back(static_cast<std::uint32_t>(count) << spv::WordCountShift | op);
  llvm::append_range(code, operands);
}

Words withText(Words before, llvm::StringRef text, llvm::ArrayRef<std::uint32_t> after) {
  const std::size_t start = before.size();
  before.resize(start + text.size() / sizeof(Id) + 1);
  std::memcpy(&before[start], text.data(), text.size());
  llvm::append_range(before, after);
  return before;
}

spv::StorageClass storageOf(unsigned addressSpace) {
  switch (addressSpace) {
    case kGeneric:
      return spv::StorageClassGeneric;
    case kShared:
      return spv::StorageClassWorkgroup;
    case kReadOnly:
      return spv::StorageClassUniformConstant;
    case kPrivate:
      return spv::StorageClassFunction;
    default:  // also __constant__, since the host cannot write SPIR-V's constant memory, nor a generic pointer point to
              // it
      return spv::StorageClassCrossWorkgroup;
  }
}

Binary::Binary() {
  append(section(kHeader), spv::OpExtension, withText({}, "SPV_KHR_no_integer_wrap_decoration"));
  append(section(kHeader), spv::OpExtInstImport, withText({openClInstructions_}, "OpenCL.std"));
  append(section(kHeader), spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  // For any other language, Intel's runtime for CPUs has only the built-in functions of OpenCL 1.2.
  append(section(kNames), spv::OpSource, {spv::SourceLanguageOpenCL_CPP, 100000});
}

Words Binary::finish() const {
  constexpr std::uint32_t kVersion = 0x00010300;  // the first with shuffles and ballots
  Words words{spv::MagicNumber, kVersion, 0, nextId_, 0};
  for (const spv::Capability capability : capabilities_) append(words, spv::OpCapability, {capability});
  for (const Words& section : sections_) llvm::append_range(words, section);
  return words;
}

void Binary::decorate(Id target, spv::Decoration decoration, llvm::ArrayRef<std::uint32_t> operands) {
  Words words{target, decoration};
  llvm::append_range(words, operands);
  append(section(kDecorations), spv::OpDecorate, words);
}

Id Binary::declare(spv::Op op, Words operands, std::size_t placeOfResult) {
  const auto [entry, isNew] = declared_.try_emplace({op, operands});
  if (isNew) {
    entry->second = newId();
    operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(placeOfResult), entry->second);
    append(section(kDeclarations), op, operands);
  }
  return entry->second;
}

Id Binary::type(spv::Op op, const Words& operands) { return declare(op, operands, 0); }

Id Binary::integerType(unsigned bits) {
  if (bits == 8) require(spv::CapabilityInt8);
  if (bits == 16) require(spv::CapabilityInt16);
  if (bits == 64) require(spv::CapabilityInt64);
  return type(spv::OpTypeInt, {bits, 0});
}

Id Binary::arrayType(unsigned wordBytes, std::uint64_t count) {
  return type(spv::OpTypeArray, {integerType(wordBytes * 8), integer(64, std::max<std::uint64_t>(count, 1))});
}

Id Binary::pointerType(spv::StorageClass storage, Id pointee) {
  if (storage == spv::StorageClassGeneric) require(spv::CapabilityGenericPointer);
  return type(spv::OpTypePointer, {storage, pointee});
}

Id Binary::constant(spv::Op op, Id type, const Words& operands) {
  Words words{type};
  llvm::append_range(words, operands);
  return declare(op, std::move(words), 1);
}

Id Binary::number(Id type, unsigned bits, std::uint64_t value) {
  Words words{static_cast<std::uint32_t>(value)};
  if (bits > 32) words.push_back(static_cast<std::uint32_t>(value >> 32U));
  return constant(spv::OpConstant, type, words);
}

}  // namespace pka::compiler::spirv

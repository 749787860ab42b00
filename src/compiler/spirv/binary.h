// A SPIR-V module that is being written: its sections, and its types and constants, each of which is declared once.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <vector>

namespace pka::compiler::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

void append(Words& code, spv::Op op, llvm::ArrayRef<std::uint32_t> operands);
// The operands `before`, a string, and the operands `after`.
Words withText(Words before, llvm::StringRef text, llvm::ArrayRef<std::uint32_t> after = {});

spv::StorageClass storageOf(unsigned addressSpace);

class Binary {
 public:
  enum Section : std::uint8_t { kHeader, kEntryPoints, kModes, kNames, kDecorations, kDeclarations, kCode, kSections };

  Binary();
  [[nodiscard]] Words finish() const;

  Id newId() { return nextId_++; }
  Words& section(Section which) { return sections_.at(which); }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void decorate(Id target, spv::Decoration decoration, llvm::ArrayRef<std::uint32_t> operands = {});
  [[nodiscard]] Id openClInstructions() const { return openClInstructions_; }

  Id type(spv::Op op, const Words& operands = {});
  Id integerType(unsigned bits);
  Id arrayType(unsigned wordBytes, std::uint64_t count);
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id bytePointerType(spv::StorageClass storage) { return pointerType(storage, integerType(8)); }

  Id constant(spv::Op op, Id type, const Words& operands = {});
  Id number(Id type, unsigned bits, std::uint64_t value);
  Id integer(unsigned bits, std::uint64_t value) { return number(integerType(bits), bits, value); }

 private:
  Id declare(spv::Op op, Words operands, std::size_t placeOfResult);

  Id nextId_ = 1;
  Id openClInstructions_ = newId();
  std::set<spv::Capability> capabilities_{spv::CapabilityAddresses, spv::CapabilityKernel, spv::CapabilityLinkage};
  std::array<Words, kSections> sections_;
  std::map<std::pair<spv::Op, Words>, Id> declared_;
};

}  // namespace pka::compiler::spirv

// A variable is an array of integers, whatever its type in the source, so SPIR-V's rules of layout never matter.
#include "compiler/spirv/variables.h"

#include "compiler/ir/compilation.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {

using namespace llvm;

Id Variables::idOf(GlobalVariable& variable) {
  if (const Id known = ids_.lookup(&variable)) return known;
  const Contents contents = contentsOf(variable);
  const spv::StorageClass storage = storageOf(variable.getAddressSpace());
  const Id id = binary_.newId();
  Words operands{binary_.pointerType(storage, contents.type), id, storage};
  if (contents.value != 0) operands.push_back(contents.value);
  append(binary_.section(Binary::kDeclarations), spv::OpVariable, operands);
  if (storage == spv::StorageClassUniformConstant) binary_.decorate(id, spv::DecorationConstant);
  binary_.decorate(id, spv::DecorationAlignment, {static_cast<std::uint32_t>(alignmentOf(variable).value())});
  if (storage == spv::StorageClassWorkgroup) {  // see separate_shared_variables.cpp
    append(binary_.section(Binary::kNames), spv::OpName, withText({id}, variable.getName()));
  }
  if (isExported(variable)) {
    binary_.decorate(id, spv::DecorationLinkageAttributes, withText({}, variable.getName(), {spv::LinkageTypeExport}));
  }
  return ids_[&variable] = id;
}

Id Variables::idOf(const Function& function) {
  Id& id = ids_[&function];
  if (id == 0) id = binary_.newId();
  return id;
}

Id Variables::builtIn(spv::BuiltIn which, Id type) {
  Id& id = builtIns_[which];
  if (id != 0) return id;
  id = binary_.newId();
  append(binary_.section(Binary::kDeclarations), spv::OpVariable,
         {binary_.pointerType(spv::StorageClassInput, type), id, spv::StorageClassInput});
  binary_.decorate(id, spv::DecorationBuiltIn, {which});
  binary_.decorate(id, spv::DecorationConstant);
  binary_.decorate(id, spv::DecorationLinkageAttributes,
                   withText({}, "__spirv_BuiltIn" + std::to_string(which), {spv::LinkageTypeImport}));
  return id;
}

Variables::Contents Variables::contentsOf(GlobalVariable& variable) {
  const unsigned bytes = wordBytesOf(variable);
  const std::uint64_t count = sizeOf(variable) / bytes;
  if (variable.getAddressSpace() == kShared) return {binary_.arrayType(bytes, count)};
  if (startsAsZeros(variable)) {
    const Id type = binary_.arrayType(bytes, count);
    return {type, binary_.constant(spv::OpConstantNull, type)};
  }

  // One instruction cannot list a long table, so that becomes a struct of arrays.
  constexpr std::uint64_t kLongestArray = 32768;
  Words all;
  for (const Constant* word : initialWordsOf(variable))
    all.push_back(binary_.integer(bytes * 8, cast<ConstantInt>(word)->getZExtValue()));
  Words types;
  Words arrays;
  for (std::uint64_t first = 0; first < count; first += kLongestArray) {
    const Words words = ArrayRef(all).drop_front(first).take_front(kLongestArray);
    types.push_back(binary_.arrayType(bytes, words.size()));
    arrays.push_back(binary_.constant(spv::OpConstantComposite, types.back(), words));
  }
  if (arrays.size() == 1) return {types[0], arrays[0]};
  const Id type = binary_.type(spv::OpTypeStruct, types);
  return {type, binary_.constant(spv::OpConstantComposite, type, arrays)};
}

}  // namespace pka::compiler::spirv

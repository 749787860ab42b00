// PoCL leaves the addresses in a variable's initial value wrong, and needs minutes for a long table. SPIR-V itself has
// no way to write variables that point to each other. So such variables start as zeros, and a hidden kernel fills them
// in when the module is loaded.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"
#include "image/spirv_conventions.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

bool isDeferred(const GlobalVariable& variable) {
  constexpr std::uint64_t kLongestPlainValue = 256;
  if (variable.getAddressSpace() == kShared || startsAsZeros(variable)) return false;
  return sizeOf(variable) / wordBytesOf(variable) > kLongestPlainValue || variable.getInitializer()->needsRelocation();
}

// Copies the numbers from a table in constant memory, and then stores the addresses.
void defer(IRBuilderBase& builder, GlobalVariable& variable) {
  std::vector<Constant*> words = initialWordsOf(variable);
  const Align alignment(wordBytesOf(variable));
  Type* word = builder.getIntNTy(wordBytesOf(variable) * 8);
  std::vector<std::pair<std::size_t, Constant*>> addresses;
  for (auto [i, value] : enumerate(words)) {
    if (!isa<ConstantInt>(value)) addresses.emplace_back(i, std::exchange(value, Constant::getNullValue(word)));
  }
  Constant* numbers = ConstantArray::get(ArrayType::get(word, words.size()), words);
  if (!numbers->isNullValue()) {
    auto* table = new GlobalVariable(numbers->getType(), true, GlobalValue::PrivateLinkage, numbers, "",
                                     GlobalValue::NotThreadLocal, kReadOnly);
    variable.getParent()->insertGlobalVariable(table);
    table->setAlignment(alignment);
    builder.CreateMemCpy(&variable, alignment, table, alignment, sizeOf(variable));
  }
  for (const auto& [i, address] : addresses)
    builder.CreateAlignedStore(address, builder.CreateConstGEP1_64(word, &variable, i), alignment);
  variable.setConstant(false);
  variable.setInitializer(Constant::getNullValue(variable.getValueType()));
}

}  // namespace

void deferInitialValues(Compilation& compilation) {
  Module& module = compilation.module;
  std::vector<GlobalVariable*> deferred;
  for (GlobalVariable& variable : module.globals()) {
    if (isDeferred(variable)) deferred.push_back(&variable);
  }
  if (deferred.empty()) return;
  IRBuilder<> builder(addHiddenKernel(module, image::kSpirvInitialiser, {}));
  for (GlobalVariable* variable : deferred) defer(builder, *variable);
}

}  // namespace pka::compiler::spirv

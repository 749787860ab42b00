// The plugin and `pka inspect` find kernels through their records, which pka/kernel/host_abi.h lays out, and variables
// through their symbols.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/host/passes.h"
#include "image/host_object.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

// What `pka inspect` prints.
std::string engineNote(const KernelCode& code) {
  if (code.vectorCodes.empty()) return "scalar, because " + code.whyScalar;
  std::vector<std::string> sets;
  std::vector<std::string> shapes;
  const auto addOnce = [](std::vector<std::string>& list, const char* text) {
    if (!llvm::is_contained(list, text)) list.emplace_back(text);
  };
  constexpr std::array kSets{"baseline", "avx2", "avx512", "neon"};
  constexpr std::array kShapes{"rows of whole warps", "rows of 16", "rows of 8", "one row", "any shape"};
  for (const VectorCode& vector : code.vectorCodes) {
    addOnce(sets, kSets.at(static_cast<std::size_t>(vector.instructionSet)));
    addOnce(shapes, kShapes.at(static_cast<std::size_t>(vector.shape)));
  }
  std::string note = concat("vector (", join(sets, ", "), ')');
  if (llvm::is_contained(shapes, kShapes.back())) return note;
  return concat(note, " for blocks with ", join(shapes, " or "), "; otherwise scalar, because ", code.whyScalar);
}

class RecordWriter {
 public:
  explicit RecordWriter(llvm::Module& module) : module_(module) {}

  void add(llvm::Constant* field) { fields_.push_back(field); }

  template <typename Number>
  void addNumber(Number value) {
    add(llvm::ConstantInt::get(llvm::IntegerType::get(module_.getContext(), 8 * sizeof value),
                               static_cast<std::uint64_t>(value)));
  }

  void addEntryElsewhere(const std::string& symbol) {
    llvm::FunctionCallee entry = module_.getOrInsertFunction(symbol, llvm::Type::getVoidTy(module_.getContext()));
    llvm::cast<llvm::Function>(entry.getCallee())->setVisibility(llvm::GlobalValue::HiddenVisibility);
    add(llvm::cast<llvm::Function>(entry.getCallee()));
  }

  void finish(const llvm::Twine& symbol) {
    llvm::Constant* value = llvm::ConstantStruct::getAnon(fields_, true);
    auto* record =
        new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::ExternalLinkage, value, symbol);
    record->setVisibility(llvm::GlobalValue::HiddenVisibility);
    record->setAlignment(llvm::Align(alignof(dialect::HostKernel)));
  }

 private:
  llvm::Module& module_;
  std::vector<llvm::Constant*> fields_;
};

void addRecord(llvm::Module& module, const image::Kernel& kernel, const KernelCode& code) {
  const std::string note = engineNote(code);
  RecordWriter record(module);
  record.add(code.scalarEntry);
  for (const std::size_t field :
       {kernel.params.size(), note.size(), std::size_t{kernel.requirements.maxThreads},
        std::size_t{code.staticSharedBytes}, std::size_t{code.flags}, code.vectorCodes.size()}) {
    record.addNumber(static_cast<std::uint32_t>(field));
  }
  for (const VectorCode& vector : code.vectorCodes) {
    record.addEntryElsewhere(vector.symbol);
    record.addNumber(vector.instructionSet);
    record.addNumber(vector.shape);
    record.addNumber(vector.frameBytes);
  }
  for (const image::Param& param : kernel.params) {
    record.addNumber(param.size);
    record.addNumber(param.kind);
  }
  record.add(llvm::ConstantDataArray::getString(module.getContext(), note, false));
  record.finish(image::kHostRecordPrefix + llvm::Twine(kernel.symbol));
}

// The host may write such a variable, even one that is constant to kernels. A symbol of the same name elsewhere in the
// process must not take its place.
void exportVariables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() || variable.hasLocalLinkage() || variable.hasHiddenVisibility()) continue;
    variable.setConstant(false);
    variable.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  }
}

}  // namespace

void addRecords(HostCompilation& compilation) {
  exportVariables(compilation.module);
  for (const auto& [kernel, code] : llvm::zip_equal(compilation.kernels, compilation.code)) {
    addRecord(compilation.module, kernel, code);
  }
  RecordWriter version(compilation.module);
  version.addNumber(dialect::kHostObjectVersion);
  version.finish(image::kHostVersionSymbol);
}

}  // namespace pka::compiler::host

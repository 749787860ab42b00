#include "compiler/ir/kernel_facts.h"

#include <llvm/IR/InlineAsm.h>

#include <unordered_map>

#include "compiler/ir/functions.h"
#include "image/source_facts.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

constexpr const char* kParameters = "pka.parameters";

std::uint32_t maxThreadsOf(const llvm::Function& kernel) {
  const std::string_view bound = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
  return static_cast<std::uint32_t>(parseWholeNumber(bound).value_or(0));
}

// Finds which of threadIdx, blockIdx, blockDim and gridDim each kernel reads.
class IndexReaders {
 public:
  explicit IndexReaders(llvm::Module& module) {
    for (const char* variable : {"tid", "ctaid", "ntid", "nctaid"}) {
      for (const char axis : {'x', 'y', 'z'}) {
        const std::string name = concat(variable, '.', axis);
        readers_.push_back(functionsThatReach(module, [&](const llvm::Instruction& at) { return reads(at, name); }));
      }
    }
  }

  [[nodiscard]] image::IndexUse of(const llvm::Function& kernel) const {
    const auto axes = [&](std::size_t variable) {
      std::uint8_t bits = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) bits |= readers_[3 * variable + axis].contains(&kernel) << axis;
      return bits;
    };
    return {.thread = axes(0), .block = axes(1), .blockSize = axes(2), .gridSize = axes(3)};
  }

 private:
  static bool reads(const llvm::Instruction& instruction, const std::string& variable) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) return false;
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
      return assembly->getAsmString().contains('%' + variable);
    }
    llvm::StringRef name = call->getCalledOperand()->getName();
    return name.consume_front("llvm.nvvm.read.ptx.sreg.") && (name == "laneid" ? "tid.x" : name) == variable;
  }

  std::vector<FunctionSet> readers_;
};

}  // namespace

void attachParameters(llvm::Function& kernel, const std::vector<DeclaredParameter>& parameters) {
  llvm::LLVMContext& context = kernel.getContext();
  std::vector<llvm::Metadata*> fields;
  for (const DeclaredParameter& parameter : parameters) {
    const std::string kind = parameter.isStruct ? "struct" : concat(static_cast<unsigned>(parameter.kind));
    for (const std::string& field : {parameter.name, parameter.type, kind}) {
      fields.push_back(llvm::MDString::get(context, field));
    }
  }
  kernel.setMetadata(kParameters, llvm::MDNode::get(context, fields));
}

std::vector<DeclaredParameter> parametersOf(const llvm::Function& kernel) {
  const llvm::MDNode& fields = *kernel.getMetadata(kParameters);
  const auto field = [&](unsigned index) {
    return llvm::cast<llvm::MDString>(fields.getOperand(index))->getString().str();
  };
  std::vector<DeclaredParameter> parameters;
  for (unsigned i = 0; i < fields.getNumOperands(); i += 3) {
    const std::optional<std::uint64_t> kind = parseWholeNumber(field(i + 2));
    parameters.push_back({field(i), field(i + 1), kind ? image::ParamKind(*kind) : image::ParamKind::Bytes, !kind});
  }
  return parameters;
}

void describeKernels(Compilation& compilation) {
  const IndexReaders readers(compilation.module);
  for (const llvm::Function* function : kernelsOf(compilation.module)) {
    image::Kernel& kernel = compilation.kernels.emplace_back();
    kernel.symbol = kernel.sourceSymbol = function->getName();
    kernel.requirements.maxThreads = maxThreadsOf(*function);
    kernel.indices = readers.of(*function);
    for (const auto& [argument, declared] : llvm::zip_equal(function->args(), parametersOf(*function))) {
      llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
      kernel.signature.push_back({.size = static_cast<std::uint32_t>(function->getDataLayout().getTypeAllocSize(type)),
                                  .kind = declared.kind,
                                  .name = declared.name,
                                  .isStruct = declared.isStruct,
                                  .type = declared.type});
    }
    kernel.params = kernel.signature;
  }
}

void completeDescription(image::Description& description, const std::vector<image::Kernel>& declared) {
  std::unordered_map<std::string_view, const image::Kernel*> bySymbol;
  for (const image::Kernel& kernel : declared) bySymbol.emplace(kernel.sourceSymbol, &kernel);
  for (image::Kernel& kernel : description.kernels) {
    const image::Kernel& source = *bySymbol.at(kernel.sourceSymbol);
    image::SourceFacts facts{.indices = source.indices};
    for (const image::Param& parameter : source.signature) {
      facts.params.push_back({std::string(parameter.name), std::string(parameter.type), parameter.isStruct});
    }
    image::addSourceFacts(kernel, facts);
    if (source.requirements.maxThreads != 0) kernel.requirements.maxThreads = source.requirements.maxThreads;
  }
}

}  // namespace pka::compiler

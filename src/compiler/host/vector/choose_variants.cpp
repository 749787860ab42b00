#include "compiler/host/vector/choose_variants.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/host/vector/primitives.h"

namespace pka::compiler::host {
namespace {

using dialect::HostBlockShape;
using dialect::HostInstructionSet;

// In instructions of one thread.
constexpr unsigned kSmall = 200;
constexpr unsigned kMedium = 500;
constexpr unsigned kLarge = 1500;

bool isTurnedOff(const Processor& processor, const std::string& feature) {
  return (processor.features + ',').find('-' + feature + ',') != std::string::npos;
}

}  // namespace

std::vector<Variant> variantsFor(const Processor& processor) {
  std::vector<Variant> variants;
  const auto add = [&](HostInstructionSet set, std::initializer_list<HostBlockShape> shapes) {
    for (const HostBlockShape shape : shapes) variants.push_back({set, shape});
  };
  using enum HostBlockShape;
  if (!processor.isX86() || isTurnedOff(processor, "avx2")) return variants;
  if (!isTurnedOff(processor, "avx512f")) add(HostInstructionSet::Avx512, {WholeWarps, RowsOf16, RowsOf8, OneRow, Any});
  add(HostInstructionSet::Avx2, {WholeWarps, RowsOf16, RowsOf8, OneRow, Any});
  return variants;
}

bool deserves(const llvm::Function& kernel, const Variant& variant) {
  const unsigned size = kernel.getInstructionCount();
  const bool hasWarps = llvm::any_of(llvm::instructions(kernel), observesWarp);
  const bool hasRows = llvm::any_of(llvm::instructions(kernel),
                                    [](const llvm::Instruction& at) { return axisOf(at, "__pka_thread_index") == 1; });
  switch (variant.shape) {
    case HostBlockShape::WholeWarps:
      return variant.isAvx512() || hasWarps || size <= kMedium || size > kLarge;
    case HostBlockShape::RowsOf16:
      return hasRows && size <= (variant.isAvx512() ? kLarge : kMedium);
    case HostBlockShape::RowsOf8:
      return hasRows && size <= (variant.isAvx512() ? kMedium : kSmall);
    case HostBlockShape::OneRow:
    case HostBlockShape::Any:
      break;
  }
  // A CPU with AVX-512 can use the AVX2 code for unusual shapes. But AVX2 code with masks throughout is several times
  // as long, which is too much for a large kernel.
  return hasWarps == (variant.shape == HostBlockShape::OneRow) && variant.isAvx512() == (size > kLarge);
}

}  // namespace pka::compiler::host

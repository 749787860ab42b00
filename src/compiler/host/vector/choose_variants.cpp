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
  using enum HostBlockShape;
  std::vector<Variant> variants;
  const auto add = [&](HostInstructionSet set) {
    for (const HostBlockShape shape : {WholeWarps, RowsOf16, RowsOf8, OneRow, Any}) variants.push_back({set, shape});
  };
  if (!processor.isX86()) {
    if (!isTurnedOff(processor, "neon")) add(HostInstructionSet::Neon);
  } else if (!isTurnedOff(processor, "avx2")) {
    if (!isTurnedOff(processor, "avx512f")) add(HostInstructionSet::Avx512);
    add(HostInstructionSet::Avx2);
  }
  return variants;
}

bool deserves(const llvm::Function& kernel, std::uint32_t flags, const Variant& variant) {
  const unsigned size = kernel.getInstructionCount();
  const bool hasWarps = llvm::any_of(llvm::instructions(kernel), observesWarp);
  // The plugin runs such a kernel in rows of whole warps, whatever its blocks are.
  const bool takesAnyWidth =
      (flags & dialect::kHostIgnoresBlockWidth) != 0 && (flags & dialect::kHostReadsGridWidth) == 0;
  const bool hasRows = !takesAnyWidth && llvm::any_of(llvm::instructions(kernel), [](const llvm::Instruction& at) {
    return axisOf(at, "__pka_thread_index") == 1;
  });
  switch (variant.shape) {
    case HostBlockShape::WholeWarps:
      return !variant.isAvx2() || hasWarps || size <= kMedium || size > kLarge;
    case HostBlockShape::RowsOf16:
      return hasRows && size <= (variant.isAvx512() ? kLarge : kMedium);
    case HostBlockShape::RowsOf8:
      return hasRows && size <= (variant.isAvx512() ? kMedium : kSmall);
    case HostBlockShape::OneRow:
    case HostBlockShape::Any:
      break;
  }
  // A CPU with AVX-512 can use the AVX2 code for unusual shapes. But other code with masks throughout is several times
  // as long, which is too much for a large kernel.
  return hasWarps == (variant.shape == HostBlockShape::OneRow) && variant.isAvx512() == (size > kLarge);
}

}  // namespace pka::compiler::host

// Handles kernels that have the same symbol in several units of a file (container.h explains units).
//
// All copies of a template instance count as one kernel, as they do for a linker. Any other kernels that share a
// symbol, such as two static ones, are different kernels. Each of those gets a *unit suffix* on its sourceSymbol, as in
// "_Z5quietPi@2", so that a look-up never picks one of them silently.
#pragma once

#include <functional>
#include <span>

#include "image/container.h"

namespace pka::image {

// Whether the kernel is static, is in an anonymous namespace, or is a template instance for such a private type.
bool belongsToOneUnit(const Kernel& kernel);
bool isSharedInstance(const Kernel& kernel);

// Adds unit suffixes, replacing any from an earlier call. `mayDiffer` says whether a kernel may be different from those
// with the same symbol in other units. By default that is true of all but shared template instances.
void addUnitSuffixes(std::span<Image> images, const std::function<bool(const Kernel&)>& mayDiffer = {});

// Splits entries that are sorted by unit into one span for each unit.
std::vector<std::span<const Entry>> splitIntoUnits(std::span<const Entry> entries);

}  // namespace pka::image

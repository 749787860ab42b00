// Kernels that have the same symbol in several units of a file.
//
// A template's instance is one kernel, however many units hold a copy, as it is to a linker. Any other kernels that
// share a symbol, such as two static ones, are namesakes. Each gets its unit's number at the end of its sourceSymbol,
// as in "_Z5quietPi@2", so that no name means one of them in silence.
#pragma once

#include <functional>
#include <span>

#include "image/container.h"

namespace pka::image {

// It is static, in an anonymous namespace, or an instance for a type that is.
bool belongsToOneUnit(const Kernel& kernel);
bool isSharedInstance(const Kernel& kernel);

// `mayDiffer` says whether a kernel can be another one than the kernels of its symbol in other units. By default all
// can but shared instances. Marks from an earlier call are replaced.
void markNamesakes(std::span<Image> images, const std::function<bool(const Kernel&)>& mayDiffer = {});

// The entries of each unit.
std::vector<std::span<const Entry>> splitIntoUnits(std::span<const Entry> entries);

}  // namespace pka::image

// Reads and writes .pka bundles. pack.h decides what goes into one.
#pragma once

#include "image/container.h"
#include "image/message_pack.h"

namespace pka::image {

bool isBundle(Bytes file);
std::vector<Entry> openBundle(Bytes file, const SkipReport& skipped = {});
// `pka cc` puts each source's bundle in this section of its object file, at a multiple of 8 bytes.
inline constexpr std::string_view kBundleSection = ".pka.bundles";
// The size of the bundle at the start of `data`, as its header states it.
std::uint64_t statedBundleBytes(Bytes data);
std::vector<std::byte> writeBundle(std::span<const Image> images);

// An image's kernel table holds what its code does not say: names, the caller's signature and the argument map.
MessageWriter writeKernelTable(std::span<const Kernel> kernels);
// Applies the table to `kernels`, which were read from the code. The table is checked against them, so that no launch
// can overrun a parameter.
void applyKernelTable(std::vector<Kernel>& kernels, Bytes table);

}  // namespace pka::image

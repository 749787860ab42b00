// The codecs and the checksum that containers use.
#pragma once

#include <string_view>
#include <vector>

#include "image/description.h"

namespace pka::image {

enum class Codec { Lz4, Zlib, Zstd };

// Throws unless the result has exactly `claimedBytes`. The claim is not trusted: memory use grows only with what the
// data really holds.
std::vector<std::byte> decompress(Codec codec, Bytes packed, std::uint64_t claimedBytes, std::string_view what);

// The size of the zlib stream or the zstd frame that `data` starts with.
std::size_t packedSize(Codec codec, Bytes data, std::string_view what);

// Makes one zstd frame, which includes a checksum of its content.
std::vector<std::byte> compressZstd(Bytes content);

// The CRC-32 of zlib and gzip, continued from `previous`.
std::uint32_t checksum(Bytes content, std::uint32_t previous = 0);

}  // namespace pka::image

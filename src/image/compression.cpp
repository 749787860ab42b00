#include "image/compression.h"

#include <lz4.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <optional>

#include "image/byte_reader.h"
#include "image/limits.h"

namespace pka::image {
namespace {

using Output = std::span<std::byte>;

[[noreturn]] void refuseData(std::string_view what, std::string_view cause) {
  refuse(what, " is damaged: it does not decompress (", cause, ')');
}

std::vector<std::byte> allocate(std::uint64_t bytes, std::uint64_t claimedBytes, std::string_view what) {
  try {
    return std::vector<std::byte>(bytes);
  } catch (const std::bad_alloc&) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "the host is out of memory: ", what, " unpacks to ", claimedBytes, " bytes");
  }
}

// Each decoder returns the size of the whole content, or nullopt if `output` is too small for it.

// zstd also reports "output too small" for a damaged block that claims more than any block can hold. To tell the two
// apart, a mark is written two blocks before the end of the output: if it survives, zstd never got that far. The
// streaming API would not need this, but it allocates whatever window size the frame claims.
std::optional<std::size_t> decodeZstd(Output output, Bytes packed, std::string_view what) {
  constexpr std::size_t kTwoBlocks = 2 * std::size_t{ZSTD_BLOCKSIZE_MAX};
  constexpr std::string_view kMark = "\x9d not yet unpacked \xe7\x01\xb3";
  const Output marked = output.size() > kTwoBlocks ? output.last(kTwoBlocks).first(kMark.size()) : Output();
  std::ranges::copy(asBytes(kMark).first(marked.size()), marked.begin());

  std::size_t result = ZSTD_findFrameCompressedSize(packed.data(), packed.size());  // padding may follow
  if (ZSTD_isError(result) == 0) result = ZSTD_decompress(output.data(), output.size(), packed.data(), result);
  if (ZSTD_isError(result) == 0) return result;
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_getErrorCode(result) != ZSTD_error_dstSize_tooSmall) refuseData(what, ZSTD_getErrorName(result));
  if (asText(marked) == kMark) refuseData(what, "a block is too long");
  return std::nullopt;
}

std::optional<std::size_t> decodeZlib(Output output, Bytes packed, std::string_view what) {
  uLongf size = output.size();
  const int result = uncompress(reinterpret_cast<Bytef*>(output.data()), &size,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  if (result == Z_OK) return size;
  if (result == Z_BUF_ERROR) return std::nullopt;
  if (result == Z_MEM_ERROR) throw std::bad_alloc();
  refuseData(what, zError(result));
}

// LZ4 gives the same error for a small buffer as for bad data. A partial decode, which may stop at the buffer's end,
// tells them apart.
std::optional<std::size_t> decodeLz4(Output output, Bytes packed, std::string_view what) {
  if (packed.size() > INT_MAX || output.size() > INT_MAX) refuseData(what, "LZ4 holds at most 2 GiB");
  const auto* const from = reinterpret_cast<const char*>(packed.data());
  auto* const to = reinterpret_cast<char*>(output.data());
  const auto bytes = static_cast<int>(packed.size());
  const auto room = static_cast<int>(output.size());
  if (const int result = LZ4_decompress_safe(from, to, bytes, room); result >= 0) return result;
  if (LZ4_decompress_safe_partial(from, to, bytes, room, room) != room) refuseData(what, "bad LZ4 data");
  return std::nullopt;
}

}  // namespace

std::vector<std::byte> decompress(Codec codec, Bytes packed, std::uint64_t claimedBytes, std::string_view what) {
  kImageBytes.check(claimedBytes);
  if (packed.empty() || claimedBytes == 0) refuseData(what, "it is empty");
  const auto decode = codec == Codec::Zstd ? decodeZstd : codec == Codec::Zlib ? decodeZlib : decodeLz4;
  for (std::uint64_t room = 32 * packed.size() + 65536;; room *= 4) {
    std::vector<std::byte> content = allocate(std::min(room, claimedBytes), claimedBytes, what);
    const std::optional<std::size_t> size = decode(content, packed, what);
    if (size == claimedBytes) return content;
    if (size || room >= claimedBytes) refuseData(what, concat("it does not hold the ", claimedBytes, " bytes claimed"));
  }
}

std::size_t packedSize(Codec codec, Bytes data, std::string_view what) {
  if (codec == Codec::Zstd) {
    const std::size_t size = ZSTD_findFrameCompressedSize(data.data(), data.size());
    if (ZSTD_isError(size) != 0) refuseData(what, ZSTD_getErrorName(size));
    return size;
  }
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(data.data()));
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(data.size(), UINT_MAX));
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::vector<Bytef> discarded(65536);
  for (int result = Z_OK; result != Z_STREAM_END;) {
    stream.next_out = discarded.data();
    stream.avail_out = static_cast<uInt>(discarded.size());
    result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) refuseData(what, zError(result));
    kImageBytes.check(stream.total_out);
  }
  return stream.total_in;
}

std::vector<std::byte> compressZstd(Bytes content) {
  constexpr int kLevel = 9;  // higher levels take many times as long on large images, for a few percent
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::vector<std::byte> packed(ZSTD_compressBound(content.size()));
  const std::size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) fail(PKA_ERROR_INTERNAL, "cannot compress: ", ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

std::uint32_t checksum(Bytes content, std::uint32_t previous) {
  if (content.empty()) return previous;  // zlib starts anew when given a null pointer
  return static_cast<std::uint32_t>(crc32_z(previous, reinterpret_cast<const Bytef*>(content.data()), content.size()));
}

}  // namespace pka::image

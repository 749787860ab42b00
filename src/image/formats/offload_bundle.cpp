// Reads clang's offload bundles, which hipcc writes. They are unpacked here because old ROCm cannot.
#include <memory>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/limits.h"

namespace pka::image {
namespace {

constexpr std::string_view kTheOffloadBundle = "the offload bundle";

struct Compressed {
  Codec codec;
  Bytes packed;
  std::uint64_t unpackedBytes;
  std::size_t totalBytes;  // with its header

  [[nodiscard]] std::vector<std::byte> expand() const {
    return decompress(codec, packed, unpackedBytes, kTheOffloadBundle);
  }
};

Compressed readCompressedHeader(Bytes data) {
  ByteReader header(data, kTheOffloadBundle);
  header.take(kCompressedBundleMagic.size());
  const auto version = header.read<std::uint16_t>();
  const auto method = header.read<std::uint16_t>();
  if (version < 1 || version > 3)
    refuse(kTheOffloadBundle, " is compressed in version ", version, ", and pka reads 1 to 3");
  if (method > 1) refuse(kTheOffloadBundle, " is compressed by method ", method, ", and pka reads zlib and zstd");
  const Codec codec = method == 0 ? Codec::Zlib : Codec::Zstd;
  const auto readSize = [&]() -> std::uint64_t {
    return version == 3 ? header.read<std::uint64_t>() : header.read<std::uint32_t>();
  };
  std::uint64_t totalBytes = version == 1 ? 0 : readSize();
  const std::uint64_t unpackedBytes = readSize();
  header.take(sizeof(std::uint64_t));  // a hash, which clang itself does not check
  const std::size_t headerBytes = data.size() - header.rest().size();
  if (version == 1) totalBytes = headerBytes + packedSize(codec, header.rest(), kTheOffloadBundle);
  ByteReader body(slice(data, 0, totalBytes, kTheOffloadBundle), kTheOffloadBundle);
  body.take(headerBytes);
  return {codec, body.rest(), unpackedBytes, totalBytes};
}

// Calls `visit(id, code)` for each part, and returns the bundle's size.
template <typename Visit>
std::size_t forEachPart(Bytes data, const Visit& visit) {
  ByteReader table(data, kTheOffloadBundle);
  if (asText(table.take(kOffloadBundleMagic.size())) != kOffloadBundleMagic) {
    refuse(kTheOffloadBundle, " holds something else when decompressed");
  }
  const auto count = table.read<std::uint64_t>();
  kImages.check(count);
  std::uint64_t totalBytes = 0;
  std::size_t end = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto offset = table.read<std::uint64_t>();
    const Bytes code = slice(data, offset, table.read<std::uint64_t>(), kTheOffloadBundle);
    const std::string_view id = asText(table.take(table.read<std::uint64_t>()));
    end = std::max(end, offset + code.size());
    totalBytes += code.size();
    if (totalBytes > end) refuse(kTheOffloadBundle, " is damaged: its images overlap");
    visit(id, code);
  }
  return std::max(end, data.size() - table.rest().size());
}

// A library's bundles may decompress to many times its size, so only the most recently used one is kept in memory.
Bytes expandOnce(const Compressed& bundle, Contents::Expanded& latest) {
  if (latest.from != bundle.packed.data()) {
    latest = {};
    latest = {bundle.packed.data(), bundle.expand()};
  }
  return latest.bytes;
}

}  // namespace

std::optional<Entry> openBundledPart(std::string_view id, Bytes code, Contents& contents) {
  const std::string target = gfxTargetIn(id);
  if (id.starts_with("host-") && code.size() <= 1) return std::nullopt;  // only a placeholder
  if (id.starts_with("host-")) {
    contents.skip("the host's part of an offload bundle");
  } else if (id.find("amdgcnspirv") != std::string_view::npos) {
    contents.skip(abbreviate(id), ", a flavour of SPIR-V that only ROCm compiles; build it with --offload-arch=gfx...");
  } else if (asText(code).starts_with("BC\xc0\xde")) {
    contents.skip(abbreviate(id), ", which is LLVM bitcode; link it, or build it without -fgpu-rdc");
  } else if (!target.empty() && detectFormat(code) == Format::Hsaco) {
    return Entry{Format::Hsaco, target, "", [code] { return makeImage(Format::Hsaco, {code.begin(), code.end()}); }};
  } else {
    return openPart(id, code, contents);
  }
  return std::nullopt;
}

std::size_t readOffloadBundle(Bytes data, Contents& contents) {
  std::vector<Entry> unit;
  std::size_t bytes = 0;
  if (asText(data).starts_with(kOffloadBundleMagic)) {
    bytes = forEachPart(data, [&](std::string_view id, Bytes code) {
      if (std::optional<Entry> entry = openBundledPart(id, code, contents)) unit.push_back(std::move(*entry));
    });
  } else {
    const Compressed bundle = readCompressedHeader(data);
    const Bytes plain = expandOnce(bundle, *contents.expanded);
    forEachPart(plain, [&](std::string_view id, Bytes code) {
      std::optional<Entry> entry = openBundledPart(id, code, contents);
      if (!entry) return;
      entry->unpack = [bundle, latest = contents.expanded, format = entry->format,
                       offset = static_cast<std::size_t>(code.data() - plain.data()), size = code.size()] {
        const Bytes again = expandOnce(bundle, *latest).subspan(offset, size);
        return makeImage(format, {again.begin(), again.end()});
      };
      unit.push_back(std::move(*entry));
    });
    bytes = bundle.totalBytes;
  }
  contents.addUnit(std::move(unit));
  return bytes;
}

}  // namespace pka::image

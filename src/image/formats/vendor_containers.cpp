// Finds fatbins, offload bundles and offload binaries in a range of bytes. A linker puts them end to end.
#include <algorithm>
#include <cstring>

#include "image/byte_reader.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/limits.h"

namespace pka::image {
namespace {

struct Kind {
  std::string_view magic;
  std::size_t (*read)(Bytes, Contents&);
  // Checks the 32 bits after the magic number. The magic number alone also occurs by chance, and in programs' strings.
  bool (*isPlausible)(std::uint32_t next);
};

constexpr auto kKinds = std::to_array<Kind>({
    {kFatbinMagic, readFatbin, [](std::uint32_t versionAndSize) { return versionAndSize == 0x100001; }},
    {kOffloadBundleMagic, readOffloadBundle, [](std::uint32_t count) { return count != 0 && count <= kImages.most; }},
    {kCompressedBundleMagic, readOffloadBundle,
     [](std::uint32_t versionAndMethod) {
       return (versionAndMethod & ~0x10003U) == 0 && (versionAndMethod & 3U) != 0;
     }},
    {kOffloadBinaryMagic, readOffloadBinaries, [](std::uint32_t version) { return version == 1 || version == 2; }},
});

const Kind* kindAt(Bytes data) {
  const auto* const kind =
      std::ranges::find_if(kKinds, [&](const Kind& one) { return asText(data).starts_with(one.magic); });
  return kind != kKinds.end() ? kind : nullptr;
}

// Remembers where each kind of container occurs next, so that no byte is searched twice for the same kind.
class Finder {
 public:
  explicit Finder(Bytes data) : data_(data) {}

  // Returns the offset of the first container at or after `start`, or the data's size if there is none.
  std::size_t next(std::size_t start) {
    for (std::size_t i = 0; i < kKinds.size(); ++i) {
      if (!found_[i] || *found_[i] < start) found_[i] = find(kKinds[i], start);
    }
    return **std::ranges::min_element(found_);
  }

 private:
  [[nodiscard]] std::size_t find(const Kind& kind, std::size_t start) const {
    for (; start < data_.size(); ++start) {
      const void* const found = memmem(&data_[start], data_.size() - start, kind.magic.data(), kind.magic.size());
      if (found == nullptr) break;
      start = static_cast<std::size_t>(static_cast<const std::byte*>(found) - data_.data());
      const Bytes rest = data_.subspan(start + kind.magic.size());
      if (rest.size() >= sizeof(std::uint32_t) && kind.isPlausible(readAt<std::uint32_t>(rest, 0, ""))) return start;
    }
    return data_.size();
  }

  Bytes data_;
  std::array<std::optional<std::size_t>, kKinds.size()> found_;
};

}  // namespace

std::optional<Entry> openPart(std::string_view name, Bytes code, Contents& contents) {
  try {
    if (const std::optional<Format> format = detectFormat(code); format && !isHostBinary(code)) {
      return openBareImage(*format, code);
    }
    contents.skip(abbreviate(name), ", which is ", describeForeignFile(code));
  } catch (const UnusableImage& error) {
    contents.skip(abbreviate(name), ": ", error.what());
  }
  return std::nullopt;
}

bool startsVendorContainer(Bytes data) { return kindAt(data) != nullptr; }

void readVendorContainers(Bytes data, Contents& contents) {
  Finder finder(data);
  for (std::size_t at = 0; (at = asText(data).find_first_not_of('\0', at)) != std::string_view::npos;) {
    if (const Kind* kind = kindAt(data.subspan(at))) {
      at += kind->read(data.subspan(at), contents);
      continue;
    }
    const Bytes unknown = data.subspan(at, finder.next(at) - at);
    contents.skip(unknown.size(), " bytes at offset ", at, " that are no fatbin and no offload bundle");
    at += unknown.size();
  }
}

void findVendorContainers(Bytes data, Contents& contents) {
  constexpr int kMostFailures = 16;  // limited, because each failed attempt may have read all of the data
  Finder finder(data);
  int failures = 0;
  for (std::size_t at = 0; (at = finder.next(at)) < data.size();) {
    try {
      at += kindAt(data.subspan(at))->read(data.subspan(at), contents);
    } catch (const Error& error) {
      if (error.code() != PKA_ERROR_INVALID_IMAGE) throw;
      contents.skip("data that starts like device code, but ", error.what());
      if (++failures == kMostFailures) return contents.skip("the ", data.size() - at, " bytes after that");
      ++at;
    }
  }
}

}  // namespace pka::image

// The .pka format, as docs/bundle-format.md defines it: the header and the index.
#include "image/formats/bundle.h"

#include <algorithm>
#include <map>

#include "image/compression.h"
#include "image/formats/formats.h"
#include "image/limits.h"
#include "image/message_pack.h"

namespace pka::image {
namespace {

constexpr std::string_view kTheBundle = "the bundle";
constexpr std::array<char, 8> kBundleMagic{'\x89', 'P', 'K', 'A', '\r', '\n', '\x1a', '\n'};
constexpr std::uint32_t kVersion = 1;

struct BundleHeader {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t checksum;  // covers everything after this field
  std::uint64_t fileBytes;
  std::uint64_t indexBytes;
};
static_assert(sizeof(BundleHeader) == 32);
constexpr std::size_t kChecksummedFrom = offsetof(BundleHeader, fileBytes);

struct Blob {
  Bytes packed;
  std::uint64_t unpackedBytes = 0;

  [[nodiscard]] std::vector<std::byte> unpack() const {
    return decompress(Codec::Zstd, packed, unpackedBytes, kTheBundle);
  }
};

Blob readBlob(MessageReader& index, Bytes data) {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  Blob blob;
  index.map([&](std::string_view key) {
    if (key == "offset") offset = index.number();
    if (key == "size") size = index.number();
    if (key == "unpacked") blob.unpackedBytes = index.number();
  });
  blob.packed = slice(data, offset, size, kTheBundle);
  return blob;
}

void writeBlob(MessageWriter& index, std::vector<std::byte>& data, Bytes content) {
  const std::vector<std::byte> packed = compressZstd(content);
  index.map(3).text("offset").number(data.size()).text("size").number(packed.size());
  index.text("unpacked").number(content.size());
  data.insert(data.end(), packed.begin(), packed.end());
}

// Returns nullopt for an image that only a later version of pka can use.
std::optional<Entry> readEntry(MessageReader& index, Bytes data, std::uint64_t& usedBytes, const SkipReport& skipped) {
  constexpr std::size_t kLongestTarget = 256;
  Entry entry;
  std::string_view name;
  std::uint64_t needs = kVersion;
  Blob code;
  Blob kernels;
  index.map([&](std::string_view key) {
    if (key == "format") name = index.text();
    if (key == "target") entry.target = index.text().substr(0, kLongestTarget);
    if (key == "version") entry.version = index.text().substr(0, kLongestTarget);
    if (key == "needs") needs = index.number();
    if (key == "unit") entry.unit = static_cast<std::uint32_t>(std::min(index.number(), kFileImages.most));
    if (key == "code") code = readBlob(index, data);
    if (key == "kernels") kernels = readBlob(index, data);
  });
  usedBytes += code.packed.size() + kernels.packed.size();
  if (usedBytes > data.size()) refuse(kTheBundle, " is damaged: its images overlap");
  const auto* const format = std::ranges::find(kFormats, name, formatName);
  if (format == kFormats.end() || needs > kVersion) {
    if (skipped)
      skipped(concat("the ", abbreviate(name), " for ", entry.target, ", which needs a later version of pka"));
    return std::nullopt;
  }
  entry.format = *format;
  entry.unpack = [format, code, kernels] {
    Image image = makeImage(*format, code.unpack());
    applyKernelTable(image.description.kernels, kernels.unpack());
    return image;
  };
  return entry;
}

}  // namespace

bool isBundle(Bytes file) {
  return asText(file).starts_with(std::string_view(kBundleMagic.data(), kBundleMagic.size()));
}

std::uint64_t statedBundleBytes(Bytes data) { return readAt<BundleHeader>(data, 0, kTheBundle).fileBytes; }

std::vector<Entry> openBundle(Bytes file, const SkipReport& skipped) {
  const auto header = readAt<BundleHeader>(file, 0, kTheBundle);
  if (header.version != kVersion) {
    refuse(kTheBundle, " is damaged or too new: its format is version ", header.version,
           ", and this pka reads version ", kVersion);
  }
  ByteReader content(slice(file, 0, header.fileBytes, kTheBundle), kTheBundle);
  content.take(kChecksummedFrom);
  if (checksum(content.rest()) != header.checksum) {
    refuse(kTheBundle, " is damaged: its checksum does not match its content; copy or build it again");
  }
  content.take(sizeof header - kChecksummedFrom);
  MessageReader index(content.take(header.indexBytes), "the bundle's index");

  std::map<std::uint32_t, std::vector<Entry>> units;
  std::uint64_t listed = 0;
  std::uint64_t unreadable = 0;
  std::uint64_t usedBytes = 0;
  index.map([&](std::string_view key) {
    if (key != "images" && key != "images_in_units") return;
    index.array([&] {
      std::optional<Entry> entry = readEntry(index, content.rest(), usedBytes, skipped);
      kFileImages.check(++listed);
      kImages.check(entry ? units[entry->unit].size() + 1 : ++unreadable);
      if (entry) units[entry->unit].push_back(std::move(*entry));
    });
  });
  if (units.empty()) refuse(kTheBundle, " holds no image that this version of pka can read");
  const Bytes rest = file.subspan(header.fileBytes);
  if (skipped && !trimmedText(rest).empty()) skipped(concat(rest.size(), " bytes after the end of the bundle"));
  std::vector<Entry> entries;
  for (auto& unit : units) std::ranges::move(unit.second, std::back_inserter(entries));
  return entries;
}

std::vector<std::byte> writeBundle(std::span<const Image> images) {
  MessageWriter index;
  std::vector<std::byte> data;
  // Several units go under a different key. A pka that predates units must not see these images, because it would take
  // them all for builds of the same kernels.
  const bool hasUnits = std::ranges::any_of(images, [](const Image& image) { return image.unit != 0; });
  index.map(1).text(hasUnits ? "images_in_units" : "images").array(images.size());
  for (const Image& image : images) {
    const Description& description = image.description;
    index.map(hasUnits ? 6 : 5).text("format").text(formatName(description.format));
    if (hasUnits) index.text("unit").number(image.unit);
    index.text("target").text(description.target).text("version").text(description.version);
    writeBlob(index.text("code"), data, image.code);
    writeBlob(index.text("kernels"), data, writeKernelTable(description.kernels).bytes());
  }
  std::vector<std::byte> file(sizeof(BundleHeader) + index.bytes().size() + data.size());
  std::ranges::copy(data, std::ranges::copy(index.bytes(), file.data() + sizeof(BundleHeader)).out);
  BundleHeader header{kBundleMagic, kVersion, 0, file.size(), index.bytes().size()};
  std::memcpy(file.data(), &header, sizeof header);
  header.checksum = checksum(Bytes(file).subspan(kChecksummedFrom));
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

}  // namespace pka::image

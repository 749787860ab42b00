#include "image/container.h"

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>

#include "image/byte_reader.h"
#include "image/formats/bundle.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/limits.h"
#include "image/units.h"

namespace pka::image {
namespace {

// The offset at which a driver stops reading the image.
std::size_t endOfImage(Format format, Bytes file) {
  if (format == Format::Ptx) return std::min(asText(file).find('\0'), file.size());
  return format == Format::Spirv ? file.size() : ElfFile(file).usedBytes();
}

void readBareImage(Format format, Bytes file, Contents& contents) {
  contents.addUnit({openBareImage(format, file)});
  const Bytes rest = file.subspan(endOfImage(format, file));
  if (!trimmedText(rest).empty()) contents.skip(rest.size(), " bytes after the end of the ", formatName(format));
}

// Merges equal reports and counts them, because a library may give the same one for thousands of units.
std::vector<std::string> withoutRepeats(const std::vector<std::string>& parts) {
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const std::string& part : parts) ++counts[part];
  std::vector<std::string> distinct;
  for (const std::string& part : parts) {
    const std::size_t count = std::exchange(counts[part], 0);
    if (count != 0) distinct.push_back(count == 1 ? part : concat(part, " (", count, " times)"));
  }
  return distinct;
}

[[noreturn]] void refuseUnusable(std::span<const std::string> parts) {
  refuse("the file holds no code that a device can load, only ", summarizeSkipped(parts));
}

}  // namespace

void Contents::addUnit(std::vector<Entry> unit) {
  if (unit.empty()) return;
  kFileImages.check(entries.size() + unit.size());
  const std::uint32_t number = entries.empty() ? 0 : entries.back().unit + 1;
  for (Entry& entry : unit) {
    entry.unit = number;
    entry.member = member;
    entries.push_back(std::move(entry));
  }
}

std::string Entry::title() const { return concat(formatName(format), " for ", abbreviate(target, 64)); }

// The image must be read here to learn its target. The result is kept, so the first unpack need not read it again.
Entry openBareImage(Format format, Bytes file) {
  kImageBytes.check(file.size());
  const auto read = [format, file] { return makeImage(format, {file.begin(), file.end()}); };
  const auto first = std::make_shared<std::optional<Image>>(read());
  const Description& description = (*first)->description;
  return {format, description.target, description.version,
          [read, first] { return *first ? *std::exchange(*first, std::nullopt) : read(); }};
}

std::vector<Entry> openContainer(Bytes file, const SkipReport& skipped) {
  if (isBundle(file)) return openBundle(file, skipped);
  Contents contents;
  if (startsVendorContainer(file)) {
    readVendorContainers(file, contents);
  } else if (isArchive(file)) {
    readArchive(file, contents);
  } else if (isHostBinary(file)) {
    readHostBinary(ElfFile(file), contents);
  } else if (const std::optional<Format> format = detectFormat(file)) {
    readBareImage(*format, file, contents);
  }
  if (contents.entries.empty() && contents.skipped.empty()) refuseForeignFile(file);
  const std::vector<std::string> parts = withoutRepeats(contents.skipped);
  if (contents.entries.empty()) refuseUnusable(parts);
  if (skipped) std::ranges::for_each(parts, skipped);
  return std::move(contents.entries);
}

std::vector<Image> unpackAll(Bytes file, const SkipReport& skipped,
                             const std::function<void(const Entry&, Image&)>& visit) {
  const std::vector<Entry> entries = openContainer(file, skipped);
  std::vector<Image> images;
  std::vector<std::string> unusable;
  for (const Entry& entry : entries) {
    try {
      images.push_back(entry.unpack());
    } catch (const UnusableImage& error) {
      const std::string place = entries.back().unit == 0 ? "" : concat(" in unit ", entry.unit);
      unusable.push_back(concat("the ", entry.title(), place, ": ", error.what()));
      continue;
    }
    images.back().unit = entry.unit;
    if (visit) visit(entry, images.back());
  }
  if (images.empty()) refuseUnusable(unusable);
  if (skipped) std::ranges::for_each(unusable, skipped);
  if (!isBundle(file)) addUnitSuffixes(images);
  return images;
}

std::string summarizeSkipped(std::span<const std::string> skipped) {
  constexpr std::size_t kMostShown = 2;
  std::vector<std::string> parts;
  for (const std::string& text : skipped.first(std::min(skipped.size(), kMostShown))) {
    parts.push_back(abbreviate(text, 300));
  }
  if (skipped.size() > kMostShown) parts.push_back(concat(skipped.size() - kMostShown, " more such parts"));
  return join(parts, "; and ");
}

std::vector<std::byte> readImageFile(const std::string& path) {
  return readFile(path, [&](Bytes start, std::uint64_t bytes) {
    const bool mayHoldSeveral =
        isBundle(start) || startsVendorContainer(start) || isArchive(start) || asText(start).starts_with(ELFMAG);
    if (bytes <= kImageBytes.most || mayHoldSeveral) return;
    refuse(abbreviate(path, 400), " has ", bytes, " bytes and is no bundle; for one image the limit is ",
           kImageBytes.most);
  });
}

}  // namespace pka::image

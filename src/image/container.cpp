#include "image/container.h"

#include <memory>
#include <utility>

#include "image/byte_reader.h"
#include "image/formats/bundle.h"
#include "image/formats/formats.h"
#include "image/limits.h"

namespace pka::image {

// The target is known only once the image is read, so the first unpack gets that work for free.
Entry openBareImage(Format format, Bytes file) {
  kImageBytes.check(file.size());
  const auto read = [format, file] { return makeImage(format, {file.begin(), file.end()}); };
  const auto first = std::make_shared<std::optional<Image>>(read());
  const Description& description = (*first)->description;
  return {format, description.target, description.version,
          [read, first] { return *first ? *std::exchange(*first, std::nullopt) : read(); }};
}

std::vector<Entry> openContainer(Bytes file) {
  if (isBundle(file)) return openBundle(file);
  if (isFatbin(file)) return openFatbin(file);
  if (isOffloadBundle(file)) return openOffloadBundle(file);
  if (const std::optional<Format> format = detectFormat(file)) return {openBareImage(*format, file)};
  refuseForeignFile(file);
}

std::vector<std::byte> readImageFile(const std::string& path) {
  return readFile(path, [&](Bytes start, std::uint64_t bytes) {
    if (bytes <= kImageBytes.most || isBundle(start) || isFatbin(start) || isOffloadBundle(start)) return;
    refuse(abbreviate(path, 400), " has ", bytes, " bytes and is no bundle; for one image the limit is ",
           kImageBytes.most);
  });
}

std::vector<Image> unpackAll(Bytes file) {
  std::vector<Image> images;
  for (const Entry& entry : openContainer(file)) images.push_back(entry.unpack());
  return images;
}

}  // namespace pka::image

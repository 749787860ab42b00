#include "cli/files.h"

#include <algorithm>
#include <iostream>

#include "cli/command.h"
#include "image/byte_reader.h"
#include "image/spellings.h"

namespace pka::cli {

image::SkipReport warnOfSkipped(const std::string& path) {
  return [path](std::string part) {
    std::ranges::replace_if(part, image::isControl, '?');
    std::cerr << "pka: warning: " << path << ": skipped " << part << '\n';
  };
}

std::vector<image::Image> readImages(const std::string& path) {
  const std::vector<std::byte> file = image::readImageFile(path);
  const auto dropCode = [](const image::Entry& /*entry*/, image::Image& image) {
    image.code = std::vector<std::byte>();
  };
  return at(path, [&] { return image::unpackAll(file, warnOfSkipped(path), dropCode); });
}

std::vector<std::byte> readData(const std::string& path) {
  std::vector<std::byte> file = image::readFile(path);
  if (image::asText(file).starts_with("version https://git-lfs")) {
    throw std::runtime_error(path + " is a git-lfs pointer; run 'git lfs pull' to get the file itself");
  }
  return file;
}

}  // namespace pka::cli

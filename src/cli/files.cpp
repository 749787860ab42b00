#include "cli/files.h"

#include <algorithm>
#include <iostream>

#include "cli/command.h"
#include "compiler/driver/system.h"
#include "image/byte_reader.h"
#include "image/formats/formats.h"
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

void checkSource(const std::string& path) {
  const std::vector<std::byte> file = readData(path);
  const std::string_view text = image::asText(file);
  if (!compiler::fileExists(path))
    throw std::runtime_error(path + " is a pipe, which only one compiler could read; save it");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::runtime_error(path + " is UTF-16 text; save it as UTF-8");
  }
  if (text.find('\0') != std::string_view::npos || image::isPtx(file)) {
    throw std::runtime_error(path + " is not C++ source; `pka pack` takes images that are already compiled");
  }
}

}  // namespace pka::cli

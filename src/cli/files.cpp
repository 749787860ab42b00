#include "cli/files.h"

#include <filesystem>

#include "cli/command.h"
#include "image/byte_reader.h"
#include "support/text.h"

namespace pka::cli {

namespace fs = std::filesystem;

std::vector<image::Image> readImages(const std::string& path) {
  const std::vector<std::byte> file = image::readImageFile(path);
  return at(path, [&] { return image::unpackAll(file); });
}

std::vector<std::byte> readData(const std::string& path) {
  std::vector<std::byte> file = image::readFile(path);
  if (image::asText(file).starts_with("version https://git-lfs")) {
    throw std::runtime_error(path + " is a git-lfs pointer; run 'git lfs pull' to get the file itself");
  }
  return file;
}

bool wouldReplace(const std::string& output, const std::string& other) {
  if (output.empty()) return false;
  std::error_code error;
  if (fs::exists(output, error)) return fs::is_regular_file(output, error) && fs::equivalent(output, other, error);
  const auto resolve = [&](const std::string& path) { return fs::weakly_canonical(fs::path(".") / path, error); };
  const fs::path resolved = resolve(output);
  return !resolved.empty() && resolved == resolve(other);
}

void protectInput(const std::string& output, const std::string& input) {
  if (wouldReplace(output, input)) throw UsageError(concat("the output '", output, "' is also an input"));
}

void checkOutputPath(const std::string& output) {
  const auto refuse = [&](const char* cause) {
    throw std::runtime_error(concat("cannot write '", abbreviate(output, 400), "': ", cause));
  };
  const fs::path path = fs::path(".") / output;
  std::error_code error;
  if (fs::is_directory(path, error)) refuse("it names a folder, not a file");
  if (!fs::is_directory(path.parent_path(), error)) refuse("its folder does not exist");
}

}  // namespace pka::cli

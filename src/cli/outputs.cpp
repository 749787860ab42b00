#include "cli/outputs.h"

#include <filesystem>
#include <fstream>

#include "cli/command.h"
#include "image/byte_reader.h"
#include "image/formats/bundle.h"
#include "support/text.h"

namespace pka::cli {
namespace {

namespace fs = std::filesystem;

OldFile readOldFile(const fs::path& path) {
  constexpr std::size_t kSampleBytes = 65536;
  std::error_code error;
  OldFile old{fs::canonical(path, error).extension(), std::string(kSampleBytes, '\0')};
  std::ifstream file(path, std::ios::binary);
  old.start.resize(static_cast<std::size_t>(file.read(old.start.data(), kSampleBytes).gcount()));
  return old;
}

}  // namespace

bool wouldReplace(const std::string& output, const std::string& other) {
  if (output.empty()) return false;
  std::error_code error;
  if (fs::exists(output, error)) return fs::is_regular_file(output, error) && fs::equivalent(output, other, error);
  const auto resolve = [&](const std::string& path) {
    return fs::weakly_canonical(fs::path(".") / image::followLinks(path), error);
  };
  const fs::path resolved = resolve(output);
  return !resolved.empty() && resolved == resolve(other);
}

void protectInput(const std::string& output, const std::string& input) {
  if (wouldReplace(output, input)) throw UsageError(concat("the output '", output, "' is also an input"));
}

void checkOutput(const std::string& output, std::string_view kind,
                 const std::function<bool(const OldFile&)>& isEarlierOutput) {
  const auto refuse = [&](const char* cause) {
    throw std::runtime_error(concat("cannot write '", abbreviate(output, 400), "': ", cause));
  };
  const fs::path path = fs::path(".") / image::followLinks(output);
  std::error_code error;
  if (fs::is_directory(path, error)) refuse("it names a folder, not a file");
  if (!fs::is_directory(path.parent_path(), error)) refuse("its folder does not exist");
  if (image::descriptorNamedBy(output) || !fs::is_regular_file(path, error) || fs::is_empty(path, error)) return;
  if (!isEarlierOutput(readOldFile(path))) {
    throw UsageError(concat("the output '", abbreviate(output, 400), "' exists and is not ", kind,
                            ", so it is left as it is; name another file, or remove this one first"));
  }
}

void checkBundleOutput(const std::string& output) {
  checkOutput(output, "a bundle",
              [](const OldFile& old) { return old.extension == ".pka" || image::isBundle(image::asBytes(old.start)); });
}

}  // namespace pka::cli

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>

#include "cli/command.h"
#include "cli/files.h"
#include "cli/outputs.h"
#include "image/byte_reader.h"
#include "image/formats/formats.h"
#include "support/error.h"

namespace pka::cli {
namespace {

// Gives a name such as "2-gfx90a_xnack-.hsaco". The target is untrusted text from the file, so it is filtered first.
std::string fileNameFor(std::size_t index, const image::Description& description) {
  constexpr std::string_view kHarmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-_";
  std::string target = description.target.substr(0, 64);
  std::ranges::replace_if(target, [&](char c) { return kHarmless.find(c) == std::string_view::npos; }, '_');
  std::string_view extension = image::formatName(description.format);
  if (description.format == image::Format::Spirv) extension = "spv";
  if (description.format == image::Format::Host) extension = "so";
  return concat(index, '-', target, '.', extension);
}

struct Unpack {
  std::string path;
  std::string folder = ".";

  [[nodiscard]] int run() const {
    const std::vector<std::byte> file = image::readImageFile(path);
    const std::vector<image::Image> images = at(path, [&] { return image::unpackAll(file, warnOfSkipped(path)); });
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) fail(PKA_ERROR_INVALID_VALUE, "cannot make the folder '", folder, "': ", error.message());
    std::vector<std::string> outputs;
    for (const image::Image& image : images) {
      outputs.push_back(std::filesystem::path(folder) / fileNameFor(outputs.size(), image.description));
      if (std::filesystem::is_symlink(outputs.back(), error)) continue;  // the link is replaced, not its target
      protectInput(outputs.back(), path);
      checkOutput(outputs.back(), "an image of that format", [&](const OldFile& old) {
        return image::detectFormat(image::asBytes(old.start)) == image.description.format;
      });
    }
    for (std::size_t i = 0; i < images.size(); ++i) {
      image::replaceFile(outputs[i], images[i].code);
      std::cout << outputs[i] << '\n';
    }
    return 0;
  }
};

const Registration kUnpackCommand([]() -> Command {
  const auto state = std::make_shared<Unpack>();
  return {"unpack",
          "Write each image of a bundle, a fatbin or a library to a file of its own",
          {{"FILE", "the file to unpack", &state->path, true},
           {"-o,--output", "the folder to write into, made if missing (default: the current one)", &state->folder}},
          [state] { return state->run(); }};
});

}  // namespace
}  // namespace pka::cli

#include "image/pack.h"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <memory>

#include "cli/command.h"
#include "cli/files.h"
#include "cli/images/triton.h"
#include "cli/outputs.h"
#include "image/formats/bundle.h"
#include "image/packing/argument_map.h"
#include "support/text.h"

namespace pka::cli {
namespace {

using image::PackInput;

// The value of --drop or --zero: KERNEL=N,N...[@FILE].
struct MapRule {
  std::string kernel;
  std::vector<std::uint32_t> positions;
  std::string file;  // empty if the rule applies to all files
};

MapRule parseMapRule(const std::string& flag, const std::string& text) {
  const auto wrong = [&] {
    return UsageError(concat(flag, " takes KERNEL=N,N... or KERNEL=N,N...@FILE, not '", abbreviate(text), '\''));
  };
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) throw wrong();
  MapRule rule{text.substr(0, equals)};
  const char* const end = text.data() + text.size();
  const char* next = text.data() + equals;
  do {
    const auto parsed = std::from_chars(next + 1, end, rule.positions.emplace_back());
    if (parsed.ec != std::errc()) throw wrong();
    next = parsed.ptr;
  } while (next != end && *next == ',');
  if (next != end && (*next != '@' || next + 1 == end)) throw wrong();
  if (next != end) rule.file.assign(next + 1, end);
  return rule;
}

image::NameRule parseNameRule(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw UsageError(concat("--name takes NEW=PATTERN, not '", abbreviate(text), '\''));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::vector<image::Kernel*> kernelsFor(const MapRule& rule, std::vector<PackInput>& inputs) {
  std::vector<image::Kernel*> matches;
  const std::vector<image::Kernel>* searched = nullptr;
  for (PackInput& input : inputs) {
    if (!rule.file.empty() && rule.file != input.origin) continue;
    std::vector<image::Kernel>& kernels = input.image.description.kernels;
    searched = &kernels;
    if (image::Kernel* kernel = image::matchKernel(kernels, image::KernelNames(kernels), rule.kernel))
      matches.push_back(kernel);
  }
  if (searched == nullptr)
    throw UsageError(concat("'", rule.file, "' follows an @, but is not one of the images, as they are spelled"));
  // If nothing matched, let find() throw, because its message lists the nearest names.
  if (matches.empty()) (void)image::KernelNames(*searched).find(rule.kernel);
  return matches;
}

std::vector<PackInput> readInputs(const std::vector<std::string>& paths) {
  std::vector<PackInput> inputs;
  std::size_t latest = 0;  // where the images of the latest image file start
  for (const std::string& path : paths) {
    const std::vector<std::byte> file = image::readImageFile(path);
    const bool isProperties = image::isPropertyFile(file);
    at(path, [&] {
      if (!isProperties && !isJsonObject(file)) {
        latest = inputs.size();
        for (image::Image& unpacked : image::unpackAll(file, warnOfSkipped(path)))
          inputs.push_back({path, std::move(unpacked)});
        return;
      }
      if (inputs.empty()) throw UsageError("it describes an image, and must come right after it");
      for (PackInput& input : std::span(inputs).subspan(latest)) {
        if (isProperties)
          image::applyPropertyFile(input.image.description.kernels, file);
        else
          applyTritonMetadata(input.image.description, file);
      }
    });
  }
  return inputs;
}

struct Pack {
  std::string output;
  std::vector<std::string> paths;
  std::vector<std::string> names;
  std::vector<std::string> drops;
  std::vector<std::string> zeros;

  [[nodiscard]] int run() const {
    std::vector<image::NameRule> nameRules;
    std::ranges::transform(names, std::back_inserter(nameRules), parseNameRule);
    for (const std::string& path : paths) {
      // A bundle may be packed again in place. Any other input would be lost.
      if (wouldReplace(output, path) && !image::isBundle(image::readImageFile(path))) protectInput(output, path);
    }
    checkBundleOutput(output);
    std::vector<PackInput> inputs = readInputs(paths);
    for (const std::string& text : zeros) {
      const MapRule rule = parseMapRule("--zero", text);
      for (image::Kernel* kernel : kernelsFor(rule, inputs)) {
        for (const std::uint32_t param : rule.positions)
          image::supplyParam(*kernel, param, image::ParamSource::From::Zero);
      }
    }
    // Collect each kernel's positions from all --drop flags first, because they all refer to the same final argument
    // list.
    std::vector<std::pair<image::Kernel*, std::vector<std::uint32_t>>> dropped;
    for (const std::string& text : drops) {
      const MapRule rule = parseMapRule("--drop", text);
      for (image::Kernel* kernel : kernelsFor(rule, inputs)) {
        auto known = std::ranges::find_if(dropped, [&](const auto& item) { return item.first == kernel; });
        if (known == dropped.end()) known = dropped.insert(known, {kernel, {}});
        known->second.insert(known->second.end(), rule.positions.begin(), rule.positions.end());
      }
    }
    for (const auto& [kernel, positions] : dropped) image::markDropped(*kernel, positions);
    const auto warn = [](const std::string& text) { std::cerr << "pka pack: warning: " << text << '\n'; };
    image::writeFileAtomically(output, image::packBundle(std::move(inputs), nameRules, warn));
    return 0;
  }
};

const Registration kPackCommand([]() -> Command {
  const auto state = std::make_shared<Pack>();
  return {
      "pack",
      "Put images of the same kernels, from any compiler, into one bundle",
      {{"FILE", "images and bundles; a DPC++ .prop or Triton JSON file describes the file before it", &state->paths,
        true},
       {"-o,--output", "the bundle to write", &state->output, true},
       {"--name", "NEW=PATTERN: names the kernel that a name or a glob matches", &state->names},
       {"--drop", "KERNEL=N,N...[@FILE]: the caller's arguments, from 0, that the compiler removed", &state->drops},
       {"--zero", "KERNEL=N,N...[@FILE]: the image's parameters, from 0, that pka fills with zeros", &state->zeros}},
      [state] { return state->run(); }};
});

}  // namespace
}  // namespace pka::cli

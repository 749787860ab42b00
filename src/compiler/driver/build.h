// Compiles sources for several targets at once, with one process for each step.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/driver/request.h"
#include "image/pack.h"

namespace pka::compiler {

struct Build {
  Arguments sources;
  std::vector<Target> targets;
  Settings settings;
  std::string nvcc;          // if not empty, this program compiles the NVIDIA targets
  bool skipMissing = false;  // leave out a target that needs something which is not installed
  // If not empty, this takes the place of the sources: for each target's name, the files that Steps::parse wrote.
  std::map<std::string, Arguments> parsed;
  // For messages.
  std::string command = "pka build";
  std::string targetOption = "--target";
};

struct Built {
  std::vector<image::PackInput> images;  // in the order of the targets
  std::set<std::string> filesRead;
  std::string messages;  // warnings, and which targets were left out
};

// Throws with the diagnostics of the first target that fails.
Built compile(const Build& build);

// Takes lists of names with commas between them, and drops repeats. Throws std::invalid_argument for an unknown name.
std::vector<Target> parseTargets(const Arguments& lists);

// Every kind of device that pka has a backend for.
std::vector<Target> defaultTargets(bool withNvcc);

// What compiling for one target gives.
struct TargetResult {
  image::Image image;
  Arguments filesRead;
  Arguments warnings;
  bool hasDeviceCode = false;
};

}  // namespace pka::compiler

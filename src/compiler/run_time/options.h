// The options of NVRTC, and those of nvcc that are about device code.
#pragma once

#include "compiler/driver/request.h"

namespace pka::compiler {

struct Options {
  Target target;
  Settings settings;
  std::string libdevice;   // the user's choice, or empty
  std::string ocmlFolder;  // likewise
  bool usesCache = true;
};

// `target` is the device's own. The settings include where the vendors' libraries are.
// Throws for an option that is unknown, or whose meaning the target cannot give it.
Options parseOptions(const Arguments& words, const Target& target);

}  // namespace pka::compiler

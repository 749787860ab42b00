// Typed launch functions for a file's kernels: what they look like in any language, and a writer for each language.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/stubs/identifiers.h"
#include "image/container.h"

namespace pka::cli::stubs {

// How one language declares a parameter, and the function that makes a launch argument of it, if it is not one yet.
struct Spelling {
  std::string_view type;
  std::string_view makeArgument;
};

struct Type {
  Spelling c;
  Spelling fortran;
};

struct Param {
  std::string identifier;
  Type type;

  [[nodiscard]] std::string argument(const Spelling& spelling) const;
};

struct Stub {
  std::string identifier;  // unique even where letter case is ignored
  std::string title;       // the kernel's name, harmless in a comment
  std::string summary;     // its signature, likewise
  std::string kernelName;  // for look-up; any number of any bytes but NUL
  std::vector<Param> params;
};

struct Options {
  std::string prefix;  // an identifier of at most kMaxPrefix characters
  std::string unit;    // an identifier that names the Fortran module and C's include guard
  bool rawPointers = false;
};

// One stub for each kernel that any of the images has, but for those that only their place in the file tells apart.
std::vector<Stub> plan(std::span<const image::Image> images, const Options& options, const image::SkipReport& skipped);

// `head(items, ...)tail`, broken into lines. Each line but the last ends with `continuation`.
std::string wrapList(std::string head, std::span<const std::string> items, std::string_view tail,
                     std::string_view continuation);

std::string writeC(std::span<const Stub> stubs, std::string_view unit);
std::string writeFortran(std::span<const Stub> stubs, std::string_view unit);

}  // namespace pka::cli::stubs

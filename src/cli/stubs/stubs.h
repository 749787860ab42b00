// Typed launch functions for a file's kernels: what they look like in any language, and a writer for each language.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/container.h"

namespace pka::cli::stubs {

// Fortran's limit, which C follows so that a kernel's stub has one name.
inline constexpr std::size_t kMaxIdentifier = 63;
inline constexpr std::size_t kMaxPrefix = 31;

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
  std::string displayName;
  std::string kernelName;  // for look-up; any bytes but NUL, so a writer must escape it
  std::string summary;     // one line that is harmless in a comment
  std::vector<Param> params;
};

struct Options {
  std::string prefix;  // an identifier of at most kMaxPrefix characters
  std::string unit;    // an identifier that names the Fortran module and C's include guard
  bool rawPointers = false;
};

// One stub for each kernel that any of the images has.
std::vector<Stub> plan(std::span<const image::Image> images, const Options& options);

// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
std::string toWords(std::string_view text);

// `head(items, ...)tail`, broken into lines. Each line but the last ends with `continuation`.
std::string wrapList(std::string head, std::span<const std::string> items, std::string_view tail,
                     std::string_view continuation);

std::string writeC(std::span<const Stub> stubs, std::string_view unit);
std::string writeFortran(std::span<const Stub> stubs, std::string_view unit);

}  // namespace pka::cli::stubs

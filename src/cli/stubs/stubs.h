// A stub is a generated, typed launch function for one kernel. This header describes stubs independently of the
// language, and declares a writer for C and one for Fortran.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/stubs/identifiers.h"
#include "image/container.h"

namespace pka::cli::stubs {

// How one language declares a parameter, and which function converts it to a launch argument. `makeArgument` is empty
// if the parameter is a launch argument already.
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
  std::string title;       // the kernel's name, made safe to put in a comment
  std::string summary;     // the kernel's signature, made safe in the same way
  std::string kernelName;  // for looking up the kernel; of any length, with any bytes except NUL
  std::vector<Param> params;
};

struct Options {
  std::string prefix;  // an identifier of at most kMaxPrefix characters
  std::string unit;    // an identifier that names the Fortran module and C's include guard
  bool rawPointers = false;
};

// Plans one stub for each kernel in any of the images. A kernel is skipped if only its unit number distinguishes it
// from another (see image/units.h).
std::vector<Stub> plan(std::span<const image::Image> images, const Options& options, const image::SkipReport& skipped);

// Formats `head(items, ...)tail`, broken into lines. Each line except the last ends with `continuation`.
std::string wrapList(std::string head, std::span<const std::string> items, std::string_view tail,
                     std::string_view continuation);

std::string writeC(std::span<const Stub> stubs, std::string_view unit);
std::string writeFortran(std::span<const Stub> stubs, std::string_view unit);

}  // namespace pka::cli::stubs

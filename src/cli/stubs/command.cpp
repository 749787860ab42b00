#include "cli/command.h"

#include <strings.h>

#include <iostream>
#include <memory>

#include "cli/files.h"
#include "cli/outputs.h"
#include "cli/stubs/stubs.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

struct Arguments {
  std::string file;
  std::string language;
  std::string output;
  Options options{.prefix = "launch"};
};

bool isIdentifier(const std::string& text, std::size_t maxLength) {
  return !text.empty() && text.size() <= maxLength && toWords(text) == text && (text[0] < '0' || text[0] > '9');
}

void requireIdentifier(std::string_view flag, const std::string& text, std::size_t maxLength) {
  if (!isIdentifier(text, maxLength)) {
    throw UsageError(concat(flag, " \"", abbreviate(text), "\" must start with a letter, and be at most ", maxLength,
                            " letters and digits with single underscores between them"));
  }
  // These prefixes belong to pka's names, to iso_c_binding's names and to the stubs' parameters.
  for (const std::string_view taken : {"pka_", "c_", "arg_"}) {
    if (strncasecmp((text + '_').c_str(), taken.data(), taken.size()) == 0) {
      throw UsageError(concat(flag, " \"", text, "\" could clash with the names that start with ", taken));
    }
  }
}

// "out/heat-3d.pka" gives "heat_3d_stubs".
std::string unitOf(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::string unit = toWords(concat(name.substr(0, name.rfind('.')), "_stubs"));
  return isIdentifier(unit, kMaxIdentifier) ? unit : "kernel_stubs";
}

int run(Arguments& arguments) {
  if (arguments.language != "c" && arguments.language != "fortran") {
    throw UsageError(concat("--lang is c or fortran, not \"", abbreviate(arguments.language), '"'));
  }
  Options& options = arguments.options;
  requireIdentifier("--prefix", options.prefix, kMaxPrefix);
  if (options.unit.empty()) {
    options.unit = unitOf(arguments.file);
  } else {
    requireIdentifier("--module", options.unit, kMaxIdentifier);
  }
  protectInput(arguments.output, arguments.file);
  const auto holdsStubs = [](const OldFile& old) { return old.start.find("`pka stubs`") < old.start.find('\n'); };
  if (!arguments.output.empty()) checkOutput(arguments.output, "a file of stubs", holdsStubs);

  const std::vector<Stub> stubs = plan(readImages(arguments.file), options, warnOfSkipped(arguments.file));
  const std::string text = arguments.language == "c" ? writeC(stubs, options.unit) : writeFortran(stubs, options.unit);
  if (arguments.output.empty()) {
    std::cout << text;
  } else {
    image::writeFileAtomically(arguments.output, std::as_bytes(std::span(text)));
  }
  return 0;
}

Command describe() {
  const auto arguments = std::make_shared<Arguments>();
  Options& options = arguments->options;
  return {"stubs",
          "Write a typed launch function for each kernel",
          {{"FILE", "a bundle or an image", &arguments->file, true},
           {"--lang", "c (a header, for C++ too) or fortran (a module)", &arguments->language, true},
           {"-o,--output", "the file to write (default: standard output)", &arguments->output},
           {"--prefix", "starts each function's name (default: launch)", &options.prefix},
           {"--module", "names the Fortran module or the include guard (default: <FILE's stem>_stubs)", &options.unit},
           {"--raw-pointers", "take device addresses in place of buffers", &options.rawPointers}},
          [arguments] { return run(*arguments); }};
}

const Registration kRegistration(describe);

}  // namespace
}  // namespace pka::cli::stubs

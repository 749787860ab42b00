// What a command line of `pka cc` asks for.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/build.h"

namespace pka::cli::cc {

using compiler::Arguments;
using compiler::operator+;

enum class Phase { Link, Compile, DeviceLink, Archive, Run, Dependencies, Ptx, Cubin, Version, Help, Home };

enum class Language { Cuda, Cpp, C, None };  // an object file or a library has none

struct Input {
  std::string path;
  Language language = Language::None;
};

// The make rule of -M, -MD and their kin.
struct RuleRequest {
  bool isWanted = false;
  bool hasSystemHeaders = true;
  bool hasEmptyRules = false;  // one for each header, so that make goes on when the header is gone
  std::string file;
  std::string target;
};

struct Invocation {
  Phase phase = Phase::Link;
  std::vector<Input> inputs;
  std::string output;
  std::string outputFolder;
  bool isVerbose = false;

  // For every source.
  Arguments preprocessorFlags;
  std::string standard;
  RuleRequest rule;

  // For device code.
  compiler::Settings settings;
  bool isRelocatable = false;
  Arguments architectures;  // the value of each -arch, -code and -gencode, in the form of a -gencode's
  Arguments targets;        // from --pka-target

  // For host code.
  std::string hostCompiler;
  Arguments hostFlags;

  // For the link.
  bool isShared = false;
  bool linksRuntime = true;
  bool linksDeviceCode = true;
  Arguments libraryFolders;
  Arguments libraries;
  Arguments linkerFlags;
  Arguments programArguments;  // for -run
};

// Takes nvcc's syntax. Throws UsageError for an option that is unknown, or that pka cannot honour.
Invocation parseCommandLine(const Arguments& words);

// The targets that --pka-target and nvcc's options for architectures choose together.
std::vector<compiler::Target> chooseTargets(const Invocation& invocation, const std::string& ptxas);

}  // namespace pka::cli::cc

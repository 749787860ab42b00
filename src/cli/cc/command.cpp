// pka cc: builds whole CUDA programs, with nvcc's command lines.
#include "cli/command.h"

#include <pka/pka.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <memory>

#include "cli/cc/job.h"
#include "cli/cc/words.h"
#include "cli/outputs.h"
#include "compiler/driver/interruption.h"
#include "compiler/driver/make_rule.h"
#include "compiler/driver/toolchain.h"
#include "image/byte_reader.h"
#include "image/files.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHelp = R"(Usage: pka cc [OPTION...] FILE...

Builds a CUDA program that runs on NVIDIA, AMD and Intel GPUs and on the CPU. It takes nvcc's
options, and .cu, .cpp and .c sources, object files and libraries. These options are its own:

  --pka-target LIST  build only for these targets, such as host,nvidia,spirv64,gfx942
  --pka-home         print the folder that stands in for a CUDA toolkit, with bin/nvcc,
                     include, lib64 and toolchain.cmake
)";

// Build systems look for the words after the first line.
void printVersion() {
  std::cout << "pka cc " << PKA_VERSION_MAJOR << '.' << PKA_VERSION_MINOR << '.' << PKA_VERSION_PATCH << '\n'
            << "It stands in for nvcc: NVIDIA (R) Cuda compiler driver\n"
            << "Cuda compilation tools, release 13.0, V13.0.0\n";
}

// CMake learns where things are from what nvcc -v prints.
void printLayout() {
  const std::string home = compiler::compilerFolder();
  std::cerr << "#$ TOP=" << home << "\n#$ NVVMIR_LIBRARY_DIR=" << home << "/nvvm/libdevice\n#$ INCLUDES=\"-I" << home
            << "/include\"\n#$ LIBRARIES=" << quoteWords(runtimeLibraryFolders()) << "\n#$ -arch compute_70\n";
}

void checkOutputPath(const Invocation& invocation, const std::string& output) {
  for (const Input& input : invocation.inputs) protectInput(output, input.path);
  checkOutput(output, "a compiler's output", [](const OldFile& old) {
    return std::ranges::count(Arguments{".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"}, old.extension) == 0;
  });
}

std::string inOutputFolder(const Invocation& invocation, const std::string& name) {
  return fs::path(invocation.outputFolder) / name;
}

void publish(const std::string& temporary, const std::string& output) {
  image::writeFileAtomically(output, image::readFile(temporary));
  if (fs::is_regular_file(output)) fs::permissions(output, fs::status(temporary).permissions());
}

std::string makeRule(const RuleRequest& request, const std::string& object, const std::string& source,
                     std::set<std::string> files) {
  if (!request.hasSystemHeaders) {
    const std::string home = compiler::compilerFolder();
    std::erase_if(files, [&](const std::string& file) {
      return file != source && (file.starts_with("/usr/") || file.starts_with(home));
    });
  }
  std::string rule = compiler::writeMakeRule("-", files)
                         .replace(0, 1, request.target.empty() ? compiler::escapeForMake(object) : request.target);
  for (const std::string& file : files) {
    if (request.hasEmptyRules && file != source) rule += concat('\n', compiler::escapeForMake(file), ":\n");
  }
  return rule;
}

std::string nameAfter(const Input& source, const char* extension) {
  return fs::path(source.path).stem().string() + extension;
}

void writeRule(const Invocation& invocation, const Input& source, const std::string& output,
               const Job::Compiled& compiled) {
  for (const std::string& file : compiled.filesRead) protectInput(output, file);
  if (!invocation.rule.isWanted) return;
  const std::string file =
      invocation.rule.file.empty() ? fs::path(output).replace_extension(".d").string() : invocation.rule.file;
  checkOutputPath(invocation, file);
  image::writeFileAtomically(file, image::asBytes(makeRule(invocation.rule, output, source.path, compiled.filesRead)));
}

void printRules(const Invocation& invocation, Job& job) {
  std::string rules;
  for (const Input& source : invocation.inputs) {
    rules += makeRule(invocation.rule, inOutputFolder(invocation, nameAfter(source, ".o")), source.path,
                      job.compileObject(source).filesRead);
  }
  const std::string& file = invocation.rule.file.empty() ? invocation.output : invocation.rule.file;
  if (file.empty()) {
    std::cout << rules;
  } else {
    checkOutputPath(invocation, file);
    image::writeFileAtomically(file, image::asBytes(rules));
  }
}

void compileEach(const Invocation& invocation, Job& job) {
  const auto isSource = [](const Input& input) { return input.language != Language::None; };
  if (!invocation.output.empty() && std::ranges::count_if(invocation.inputs, isSource) > 1) {
    throw UsageError("-o names one file, but there are several sources, and each gives a file of its own");
  }
  const Phase phase = invocation.phase;
  const char* extension = phase == Phase::Ptx ? ".ptx" : phase == Phase::Cubin ? ".cubin" : ".o";
  for (const Input& source : invocation.inputs) {
    if (!isSource(source)) continue;
    const std::string output =
        invocation.output.empty() ? inOutputFolder(invocation, nameAfter(source, extension)) : invocation.output;
    checkOutputPath(invocation, output);
    const Job::Compiled compiled = phase == Phase::Compile ? job.compileObject(source) : job.compileNvidiaImage(source);
    writeRule(invocation, source, output, compiled);
    publish(compiled.file, output);
  }
}

std::string combineAll(const Invocation& invocation, Job& job) {
  const Phase phase = invocation.phase;
  const char* usualName = phase == Phase::DeviceLink ? "a_dlink.o" : phase == Phase::Archive ? "a.a" : "a.out";
  std::string output = invocation.output.empty() ? inOutputFolder(invocation, usualName) : invocation.output;
  checkOutputPath(invocation, output);
  Arguments objects;
  Job::Compiled all;
  for (const Input& input : invocation.inputs) {
    Job::Compiled compiled = input.language == Language::None ? Job::Compiled{input.path} : job.compileObject(input);
    objects.push_back(compiled.file);
    all.filesRead.merge(compiled.filesRead);
  }
  all.file = phase == Phase::DeviceLink ? job.linkDeviceCode(objects)
             : phase == Phase::Archive  ? job.archive(objects)
                                        : job.link(objects);
  writeRule(invocation, invocation.inputs.front(), output, all);
  publish(all.file, output);
  return output;
}

// Returns the program that it made, if any.
std::string build(const Invocation& invocation) {
  if (invocation.isVerbose) printLayout();
  if (invocation.inputs.empty()) throw UsageError("there is no file to build; `pka cc --help` shows the usage");
  const bool onlyCompiles =
      invocation.phase == Phase::Compile || invocation.phase == Phase::Ptx || invocation.phase == Phase::Cubin;
  for (const Input& input : invocation.inputs) {
    if (!fs::exists(input.path)) throw std::runtime_error(concat("there is no file ", input.path));
    if (input.language == Language::None &&
        (invocation.phase == Phase::Dependencies || (onlyCompiles && invocation.inputs.size() == 1))) {
      throw UsageError(concat(input.path, " does not end in .cu, .cpp or .c; -x cu says that it is CUDA source"));
    }
  }
  const compiler::DeferredInterruption interruption;
  Job job(invocation);
  if (onlyCompiles) {
    compileEach(invocation, job);
  } else if (invocation.phase == Phase::Dependencies) {
    printRules(invocation, job);
  } else {
    return combineAll(invocation, job);
  }
  return "";
}

[[noreturn]] void becomeProgram(const std::string& program, Arguments arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + program);
}

int run(const Arguments& words) {
  const Invocation invocation = parseCommandLine(words);
  switch (invocation.phase) {
    case Phase::Help:
      std::cout << kHelp;
      break;
    case Phase::Version:
      printVersion();
      break;
    case Phase::Home:
      std::cout << compiler::compilerFolder() << '\n';
      break;
    case Phase::Run:
      becomeProgram(build(invocation), invocation.programArguments);
    default:
      build(invocation);
  }
  return 0;
}

Command describe() {
  const auto words = std::make_shared<Arguments>();
  return {"cc",
          "Build a whole CUDA program for every kind of device, with nvcc's options",
          {},
          [words] { return run(*words); },
          words.get()};
}

const Registration kRegistration(describe);

}  // namespace
}  // namespace pka::cli::cc

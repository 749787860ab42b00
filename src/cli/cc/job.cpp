#include "cli/cc/job.h"

#include <filesystem>
#include <iostream>

#include "cli/cc/flags.h"
#include "cli/cc/words.h"
#include "cli/command.h"
#include "cli/files.h"
#include "compiler/driver/device_units.h"
#include "compiler/driver/make_rule.h"
#include "compiler/driver/steps.h"
#include "compiler/driver/toolchain.h"
#include "image/byte_reader.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

namespace fs = std::filesystem;
using Step = compiler::Request::Step;

// One source may be compiled twice into a program, with different macros.
std::string unitIdOf(const std::string& source, const Arguments& flags) {
  const std::string identity =
      concat(fs::absolute(source).string(), '\n', join(flags, "\n"), '\n', compiler::readText(source));
  return hex(std::hash<std::string>()(identity)).substr(2);
}

// The static libraries among those that -l names, as far as -L says where they are.
Arguments staticLibraries(const Invocation& invocation) {
  Arguments found;
  for (const std::string& name : invocation.libraries) {
    for (const std::string& folder : invocation.libraryFolders) {
      if (compiler::fileExists(concat(folder, "/lib", name, ".so"))) break;
      const std::string path =
          name.starts_with(':') ? concat(folder, '/', name.substr(1)) : concat(folder, "/lib", name, ".a");
      if (!compiler::fileExists(path)) continue;
      found.push_back(path);
      break;
    }
  }
  return found;
}

Arguments prefixed(std::string_view prefix, Arguments words) {
  for (std::string& word : words) word.insert(0, prefix);
  return words;
}

Arguments runPath(const std::string& folder) { return {"-Xlinker", "-rpath", "-Xlinker", fs::canonical(folder)}; }

// It goes before g++'s own library for OpenMP, whose calls it also serves, so that a program has only one.
Arguments openMpIfNeeded() {
  const std::string library = compiler::findOpenMpLibrary();
  if (library.empty()) return {};
  return Arguments{"-Wl,--push-state,--as-needed", library, "-Wl,--pop-state"} +
         runPath(compiler::realFolderOf(library));
}

}  // namespace

Arguments runtimeLibraryFolders() {
  Arguments folders{compiler::compilerFolder() + "/lib64"};
  if (const std::string toolkit = compiler::findToolkit(); !toolkit.empty()) {
    folders.push_back(fs::weakly_canonical(toolkit + (fs::exists(toolkit + "/lib64") ? "/lib64" : "/lib")));
  }
  return prefixed("-L", folders);
}

std::string Job::newFile(std::string_view extension) { return folder_.file(concat(++filesMade_, extension)); }

std::string Job::keep(const std::string& file) {
  std::string copy = newFile(".o");
  fs::rename(file, copy);
  return copy;
}

std::string Job::saveBundle(compiler::Built built) {
  std::cerr << built.messages;
  std::string file = newFile(".pka");
  image::replaceFile(file, image::packBundle(std::move(built.images)));
  return file;
}

compiler::Build Job::cudaBuild() {
  if (!cudaBuild_) cudaBuild_ = planCudaBuild(invocation_);
  return *cudaBuild_;
}

std::string Job::hostCompiler() const {
  const std::string& chosen = invocation_.hostCompiler;
  const std::string name = chosen.empty() ? "g++" : fs::is_directory(chosen) ? chosen + "/g++" : chosen;
  std::string path = compiler::findProgram(name);
  if (path.empty())
    throw std::runtime_error(concat("cannot find the host's compiler ", name, "; install it, or name one with -ccbin"));
  return path;
}

void Job::runTool(const Arguments& command) const {
  if (invocation_.isVerbose) std::cerr << "#$ " << quoteWords(command) << '\n';
  std::cerr << compiler::runOrThrow(command);
}

Job::Compiled Job::compileObject(const Input& source) {
  return source.language == Language::Cuda ? compileCuda(source.path) : compileWithHostCompiler(source);
}

Job::Compiled Job::compileCuda(const std::string& source) {
  checkSource(source);
  compiler::Build build = cudaBuild();
  build.sources = {source};
  if (invocation_.isRelocatable) build.settings.unitId = unitIdOf(source, build.settings.hostCodeFlags);

  Compiled compiled;
  const compiler::DeviceUnit unit = compiler::parseUnit(build, compiled.filesRead);
  std::string deviceCode = newFile(".unit");
  if (invocation_.isRelocatable || !unit.hasDeviceCode || invocation_.phase == Phase::Dependencies) {
    compiler::writeText(deviceCode, invocation_.isRelocatable ? compiler::encodeUnit(unit) : "");
  } else {
    deviceCode = saveBundle(compiler::linkUnits(build, {unit}));
  }

  compiler::Steps steps(build);
  const compiler::Steps::Finished host = steps.run(Step::CompileHostCode, {}, {source, deviceCode});
  std::cerr << host.warnings;
  compiled.filesRead.insert(host.reply.filesRead.begin(), host.reply.filesRead.end());
  compiled.file = keep(host.output);
  return compiled;
}

Job::Compiled Job::compileWithHostCompiler(const Input& source) {
  const std::string object = newFile(".o");
  const std::string rule = newFile(".d");
  runTool(Arguments{hostCompiler()} + flagsForHostCompiler(invocation_, source.language) +
          Arguments{"-MD", "-MT", "object", "-MF", rule, "-c", compiler::asOperand(source.path), "-o", object});
  const Arguments filesRead = compiler::readMakeRule(compiler::readText(rule));
  return {object, {filesRead.begin(), filesRead.end()}};
}

Job::Compiled Job::compileNvidiaImage(const Input& source) {
  checkSource(source.path);
  compiler::Build build = cudaBuild();
  std::set<std::string> architectures;
  for (const compiler::Target& target : build.targets) {
    if (target.family == compiler::Family::Nvidia) architectures.insert(target.cudaArchitecture());
  }
  if (architectures.size() != 1)
    throw UsageError("-ptx and -cubin need exactly one of NVIDIA's architectures; give one -arch");
  build.sources = {source.path};
  build.targets = {compiler::parseTarget(*architectures.begin() + (invocation_.phase == Phase::Cubin ? "-real" : ""))};
  compiler::Built built = compiler::compile(build);
  std::cerr << built.messages;
  const std::string file = newFile(".image");
  compiler::writeText(file, image::asText(built.images.front().image.code));
  return {file, std::move(built.filesRead)};
}

std::optional<std::string> Job::linkRelocatableCode(const Arguments& objects) {
  Arguments files = objects + staticLibraries(invocation_);
  std::erase_if(
      files, [](const std::string& path) { return path.ends_with(".so") || path.find(".so.") != std::string::npos; });
  const std::vector<compiler::DeviceUnit> units = compiler::findUnits(files);
  if (units.empty()) return std::nullopt;
  const compiler::Build build = cudaBuild();
  Arguments inputs{saveBundle(compiler::linkUnits(build, units))};
  for (const compiler::DeviceUnit& unit : units) inputs.push_back(unit.settings.unitId);
  return keep(compiler::Steps(build).run(Step::EmbedLinkedCode, {}, inputs).output);
}

std::string Job::linkDeviceCode(const Arguments& objects) {
  if (const std::optional<std::string> linked = linkRelocatableCode(objects)) return *linked;
  return compileWithHostCompiler({"/dev/null", Language::C}).file;
}

std::string Job::link(Arguments objects) {
  if (invocation_.linksDeviceCode) {
    // First, so that it prevails over an earlier device link of some of the same objects.
    if (const std::optional<std::string> linked = linkRelocatableCode(objects))
      objects.insert(objects.begin(), *linked);
  }
  std::ranges::transform(objects, objects.begin(), compiler::asOperand);
  std::string output = newFile(".out");
  // pka's folder comes first, so that -lcudart is pka's. As with nvcc, the order of libraries does not matter.
  Arguments command = Arguments{hostCompiler(), "-o", output} + invocation_.hostFlags + invocation_.linkerFlags +
                      runtimeLibraryFolders() + prefixed("-L", invocation_.libraryFolders) +
                      Arguments{"-Wl,--start-group"} + objects + openMpIfNeeded() +
                      prefixed("-l", invocation_.libraries) + Arguments{"-lstdc++", "-lm"};
  if (invocation_.linksRuntime) command.emplace_back("-lcudart");
  if (invocation_.isShared) command.emplace_back("-shared");
  runTool(command + Arguments{"-Wl,--end-group"} + runPath(compiler::compilerFolder() + "/../.."));
  return output;
}

std::string Job::archive(const Arguments& objects) {
  const std::string program = compiler::findProgram("ar");
  if (program.empty()) throw std::runtime_error("-lib needs the program ar; install binutils");
  std::string output = newFile(".a");
  runTool(Arguments{program, "qcs", output} + objects);
  return output;
}

}  // namespace pka::cli::cc

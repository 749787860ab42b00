#include "compiler/driver/steps.h"

#include <algorithm>

#include "compiler/driver/toolchain.h"
#include "support/cpus.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

std::string note(const Steps::Finished& step, TargetResult& result) {
  result.filesRead = std::move(result.filesRead) + step.reply.filesRead;
  result.warnings.push_back(step.warnings);
  result.hasDeviceCode |= step.reply.hasDeviceCode;
  return step.output;
}

}  // namespace

Steps::Steps(const Build& build)
    : build_(build), program_(compilerFolder() + "/pka-compiler"), freeProcessors_(usableCpuCount()) {}

Steps::Finished Steps::run(Request::Step step, const Target& target, Arguments inputs) {
  if (!fileExists(program_)) {
    throw MissingTool(
        "this pka was built without its compiler; install LLVM 22 (Debian's llvm-22-dev, libclang-22-dev, "
        "libclang-cpp22-dev, clang-22 and lld-22), and build pka again. docs/install.md has the steps");
  }
  const std::string output = folder_.file(std::to_string(++stepsStarted_));
  save(output + ".request", Request{step, target, build_.settings, std::move(inputs), output});

  freeProcessors_.acquire();
  const auto release = [](auto* semaphore) { semaphore->release(); };
  const std::unique_ptr<decltype(freeProcessors_), decltype(release)> turn(&freeProcessors_);
  std::string warnings = runOrThrow({program_, output + ".request", output + ".reply"});
  Reply reply = loadReply(output + ".reply");
  if (!reply.missing.empty()) throw MissingTool(reply.missing);
  return {output, std::move(reply), std::move(warnings)};
}

std::shared_future<Steps::Finished> Steps::startParse(std::size_t source, const Target& target) {
  const std::lock_guard lock(mutex_);
  std::shared_future<Finished>& parse = parses_[{source, target.family, target.cudaArchitecture()}];
  if (!parse.valid()) {
    parse = std::async(std::launch::async,
                       [this, source, target] { return run(Request::Step::Parse, target, {build_.sources[source]}); });
  }
  return parse;
}

Target Steps::firstThatParsesAlike(const Target& target) const {
  if (build_.settings.debug) return target;  // each family has its own kind of debug information
  const auto hasOwnFlags = [&](const Target& one) {
    return one.family == Family::Host && !build_.settings.hostFlags.empty();
  };
  return *std::ranges::find_if(build_.targets, [&](const Target& other) {
    return other.cudaArchitecture() == target.cudaArchitecture() && hasOwnFlags(other) == hasOwnFlags(target);
  });
}

Arguments Steps::parse(const Target& target, TargetResult& result) {
  std::vector<std::shared_future<Finished>> parses;
  parses.reserve(build_.sources.size());
  for (std::size_t i = 0; i < build_.sources.size(); ++i) parses.push_back(startParse(i, firstThatParsesAlike(target)));
  for (std::size_t i = 0; i < parses.size(); ++i) {
    if (parses[i].get().reply.dependsOnFamily) parses[i] = startParse(i, target);
  }
  Arguments units;
  units.reserve(parses.size());
  for (const std::shared_future<Finished>& parsed : parses) units.push_back(note(parsed.get(), result));
  return units;
}

TargetResult Steps::compile(const Target& target) {
  TargetResult result;
  Arguments units = build_.parsed.empty() ? parse(target, result) : build_.parsed.at(target.name);
  const std::vector<std::byte> bundle =
      image::readFile(note(run(Request::Step::Generate, target, std::move(units)), result));
  result.image = image::openContainer(bundle).at(0).unpack();
  return result;
}

}  // namespace pka::compiler

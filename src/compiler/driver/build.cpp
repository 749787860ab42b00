#include "compiler/driver/build.h"

#include <algorithm>
#include <future>

#include "compiler/driver/interruption.h"
#include "compiler/driver/nvcc.h"
#include "compiler/driver/steps.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

// Takes the targets' results in order, so that the first target's diagnostics are the ones shown.
class Collector {
 public:
  explicit Collector(const Build& build) : build_(build) {}

  void collect(const Target& target, std::future<TargetResult>& pending) {
    try {
      add(target, pending.get());
    } catch (const MissingTool& missing) {
      if (!build_.skipMissing) throw std::runtime_error(concat("target ", target.name, ": ", missing.what()));
      if (leftOut_.empty() || leftOut_.back().reason != missing.what()) leftOut_.push_back({{}, missing.what()});
      leftOut_.back().targets.push_back(target.name);
    } catch (const std::exception& error) {
      throw std::runtime_error(concat("target ", target.name, ": ", error.what(),
                                      built_.images.empty() ? ""
                                                            : concat("\nEarlier targets did build; ",
                                                                     build_.targetOption, " chooses among them.")));
    }
  }

  Built finish() {
    if (built_.images.empty()) throw std::runtime_error(leftOut_.front().reason);
    for (const LeftOut& group : leftOut_) {
      built_.messages += concat(build_.command, ": left out ", join(group.targets, ", "), ": ", group.reason, '\n');
    }
    return std::move(built_);
  }

 private:
  struct LeftOut {
    Arguments targets;
    std::string reason;
  };

  void add(const Target& target, TargetResult result) {
    built_.images.push_back({target.name, std::move(result.image)});
    built_.filesRead.insert(result.filesRead.begin(), result.filesRead.end());
    for (const std::string& warning : result.warnings) {
      if (warnings_.insert(warning).second) built_.messages += warning;
    }
  }

  const Build& build_;
  Built built_;
  std::vector<LeftOut> leftOut_;
  std::set<std::string> warnings_;
};

Build withCheckedTarget(Build build) {
  if (!build.settings.check) return build;
  build.targets.push_back({Family::Host, std::string(kCheckedTarget)});
  if (build.parsed.contains("host")) build.parsed[build.targets.back().name] = build.parsed.at("host");
  return build;
}

}  // namespace

std::vector<Target> parseTargets(const Arguments& lists) {
  std::vector<Target> targets;
  for (const std::string& list : lists) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = list.find(',', start);
      const std::string name = list.substr(start, end - start);
      const Target target = parseTarget(name);
      if (target.name.empty()) {
        throw std::invalid_argument(
            concat("unknown target '", abbreviate(name),
                   "'; targets look like host, spirv64, sm_80 (PTX), sm_90-real (a cubin) and gfx942"));
      }
      if (std::ranges::find(targets, name, &Target::name) == targets.end()) targets.push_back(target);
    }
  }
  return targets;
}

std::vector<Target> defaultTargets(bool withNvcc) {
  // The nvcc of CUDA 13 knows nothing older than sm_75. AMD has no generic target for CDNA 1 and 2, and code for
  // the very processor is a little faster on the others that have one here.
  std::vector<Target> targets;
  for (const char* name : {"host", withNvcc ? "sm_75" : "sm_70", "spirv64", "gfx908", "gfx90a", "gfx942", "gfx950",
                           "gfx10-3-generic", "gfx1100", "gfx11-generic", "gfx12-generic"}) {
    targets.push_back(parseTarget(name));
  }
  return targets;
}

Built compile(const Build& given) {
  const Build build = withCheckedTarget(given);
  Steps steps(build);
  std::vector<std::future<TargetResult>> pending;
  pending.reserve(build.targets.size());
  for (const Target& target : build.targets) {
    pending.push_back(std::async(std::launch::async, [&] {
      const bool withNvcc = target.family == Family::Nvidia && !build.nvcc.empty();
      return withNvcc ? compileWithNvcc(build, target) : steps.compile(target);
    }));
  }
  Collector collector(build);
  for (std::size_t i = 0; i < pending.size(); ++i) collector.collect(build.targets[i], pending[i]);
  throwIfInterrupted();
  Built built = collector.finish();
  if (!build.nvcc.empty()) unifySymbols(built.images);
  return built;
}

}  // namespace pka::compiler

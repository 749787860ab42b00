// Runs pka-compiler: once to parse each source, and once to generate each target's image.
//
// Targets share the parse of a source wherever they would get the same result, which is unless they have different
// NVIDIA architectures or the source tests a PKA_TARGET_ macro. At most one process runs for each processor.
#pragma once

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <semaphore>

#include "compiler/driver/build.h"
#include "compiler/driver/system.h"

namespace pka::compiler {

class Steps {
 public:
  explicit Steps(const Build& build);

  struct Finished {
    std::string output;  // the file that the step wrote
    Reply reply;
    std::string warnings;
  };

  // Several threads may call these at once. The files that they write last as long as this object.
  TargetResult compile(const Target& target);
  // Returns a file for each source, and adds to `result` all but the image.
  Arguments parse(const Target& target, TargetResult& result);
  Finished run(Request::Step step, const Target& target, Arguments inputs);

 private:
  std::shared_future<Finished> startParse(std::size_t source, const Target& target);
  [[nodiscard]] Target firstThatParsesAlike(const Target& target) const;

  const Build& build_;
  std::string program_;
  TemporaryFolder folder_;
  std::counting_semaphore<> freeProcessors_;
  std::atomic<int> stepsStarted_ = 0;
  std::mutex mutex_;
  std::map<std::tuple<std::size_t, Family, std::string>, std::shared_future<Finished>> parses_;  // last: it waits
};

}  // namespace pka::compiler

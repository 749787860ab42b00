// One CUDA program, built by `pka cc` and by nvcc, and so running on pka's runtime and on NVIDIA's.
#include <array>
#include <sstream>

#include "cuda/gpu.h"
#include "harness/process.h"

namespace pka::benchmark {
namespace {

struct Measurement {
  const char* work;
  Target target;
  double bytes = 0;
};

// In the order that kernels/runtime_api.cu prints them.
constexpr std::array kMeasurements{Measurement{"500 launches with <<<>>>, each", timeAtMost(1)},
                                   Measurement{"A launch and cudaDeviceSynchronize", timeAtMost(1)},
                                   Measurement{"cudaMemcpy of a number, a launch, and back", timeAtMost(1)},
                                   Measurement{"cudaMalloc and cudaFree of 16 MiB", timeAtMost(1)},
                                   Measurement{"cudaMemcpy of 1 GiB, pageable, up", speedAtLeast(4.5), 1 << 30},
                                   Measurement{"cudaMemcpy of 1 GiB, pageable, down", speedAtLeast(3), 1 << 30}};
constexpr std::array kPrograms{"runtime_api_nvcc", "runtime_api_pka"};
constexpr int kRounds = 4;

}  // namespace

void measureRuntimeApi() {
  const Gpu gpu;  // keeps the driver awake between the programs
  std::array<std::array<std::vector<double>, 2>, kMeasurements.size()> seconds;
  for (int turn = 0; turn < 2 * kRounds; ++turn) {
    const int side = (turn + turn / 2) % 2;
    std::istringstream line(runToFirstLine(kPrograms.at(side), {}).text);
    for (auto& sides : seconds) expect(static_cast<bool>(line >> sides.at(side).emplace_back()), "a time is printed");
  }
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const auto& [work, target, bytes] = kMeasurements[i];
    report(work, "NVIDIA's runtime", summarize(seconds[i][0], seconds[i][1]), target, bytes);
  }
  const auto wholeRun = [](const char* program) {
    return [=] { return timeOnce([&] { runToFirstLine(program, {"short"}); }); };
  };
  report("A program of one launch, from start to exit", "NVIDIA's runtime",
         compare(wholeRun(kPrograms[0]), wholeRun(kPrograms[1]), 6), timeAtMost(1));
}

}  // namespace pka::benchmark

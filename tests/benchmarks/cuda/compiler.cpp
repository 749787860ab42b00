// Everyday kernels as `pka build` compiles them by default, against nvcc's build for this very GPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "cuda/gpu.h"

namespace pka::benchmark {
namespace {

constexpr unsigned kCount = 1U << 26;
constexpr unsigned kEdge = 8192;

struct Work {
  const char* title;
  const char* kernel;
  LaunchConfig shape;
  int n;
  bool withFastMath = false;
};

std::vector<Work> everydayWork() {
  const LaunchConfig linear{kCount / 256, 256};
  return {
      {"Triad", "triad", linear, kCount},
      {"Grid-stride loop", "gridStride", {4096, 256}, kCount},
      {"Vectors of four", "quadruples", {kCount / 1024, 256}, kCount / 4},
      {"Stencil in 2D", "stencil2d", {{kEdge / 32, kEdge / 8}, {32, 8}}, kEdge},
      {"Stencil in 3D", "stencil3d", {{12, 96, 192}, {32, 4, 2}}, 384},
      {"Tree reduction", "treeReduction", linear, kCount},
      {"Warp reduction", "warpReduction", linear, kCount},
      {"Scan", "scan", linear, kCount},
      {"Transpose", "transpose", {{kEdge / 32, kEdge / 32}, {32, 8}}, kEdge},
      {"Tiled matrix product", "tiledProduct", {{128, 128}, {16, 16}}, 2048},
      {"A warp for each row", "warpForEachRow", {kEdge / 4, {32, 4}}, kEdge},
      {"N-body", "nBody", {256, 256}, 65536},
      {"Histogram", "histogram", {4096, 256}, 16384},
      {"Transcendental math", "transcendental", linear, kCount},
      {"Pairs of halves", "halfPairs", linear, kCount},
      {"Mandelbrot", "mandelbrot", {{kEdge / 16, kEdge / 16}, {16, 16}}, kEdge},
      {"N-body, fast math", "nBody", {256, 256}, 65536, true},
      {"Transcendental math, fast math", "transcendental", linear, kCount, true},
  };
}

// Where a compiler fuses a multiply and an add is its own choice, which changes a few escape times a lot.
bool agree(const std::vector<float>& ours, const std::vector<float>& theirs) {
  std::size_t different = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const bool isSame = std::bit_cast<std::uint32_t>(ours[i]) == std::bit_cast<std::uint32_t>(theirs[i]);
    if (!isSame && !(std::abs(ours[i] - theirs[i]) <= 1e-3 * std::abs(theirs[i]) + 1e-5)) ++different;
  }
  return different * 500 <= static_cast<std::size_t>(std::ranges::count_if(theirs, [](float x) { return x != 0; })) &&
         std::ranges::any_of(theirs, [](float x) { return x != 0; });
}

class Everyday {
 public:
  explicit Everyday(const Gpu& gpu) : gpu_(gpu) {
    std::vector<float> values(kCount);
    std::minstd_rand random;
    for (const Array<float>* array : {&a_, &b_}) {
      std::ranges::generate(values, [&] { return static_cast<float>(random() % 4096) / 4096; });
      gpu.queue.write(*array, values);
    }
  }

  // Returns pka's time over nvcc's.
  double measure(const Work& work) {
    const std::string name = work.withFastMath ? "everyday_fast" : "everyday";
    const Module byNvcc = Module::fromData(gpu_.device, kernelFile(name + ".fatbin"));
    const Module byPka = Module::fromData(gpu_.device, kernelFile(name + "_ptx.pka"));
    const Side theirs = side(byNvcc[work.kernel], work);
    const Side ours = side(byPka[work.kernel], work);
    expect(agree(outcomeOf(ours), outcomeOf(theirs)), "the two builds disagree");
    const Comparison comparison = compare(theirs, ours, 0.15);
    report(work.title, "nvcc", comparison, timeAtMost(1.3));
    return comparison.ratio;
  }

 private:
  [[nodiscard]] Side side(Kernel kernel, const Work& work) const {
    return [this, kernel, work] {
      constexpr int kLaunches = 4;
      return timeOnce([&] {
               for (int i = 0; i < kLaunches; ++i) gpu_.queue.launch(kernel, work.shape, out_, a_, b_, work.n);
               gpu_.queue.synchronize();
             }) /
             kLaunches;
    };
  }

  [[nodiscard]] std::vector<float> outcomeOf(const Side& run) const {
    std::vector<float> values(kCount);
    gpu_.queue.write(out_, values);
    run();
    gpu_.queue.read(values, out_);
    return values;
  }

  const Gpu& gpu_;
  Array<float> out_{gpu_.device, kCount};
  Array<float> a_{gpu_.device, kCount};
  Array<float> b_{gpu_.device, kCount};
};

}  // namespace

void measureCompiler() {
  const Gpu gpu;
  Everyday everyday(gpu);
  const std::vector<Work> all = everydayWork();
  double logarithms = 0;
  for (const Work& work : all) attempt(work.title, [&] { logarithms += std::log(everyday.measure(work)); });
  if (anyFailure()) return;
  reportAmount("Geometric mean of the ratios", std::exp(logarithms / static_cast<double>(all.size())), "", 1.05);
}

}  // namespace pka::benchmark

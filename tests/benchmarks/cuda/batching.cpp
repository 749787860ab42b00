// Ordinary launches on a batched queue, against the same launches through the driver.
#include <algorithm>
#include <numeric>
#include <random>

#include "cuda/gpu.h"

namespace pka::benchmark {
namespace {

constexpr int kKernelsInAStep = 13;
constexpr int kMostElements = 1024 + 512 * kKernelsInAStep;
constexpr double kSeconds = 0.4;

// Each launch adds a small whole number to the first `n` sums, so that a lost launch or an old argument shows.
class Sums {
 public:
  explicit Sums(const Gpu& gpu) : sums(gpu.queue.upload(std::vector<float>(kMostElements, 0))) {
    gpu.queue.synchronize();
  }

  void note(int n, float amount) { added_[n - 1] += amount; }

  // Call it with the work finished. It starts the sums anew, so that the floats stay exact.
  void verify(const Gpu& gpu) {
    std::partial_sum(added_.rbegin(), added_.rend(), added_.rbegin());
    expect(gpu.queue.download(sums) == added_, "the launches gave wrong sums");
    std::ranges::fill(added_, 0);
    gpu.queue.fill(sums, 0.0F);
    gpu.queue.synchronize();
  }

  const Array<float> sums;
  std::minstd_rand random;

 private:
  std::vector<float> added_ = std::vector<float>(kMostElements);
};

class ByDriver : public Sums {
 public:
  using Sums::Sums;

  void add(int n, float amount, unsigned threads = 256) {
    raw::launch(kernel_, (n + threads - 1) / threads, threads, stream_.get(), n, amount, sumsPointer_);
    note(n, amount);
  }
  void finish() const { CU(cuStreamSynchronize(stream_.get())); }
  [[nodiscard]] float first() const {
    float value = 0;
    CU(cuMemcpyDtoHAsync(&value, raw::address(sumsPointer_), sizeof value, stream_.get()));
    finish();
    return value;
  }

 private:
  raw::Module module_ = raw::loadModule(kernelFile("instruments.fatbin"));
  CUfunction kernel_ = raw::getFunction(module_, "addAmount");
  raw::Stream stream_ = raw::makeStream();
  float* sumsPointer_ = sums.pointer();
};

class ByBatchedQueue : public Sums {
 public:
  ByBatchedQueue(const Gpu& gpu, const char* file)
      : Sums(gpu),
        module_(Module::fromData(gpu.device, kernelFile(file))),
        queue_(gpu.device, {.batched = Batched::Yes}) {}

  void add(int n, float amount, unsigned threads = 256) {
    const pkaLaunchConfig_t shape = pkaLaunchConfig1D((n + threads - 1) / threads, threads);
    const pkaArg_t args[] = {pkaArgI32(n), pkaArgF32(amount), pkaArgBuffer(sums.handle())};
    check(pkaLaunchKernel(kernel_.handle(), &shape, args, 3, queue_.handle()));
    note(n, amount);
  }
  void finish() const { queue_.synchronize(); }
  [[nodiscard]] float first() const {
    float value = 0;
    check(pkaBufferRead(&value, sums.handle(), 0, sizeof value, queue_.handle()));
    return value;
  }

 private:
  Module module_;
  Kernel kernel_ = module_["addAmount"];
  Queue queue_;
};

// Times `work`, which takes either way of launching and ends with a wait. The time is for one of its `parts`.
void row(const Gpu& gpu, const std::string& name, int parts, Target target, const auto& work,
         const char* file = "instruments.pka") {
  const auto side = [&](auto& way) -> Side {
    return [&] {
      const double seconds = timeOnce([&] { work(way); }) / parts;
      way.verify(gpu);
      return seconds;
    };
  };
  attempt(name, [&] {
    ByDriver driver(gpu);
    ByBatchedQueue batched(gpu, file);
    report(name, "cuLaunchKernel", compare(side(driver), side(batched), kSeconds), target);
  });
}

// Steps of 13 launches with different grids, of which the first `changing` get a new argument in every step.
void launchSteps(auto& way, int launches, int changing) {
  float amount = 0;
  for (int i = 0; i < launches; ++i) {
    const int kernel = i % kKernelsInAStep;
    if (kernel == 0) amount = static_cast<float>(1 + way.random() % 1000);
    way.add(1024 + 512 * kernel, kernel < changing ? amount : 1);
  }
  way.finish();
}

}  // namespace

void measureBatching() {
  const Gpu gpu;
  const auto manyLaunches = [](auto& way) {
    for (int wait = 0; wait < 4; ++wait) launchSteps(way, 500, kKernelsInAStep);
  };
  row(gpu, "Batched: 500 launches between waits, each with new arguments", 4 * 500, speedAtLeast(3.0), manyLaunches);
  row(gpu, "Batched: the same, of a cubin from nvcc", 4 * 500, kSpeedOnly, manyLaunches, "instruments.fatbin");
  row(gpu, "Batched: the same, with unchanged arguments", 4 * 500, kSpeedOnly, [](auto& way) {
    for (int wait = 0; wait < 4; ++wait) launchSteps(way, 500, 0);
  });
  row(gpu, "Batched: 13 launches between waits", 50 * kKernelsInAStep, speedAtLeast(2.2), [](auto& way) {
    for (int wait = 0; wait < 50; ++wait) launchSteps(way, kKernelsInAStep, 2);
  });
  row(gpu, "Batched: four launches, then one number read back", 100, speedAtLeast(2.3), [](auto& way) {
    for (int iteration = 1; iteration <= 100; ++iteration) {
      for (int i = 0; i < 4; ++i) way.add(1024, 1);
      if (way.first() != static_cast<float>(4 * iteration)) expect(false, "a read overtook a launch");
    }
  });
  row(gpu, "Batched: a sequence that never repeats", 500, speedAtLeast(0.9), [](auto& way) {
    for (int i = 0; i < 500; ++i) way.add(1024, 1, 32 * (1 + way.random() / 7 % 8));
    way.finish();
  });
}

}  // namespace pka::benchmark

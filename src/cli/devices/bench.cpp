#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>

#include "cli/command.h"
#include "cli/devices/built_in.h"
#include "cli/devices/machine.h"
#include "cli/devices/scalars.h"
#include "support/text.h"

namespace pka::cli {
namespace {

constexpr int kBatch = 100;
constexpr std::size_t kMiB = std::size_t{1} << 20;

class Bench {
 public:
  explicit Bench(Device device) : device_(device), queue_(device), kernels_(loadBuiltInKernels(device)) {}

  void launches() {
    const Kernel kernel = kernels_["increment"];
    const Array<std::uint32_t> counter = queue_.upload(std::array{0U});
    std::uint32_t expected = 0;
    const auto launch = [&] { queue_.launch(kernel, {1, 1}, counter, 1U); };
    const auto launchBatch = [&] {
      for (int i = 0; i < kBatch; ++i) launch();
    };
    const auto counted = [&](int launches, const auto& work) {
      return medianSeconds([&] {
               work();
               expected += launches;
             }) /
             launches;
    };
    const Graph graph = queue_.capture(launchBatch);
    printTime("Launch, on the host", counted(kBatch, launchBatch));
    printTime("Launch and wait", counted(1, finished(launch)));
    printTime("A kernel in a chain of launches", counted(kBatch, finished(launchBatch)));
    printTime("A kernel in a graph", counted(kBatch, finished([&] { queue_.submit(graph); })));
    if (queue_.download(counter)[0] != expected) throw std::runtime_error("a launch was lost; run pka check");
  }

  void allocation() {
    const auto cycle = [&] {
      for (int i = 0; i < kBatch; ++i) (void)queue_.allocate(kMiB);
    };
    printTime("Create and destroy 1 MiB on a queue", medianSeconds(cycle) / kBatch);
  }

  void bandwidths(std::size_t bytes) {
    const std::size_t count = bytes / sizeof(float);
    const Array<float> a(device_, count);
    const Array<float> b(device_, count);
    const Array<float> c(device_, count);
    const Array<float> pinned(device_, count, Memory::Pinned);
    std::vector<float> pageable(count);
    for (std::size_t i = 0; i < count; ++i) pageable[i] = static_cast<float>(i % 1021 + 1);
    const Kernel triad = kernels_["triad"];
    const LaunchConfig shape = triad.suggestLaunch(count);

    // Each step reads what the one before wrote, so checking the last result checks them all.
    printRate("Write from ordinary memory", bytes, [&] { queue_.write(a, pageable); });
    printRate("Copy to pinned memory", bytes, [&] { queue_.copy(pinned, a); });
    printRate("Copy from pinned memory", bytes, [&] { queue_.copy(c, pinned); });
    printRate("Copy on the device, read and written", 2 * bytes, [&] { queue_.copy(b, c); });
    printRate("Fill", bytes, [&] { queue_.fill(c, 0.5F); });
    printRate("Triad kernel, read and written", 3 * bytes, [&] { queue_.launch(triad, shape, a, b, c, 4.0F, count); });
    printRate("Read into ordinary memory", bytes, [&] { queue_.read(pageable, a); });
    for (std::size_t i = 0; i < count; ++i) {
      if (pageable[i] != static_cast<float>(i % 1021 + 3)) throw std::runtime_error("a result is wrong; run pka check");
    }
  }

 private:
  using Work = std::function<void()>;

  [[nodiscard]] Work finished(Work work) const {
    return [this, work = std::move(work)] {
      work();
      queue_.synchronize();
    };
  }

  // The queue is drained, untimed, after each run. The first run only warms up.
  [[nodiscard]] double medianSeconds(const Work& work) const {
    using Clock = std::chrono::steady_clock;
    finished(work)();
    std::vector<double> seconds;
    const Clock::time_point end = Clock::now() + std::chrono::milliseconds(100);
    while (seconds.size() < 5 || Clock::now() < end) {
      const Clock::time_point start = Clock::now();
      work();
      seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
      queue_.synchronize();
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  static void print(const char* what, double value, const char* unit) {
    std::cout << "  " << std::left << std::setw(38) << what << std::right << std::setw(10) << std::fixed
              << std::setprecision(2) << value << unit << '\n'
              << std::flush;
  }
  static void printTime(const char* what, double seconds) { print(what, seconds * 1e6, " us"); }
  void printRate(const char* what, std::size_t bytes, Work work) const {
    print(what, static_cast<double>(bytes) / medianSeconds(finished(std::move(work))) / 1e9, " GB/s");
  }

  Device device_;
  Queue queue_;
  Module kernels_;
};

struct BenchSettings {
  std::string selector;
  std::string size = "256";

  [[nodiscard]] int run() const {
    constexpr std::uint64_t kMost = 1 << 20;
    const std::uint64_t mebibytes = at("--size", [&] { return parseCount(size); });
    if (mebibytes == 0 || mebibytes > kMost) throw UsageError(concat("--size must lie between 1 and ", kMost, " MiB"));
    const Device device = Device::select(selector);
    Bench bench(device);
    std::cout << title(device) << ": medians, with buffers of " << mebibytes << " MiB\n";
    bench.launches();
    bench.allocation();
    bench.bandwidths(mebibytes * kMiB);
    return 0;
  }
};

const Registration kBenchCommand([]() -> Command {
  const auto state = std::make_shared<BenchSettings>();
  return {"bench",
          "Measure a device's launch cost and bandwidths",
          {{"SELECTOR", "the device, such as cuda:1 (default: PKA_DEVICE, or else the best)", &state->selector},
           {"--size", "MiB in each buffer (default: 256)", &state->size}},
          [state] { return state->run(); }};
});

}  // namespace
}  // namespace pka::cli

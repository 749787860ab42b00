// Everyday kernels on the host device: against OpenMP loops, against the OpenCL runtimes for CPUs, and with checks.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <thread>

#include "cpu/groups.h"
#include "cpu/peer.h"
#include "harness/report.h"
#include "support/environment.h"
#include "support/files.h"

namespace pka::benchmark {
namespace {

using Pass = std::function<void()>;

// Every runtime's threads spin for a while after their work. The pause lets the others fall asleep, and the first pass
// wakes these.
Side settled(Pass pass, int count = 2) {
  return [pass = std::move(pass), count] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    pass();
    return timeEach(count, pass);
  };
}

class Bench {
 public:
  Bench() {
    for (Array<float>& array : arrays_) array = Array<float>(device_, kArrayLength, Memory::Pinned);
    // Each core touches its share first, so that the pages lie on its NUMA node.
    if (!environment::isChecking()) prepare("triad", {kArrayLength / 256, 256}, kArrayLength)();
    openMpTriad({arrays_[1].host().data(), arrays_[0].host().data(), arrays_[0].host().data(), kArrayLength});
    openMpTriad({arrays_[2].host().data(), arrays_[0].host().data(), arrays_[0].host().data(), kArrayLength});
  }

  [[nodiscard]] Operands operands(int n) const {
    return {arrays_[0].host().data(), arrays_[1].host().data(), arrays_[2].host().data(), n};
  }

  [[nodiscard]] Pass prepare(const char* name, const LaunchConfig& shape, int n) const {
    return [this, kernel = module_[name], shape, n] {
      queue_.launch(kernel, shape, arrays_[0], arrays_[1], arrays_[2], n);
      queue_.synchronize();
    };
  }

  void fillInputs(bool withHalves) {
    if (std::exchange(hasHalves_, withHalves) == withHalves) return;
    std::mt19937 random(1);
    const auto next = [&] {
      const auto bits = static_cast<std::uint32_t>(random());
      return withHalves ? std::bit_cast<float>((bits & 0x0fff0fff) | 0x30003000)
                        : static_cast<float>(bits >> 8) * 0x1p-24F;
    };
    for (const int input : {1, 2}) std::ranges::generate(arrays_.at(input).host(), next);
  }

  // Checks some thousands of results, spread evenly, and the last.
  [[nodiscard]] bool computes(const Workload& workload, const Pass& pass) const {
    std::ranges::fill(arrays_[0].host(), 0);
    pass();
    for (int i = workload.outputs - 1; i >= 0; i -= workload.outputs / 4099 | 1) {
      if (!workload.isRight(operands(workload.n), i)) return false;
    }
    return true;
  }

  // A checked pass on the host device.
  Pass prepare(const Workload& workload) {
    fillInputs(workload.takesHalves);
    Pass pass = prepare(workload.kernel, workload.shape, workload.n);
    expect(computes(workload, pass), workload.kernel);
    return pass;
  }

  [[nodiscard]] int cores() const { return static_cast<int>(device_.attribute(PKA_DEVICE_COMPUTE_UNITS)); }

 private:
  Device device_ = Device::select("host");
  Queue queue_{device_};
  Module module_{device_, test::besideExecutable("kernels/everyday.pka")};
  std::array<Array<float>, 3> arrays_;
  std::optional<bool> hasHalves_;
};

// How many times faster all cores do a number of blocks than one core would.
void compareGains(Bench& bench) {
  constexpr int kThreads = 256;
  constexpr int kSteps = 20000;
  const int blocks = 16 * bench.cores();
  bench.fillInputs(false);
  const Operands operands = bench.operands(kSteps);
  const auto gainOf = [&](const Pass& one, const Pass& all) {
    std::fill_n(operands.out, blocks * kThreads, 0);
    all();
    expect(std::abs(operands.out[blocks * kThreads - 1] - 2) < 1e-5, "recurrence");
    return blocks / compare(settled(one), settled(all), 1).ratio;
  };
  const double ours = gainOf(bench.prepare("recurrence", {1, kThreads}, kSteps),
                             bench.prepare("recurrence", {blocks, kThreads}, kSteps));
  const double openMp =
      gainOf([&] { openMpRecurrence(operands, 1, kThreads); }, [&] { openMpRecurrence(operands, blocks, kThreads); });
  reportAmount("Gain from all cores, for a kernel that only computes", ours, "times", 0);
  reportAmount("What that falls short of OpenMP's gain", 100 * (1 - ours / openMp), "%", 10);
}

// A peer that computes a wrong result is no baseline.
std::pair<std::string, Side> fastestPeer(const Bench& bench, const Workload& workload, std::span<const Peer> peers) {
  std::pair<std::string, Side> best;
  for (const Peer& peer : peers) {
    const Pass pass = peer.prepare(workload.kernel, workload.shape, bench.operands(workload.n));
    if (!bench.computes(workload, pass)) {
      std::printf("%s: %s gives a wrong result\n", workload.title, peer.name().c_str());
    } else if (!best.second || compare(best.second, settled(pass), 0.3).ratio < 1) {
      best = {peer.name(), settled(pass)};
    }
  }
  expect(best.second != nullptr, "no peer computes it");
  return best;
}

void addToMean(Comparison& mean, const Comparison& result, std::size_t count) {
  const double weight = 1.0 / static_cast<double>(count);
  mean.baselineSeconds *= std::pow(result.baselineSeconds, weight);
  mean.subjectSeconds *= std::pow(result.subjectSeconds, weight);
  mean.ratio *= std::pow(result.ratio, weight);
  mean.uncertainty = std::hypot(mean.uncertainty, result.uncertainty * weight);
}

// PKA_CHECK holds for a whole process, so each setting gets one, which times a workload whenever it is asked to. Start
// it before this process uses pka.
class CheckedProcess {
 public:
  explicit CheckedProcess(const char* checks) {
    std::array<int, 2> ends{};
    expect(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0, "making a socket");
    process_ = fork();
    socket_ = ends[process_ == 0 ? 1 : 0];
    close(ends[process_ == 0 ? 0 : 1]);
    if (process_ != 0) return;
    setenv("PKA_CHECK", checks, 1);
    attempt(std::string("PKA_CHECK=") + checks, [this] { serve(); });
    std::fflush(stdout);
    std::_Exit(0);
  }
  CheckedProcess(const CheckedProcess&) = delete;
  CheckedProcess& operator=(const CheckedProcess&) = delete;
  ~CheckedProcess() {
    shutdown(socket_, SHUT_RDWR);
    waitpid(process_, nullptr, 0);
    close(socket_);
  }

  [[nodiscard]] Side side(std::size_t workload) const {
    return [this, workload] {
      double seconds = 0;
      send(socket_, &workload, sizeof workload, MSG_NOSIGNAL);
      expect(recv(socket_, &seconds, sizeof seconds, 0) == sizeof seconds, "a checked launch");
      return seconds;
    };
  }

 private:
  void serve() const {
    Bench bench;
    Pass pass;
    for (std::size_t wanted = 0, prepared = SIZE_MAX; recv(socket_, &wanted, sizeof wanted, 0) == sizeof wanted;) {
      if (std::exchange(prepared, wanted) != wanted) pass = bench.prepare(workloads().at(wanted));
      const double seconds = settled(pass, 1)();
      send(socket_, &seconds, sizeof seconds, MSG_NOSIGNAL);
    }
  }

  pid_t process_;
  int socket_;
};

}  // namespace

void measureChecks() {
  const CheckedProcess unchecked("0");
  const std::vector<Workload> all = workloads();
  for (const auto& [checks, limit] : {std::pair{"memory", 10}, {"1", 50}}) {
    const CheckedProcess checked(checks);
    const std::string setting = std::string(", PKA_CHECK=") + checks;
    Comparison mean{1, 1, 1, 0, 0};
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Comparison result = compare(unchecked.side(i), checked.side(i), 0.3);
      report(all[i].title + setting, "no checks", result, kTimeOnly);
      addToMean(mean, result, all.size());
    }
    report("Geometric mean" + setting, "no checks", mean, timeAtMost(limit));
  }
}

void measureHost() {
  Bench bench;
  for (const Workload& workload : workloads()) {
    if (workload.openMp == nullptr) continue;
    const Pass ours = bench.prepare(workload);
    const Pass openMp = [&] { workload.openMp(bench.operands(workload.n)); };
    expect(bench.computes(workload, openMp), "the OpenMP loop");
    report(std::string(workload.title) + " on the host device", "an OpenMP loop",
           compare(settled(openMp), settled(ours), 1.5), timeAtMost(1.05));
  }
  compareGains(bench);
}

void measurePeers() {
  Bench bench;
  const std::array peers{Peer("PoCL", "Portable"), Peer("Intel's runtime", "Intel")};
  const std::vector<Workload> all = workloads();
  Comparison mean{1, 1, 1, 0, 0};
  for (const Workload& workload : all) {
    const Pass ours = bench.prepare(workload);
    const auto [name, theirs] = fastestPeer(bench, workload, peers);
    const Comparison result = compare(theirs, settled(ours), 1);
    report(workload.title, name, result, timeAtMost(1.3));
    addToMean(mean, result, all.size());
  }
  report("Geometric mean", "the faster of the two", mean, timeAtMost(0.8));

  constexpr int kLaunches = 200;
  const LaunchConfig oneBlock{1, 32};
  report("Launch of one empty block, waited for", peers[0].name(),
         compare(settled(peers[0].prepare("empty", oneBlock, bench.operands(0)), kLaunches),
                 settled(bench.prepare("empty", oneBlock, 0), kLaunches), 1),
         timeAtMost(0.5));
}

}  // namespace pka::benchmark

// Writes from, and reads into, pageable memory.
#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "cuda/saxpy.h"
#include "harness/process.h"

namespace pka::benchmark {
namespace {

constexpr Target kNoSlower = timeAtMost(1.05);

// Small sizes take several calls to a turn, so that the clock's own cost does not count.
int callsPerTurn(std::size_t bytes) { return static_cast<int>(std::clamp<std::size_t>(256 * kKiB / bytes, 1, 8)); }
double secondsFor(std::size_t bytes) { return bytes >= 64 * kMiB ? 0.2 : 0.08; }
double shownBytes(std::size_t bytes) { return bytes >= kMiB ? static_cast<double>(bytes) : 0; }

// pkaBufferWrite and pkaBufferRead, or a blocking pkaMemoryCopyBox between two pointers.
enum class Calls { OnBuffer, OnPointers };

class Transfers {
 public:
  explicit Transfers(std::size_t capacity, Calls calls = Calls::OnBuffer)
      : calls_(calls),
        buffer_(gpu_.device, capacity),
        source_(capacity / sizeof(std::uint64_t)),
        received_(source_.size()) {
    for (std::size_t i = 0; i < source_.size(); ++i) source_[i] = (i + 1) * 0x9E3779B97F4A7C15ULL;
  }

  // Both calls may return before the device has the data, so each is timed with a wait for it.
  void write(std::size_t bytes, const std::string& note, Target target) {
    const std::string work = "Write " + sizeName(bytes) + note;
    attempt(work, [&] {
      const Comparison result = compare(rawWrite(source_.data(), bytes), pkaWrite(bytes), secondsFor(bytes));
      verifyWrite(bytes);
      report(work, "cuMemcpyHtoD and wait", result, target, shownBytes(bytes));
    });
  }

  // How long the caller is held up, with the wait left out.
  void writeCallAlone(std::size_t bytes) {
    const auto driver = [&] {
      const double seconds = timeOnce([&] { CU(cuMemcpyHtoD(address_, source_.data(), bytes)); });
      CU(cuStreamSynchronize(nullptr));
      return seconds;
    };
    const auto ours = [&] {
      const double seconds = timeOnce([&] { writeThroughPka(bytes); });
      gpu_.queue.synchronize();
      return seconds;
    };
    const std::string work = "Write " + sizeName(bytes) + ", the call alone";
    attempt(work, [&] { report(work, "cuMemcpyHtoD", compare(driver, ours, secondsFor(bytes)), kNoSlower); });
  }

  void read(std::size_t bytes, const std::string& note, Target target) {
    const std::string work = "Read " + sizeName(bytes) + note;
    attempt(work, [&] {
      const Comparison result = compare(rawRead(received_.data(), bytes), pkaRead(bytes), secondsFor(bytes));
      verifyRead(bytes);
      report(work, "cuMemcpyDtoH", result, target, shownBytes(bytes));
    });
  }

  void againstPinned(std::size_t bytes) {
    const Buffer pinned(gpu_.device, bytes, Memory::Pinned);
    void* host = pinned.hostBytes().data();
    const std::string size = sizeName(bytes);
    report("Read " + size + ", against pinned memory", "cuMemcpyDtoH to pinned memory",
           compare(rawRead(host, bytes), pkaRead(bytes), 0.3), speedAtLeast(0.85), shownBytes(bytes));
    report("Write " + size + ", against pinned memory", "cuMemcpyHtoD from pinned memory",
           compare(rawWrite(host, bytes), pkaWrite(bytes), 0.3), speedAtLeast(0.85), shownBytes(bytes));
  }

  // Call it before any other large transfer. Pinned memory is resident, so the growth bounds it from above.
  void stagingFootprint(std::size_t bytes) {
    rawWrite(source_.data(), bytes)();
    rawRead(received_.data(), bytes)();
    const double residentBefore = residentMebibytes();
    const double threadsBefore = processStatus("Threads");
    pkaWrite(bytes)();
    pkaRead(bytes)();
    reportAmount("Resident memory that staging adds, pinned included", residentMebibytes() - residentBefore, "MiB", 64);
    reportAmount("Threads that staging adds", processStatus("Threads") - threadsBefore, "threads", 0);

    constexpr std::chrono::duration<double> kIdle(0.1);
    std::this_thread::sleep_for(kIdle / 10);
    const double cpuBefore = cpuSeconds();
    std::this_thread::sleep_for(kIdle);
    reportAmount("CPU use of the process once idle", (cpuSeconds() - cpuBefore) / kIdle.count() * 100, "% of a core",
                 2);
  }

 private:
  void copyAndWait(const void* dst, const void* src, std::size_t bytes) const {
    const pkaCopyDesc_t copy{sizeof copy, PKA_TRANSFER_BLOCKING, {nullptr, dst}, {nullptr, src}, {bytes, 1, 1}};
    check(pkaMemoryCopyBox(&copy, gpu_.queue.handle()));
  }
  void writeThroughPka(std::size_t bytes) const {
    check(pkaBufferWrite(buffer_.handle(), 0, source_.data(), bytes, gpu_.queue.handle()));
  }

  Side rawWrite(const void* host, std::size_t bytes) {
    return [=, this] {
      return timeEach(callsPerTurn(bytes), [&] {
        CU(cuMemcpyHtoD(address_, host, bytes));
        CU(cuStreamSynchronize(nullptr));
      });
    };
  }
  Side pkaWrite(std::size_t bytes) {
    return [=, this] {
      return timeEach(callsPerTurn(bytes), [&] {
        if (calls_ == Calls::OnPointers) return copyAndWait(pointer_, source_.data(), bytes);
        writeThroughPka(bytes);
        gpu_.queue.synchronize();
      });
    };
  }
  Side rawRead(void* host, std::size_t bytes) {
    return [=, this] { return timeEach(callsPerTurn(bytes), [&] { CU(cuMemcpyDtoH(host, address_, bytes)); }); };
  }
  Side pkaRead(std::size_t bytes) {
    return [=, this] {
      return timeEach(callsPerTurn(bytes), [&] {
        if (calls_ == Calls::OnPointers) return copyAndWait(received_.data(), pointer_, bytes);
        check(pkaBufferRead(received_.data(), buffer_.handle(), 0, bytes, gpu_.queue.handle()));
      });
    };
  }

  // What the driver wrote is the reference for what pka writes over noise.
  void verifyWrite(std::size_t bytes) {
    rawWrite(source_.data(), bytes)();
    const std::uint64_t expected = gpu_.checksum(buffer_.pointer(), bytes);
    gpu_.writeNoise(buffer_.pointer(), bytes, 7);
    pkaWrite(bytes)();
    expect(gpu_.checksum(buffer_.pointer(), bytes) == expected, "the device does not hold what was written");
  }

  void verifyRead(std::size_t bytes) {
    rawWrite(source_.data(), bytes)();
    std::memset(received_.data(), 0xFF, bytes);
    pkaRead(bytes)();
    expect(std::memcmp(received_.data(), source_.data(), bytes) == 0, "the host does not hold what was read");
  }

  Calls calls_;
  Gpu gpu_;
  Buffer buffer_;
  void* pointer_ = buffer_.pointer();
  CUdeviceptr address_ = raw::address(buffer_.pointer());
  std::vector<std::uint64_t> source_;
  std::vector<std::uint64_t> received_;
};

// A solver's step: a kernel, and then a look at one number that it has changed.
void measureReadAfterLaunch() {
  const Gpu gpu;
  const std::string image = kernelFile("portable.fatbin");
  const raw::Module rawModule = raw::loadModule(image);
  const Module module = Module::fromData(gpu.device, image);
  RawSaxpy driver(gpu, rawModule);
  PkaSaxpy ours(gpu, module);
  const auto steps = [](auto& saxpy, auto read) -> Side {
    return [&saxpy, read] {
      return timeEach(100, [&] {
        saxpy.launch();
        float value = 0;
        read(&value);
        if (value != static_cast<float>(saxpy.launches)) expect(false, "the number is not the kernel's");
      });
    };
  };
  const Side baseline = steps(driver, [&, address = raw::address(driver.y.pointer())](float* value) {
    CU(cuMemcpyDtoHAsync(value, address, sizeof *value, driver.stream.get()));
    driver.finish();
  });
  const Side subject = steps(
      ours, [&](float* value) { check(pkaBufferRead(value, ours.y.handle(), 0, sizeof *value, ours.queue.handle())); });
  report("Launch, then read 4 B", "cuLaunchKernel, cuMemcpyDtoH", compare(baseline, subject, 0.2), kNoSlower);
}

}  // namespace

void measureTransfers() {
  Transfers transfers(kGiB);
  attempt("Staging", [&] { transfers.stagingFootprint(kGiB); });
  // The driver changes its method after 24 KiB of pinned memory, and after 32 KiB of pageable memory.
  std::vector<std::size_t> sizes{8, 256, 4 * kKiB, 16 * kKiB, 24 * kKiB, 28 * kKiB};
  for (std::size_t bytes = 64 * kKiB; bytes <= 16 * kMiB; bytes *= 2) sizes.push_back(bytes);
  sizes.insert(sizes.end(), {64 * kMiB, 256 * kMiB});

  for (const std::size_t bytes : sizes) transfers.write(bytes, "", kNoSlower);
  transfers.write(kGiB, "", speedAtLeast(4.5));
  for (const std::size_t bytes : {std::size_t{8}, 4 * kKiB, 64 * kKiB, kMiB}) transfers.writeCallAlone(bytes);
  for (const std::size_t bytes : sizes) transfers.read(bytes, "", kNoSlower);
  transfers.read(kGiB, "", speedAtLeast(2.5));
  attempt("Pinned memory", [&] { transfers.againstPinned(kGiB); });
}

void measurePointerTransfers() {
  attempt("Small reads", measureReadAfterLaunch);
  Transfers transfers(kGiB, Calls::OnPointers);
  const std::string note = " by pointer";
  const std::array sizes{std::size_t{8}, 4 * kKiB, 24 * kKiB, 128 * kKiB, 512 * kKiB, kMiB, 4 * kMiB, 64 * kMiB};
  for (const std::size_t bytes : sizes) transfers.write(bytes, note, kNoSlower);
  transfers.write(kGiB, note, speedAtLeast(4.5));
  for (const std::size_t bytes : sizes) transfers.read(bytes, note, kNoSlower);
  transfers.read(kGiB, note, speedAtLeast(3));
}

// As an MPI rank is bound.
void measureBoundTransfers() {
  bindToOneCpu();
  constexpr std::size_t kLargest = 256 * kMiB;
  Transfers transfers(kLargest);
  for (const std::size_t bytes : {kMiB, 8 * kMiB, 32 * kMiB, kLargest}) {
    transfers.write(bytes, ", bound to one core", bytes == kLargest ? speedAtLeast(1.7) : kNoSlower);
    transfers.read(bytes, ", bound to one core", kNoSlower);
  }
}

}  // namespace pka::benchmark

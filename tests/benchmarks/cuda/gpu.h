// The first CUDA device, opened both through the raw driver and through pka.
#pragma once

#include <pka/pka.hpp>

#include "harness/report.h"
#include "interop/cuda_driver.h"

namespace pka::benchmark {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

// The bytes of a file in the kernels folder beside the program.
std::string kernelFile(const std::string& name);

// Leaves the primary context current on this thread, as in any CUDA program.
class Gpu {
 public:
  Gpu();

  [[nodiscard]] CUstream stream() const { return stream_.get(); }
  void finishStream() const { CU(cuStreamSynchronize(stream())); }

  // These run kernels/instruments.cu on the raw stream, and wait. Sizes are multiples of 8.
  void writeNoise(void* memory, std::size_t bytes, std::size_t seed) const;
  void writeSamples(double* values, std::size_t count, std::size_t seed) const;
  [[nodiscard]] std::uint64_t checksum(const void* memory, std::size_t bytes) const;

  const CUcontext context = raw::enterPrimaryContext();
  const Device device = Device::select("cuda");
  const raw::Module instruments = raw::loadModule(kernelFile("instruments.fatbin"));
  Queue queue{device};

 private:
  raw::Stream stream_ = raw::makeStream();
};

// The groups of the CUDA program.
void measureLaunches();
void measureGraphs();
void measureThreads();
void measureBatching();
void measureTransfers();
void measurePointerTransfers();
void measureBoundTransfers();
void measureBoxes();
void measureAllocation();
void measureKernels();
void measureCompiler();
void measureStartup();
void measureSolver();
void measureRuntimeApi();

}  // namespace pka::benchmark

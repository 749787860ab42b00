// Another runtime for CPUs, which runs kernels/everyday.cl on the same memory as pka does.
#pragma once

#include "cpu/opencl.h"
#include "cpu/workloads.h"

namespace pka::benchmark {

class Peer {
 public:
  // Takes the first platform with a CPU whose name holds `platformWord`.
  Peer(std::string name, const std::string& platformWord);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The function launches the kernel, and waits for it.
  [[nodiscard]] std::function<void()> prepare(const char* kernel, const LaunchConfig& shape,
                                              const Operands& operands) const;

 private:
  std::string name_;
  cl_device_id device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Owned<cl_program> program_{nullptr, clReleaseProgram};
};

}  // namespace pka::benchmark

// The launches of kernels/everyday.cu, what each must compute, and the same work as OpenMP loops.
#pragma once

#include <functional>
#include <pka/pka.hpp>
#include <vector>

namespace pka::benchmark {

// Every kernel takes these, in this order. The inputs are random numbers in [0, 1), or pairs of halves.
struct Operands {
  float* out;
  const float* a;
  const float* b;
  int n;
};

inline constexpr int kArrayLength = 1 << 24;

struct Workload {
  const char* title;
  const char* kernel;
  LaunchConfig shape;
  int n;
  int outputs;
  // Whether one element of `out` is right.
  std::function<bool(const Operands&, int index)> isRight;
  void (*openMp)(const Operands&) = nullptr;
  bool takesHalves = false;
};

std::vector<Workload> workloads();

// These are compiled for this very CPU.
void openMpTriad(const Operands& operands);
void openMpStencil2d(const Operands& operands);
void openMpStencil3d(const Operands& operands);
void openMpRecurrence(const Operands& operands, int blocks, int threads);

}  // namespace pka::benchmark

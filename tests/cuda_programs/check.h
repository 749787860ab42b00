// What the CUDA programs here check with. They are ordinary programs, so that nvcc can build them as the reference.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

inline std::atomic<int> failures{0};

inline void checkTrue(bool holds, const char* text, int line) {
  if (holds) return;
  std::printf("line %d: %s is false\n", line, text);
  ++failures;
}

inline void checkCode(cudaError_t actual, cudaError_t expected, const char* text, int line) {
  cudaGetLastError();
  if (actual == expected) return;
  std::printf("line %d: %s gave %s, not %s\n", line, text, cudaGetErrorName(actual), cudaGetErrorName(expected));
  ++failures;
}

#define CHECK(...) checkTrue((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define CHECK_GIVES(expected, ...) checkCode((__VA_ARGS__), expected, #__VA_ARGS__, __LINE__)
#define CHECK_OK(...) checkCode((__VA_ARGS__), cudaSuccess, #__VA_ARGS__, __LINE__)

inline int verdict() { return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE; }

inline int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  CHECK_OK(cudaGetDevice(&device));
  CHECK_OK(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

// An array in device memory, which starts as zeros.
template <typename T>
struct OnDevice {
  explicit OnDevice(size_t length = 1) : count(length) {
    CHECK_OK(cudaMalloc(&data, count * sizeof(T)));
    CHECK_OK(cudaMemset(data, 0, count * sizeof(T)));
    CHECK_OK(cudaDeviceSynchronize());
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { CHECK_OK(cudaFree(data)); }

  operator T*() const { return data; }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count);
    CHECK_OK(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

  size_t count;
  T* data = nullptr;
};

// Makes a stream's later work start late enough that work which fails to wait for it would come first.
inline void stall(cudaStream_t stream, std::atomic<bool>* hasEnded = nullptr) {
  const auto sleep = [](void* flag) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (flag != nullptr) *static_cast<std::atomic<bool>*>(flag) = true;
  };
  CHECK_OK(cudaLaunchHostFunc(stream, sleep, hasEnded));
}

// Stops a stream until `open` is called. The stream must have finished before the gate is destroyed.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    const auto wait = [](void* gate) {
      while (!static_cast<Gate*>(gate)->isOpen_) std::this_thread::sleep_for(std::chrono::microseconds(200));
    };
    CHECK_OK(cudaLaunchHostFunc(stream, wait, this));
  }
  void open() { isOpen_ = true; }

 private:
  std::atomic<bool> isOpen_{false};
};

// cuRAND's generators for device code are all in the toolkit's headers, so they work on every device.
#include <curand_kernel.h>

#include <cmath>

#include "check.h"

constexpr int kThreads = 64;
constexpr int kDraws = 64;

__global__ void drawPhilox(uint4* words) {
  curandStatePhilox4_32_10_t state;
  curand_init(0, 0, 0, &state);
  *words = curand4(&state);
}

__global__ void drawNormal(float* values) {
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  for (int i = 0; i < kDraws; ++i) values[i * blockDim.x + threadIdx.x] = curand_normal(&state);
}

int main() {
  // The published result of Philox 4x32-10 for a counter and a key of zeros.
  const OnDevice<uint4> words;
  drawPhilox<<<1, 1>>>(words);
  const uint4 first = words.read()[0];
  CHECK(first.x == 0x6627e8d5 && first.y == 0xe169c58d && first.z == 0xbc57ac4c && first.w == 0x9b00dbd8);

  const OnDevice<float> values(kThreads * kDraws);
  drawNormal<<<1, kThreads>>>(values);
  double sum = 0, squares = 0;
  for (const float value : values.read()) sum += value, squares += value * value;
  CHECK(std::abs(sum / values.count) < 0.06);
  CHECK(std::abs(squares / values.count - 1) < 0.1);
  return verdict();
}

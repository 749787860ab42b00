#include "cli/devices/self_tests.h"

#include <algorithm>
#include <numeric>

#include "support/text.h"

namespace pka::cli {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint32_t kBlock = 64;  // as in built_in.cu
constexpr std::uint32_t kPoison = 0xDEADBEEF;

Words scrambled(std::size_t count) {
  Words words(count);
  for (std::size_t i = 0; i < count; ++i) words[i] = static_cast<std::uint32_t>((i + 1) * 2654435761U);
  return words;
}

template <typename T>
void expectEqual(const std::vector<T>& actual, const std::vector<T>& expected) {
  const auto [wrong, right] = std::ranges::mismatch(actual, expected);
  if (wrong == actual.end()) return;
  throw std::runtime_error(concat("element ", wrong - actual.begin(), " of ", actual.size(), " is ",
                                  std::to_string(*wrong), ", not ", std::to_string(*right)));
}

void writeAndRead(TestBench& bench) {
  // The last size is large enough to be staged in chunks.
  for (const std::size_t count : {1, 1000, 6'000'001}) {
    const Words words = scrambled(count);
    expectEqual(bench.queue.download(bench.queue.upload(words)), words);
  }
}

void copyAndFill(TestBench& bench) {
  Words expected = scrambled(1000);
  const Array<std::uint32_t> source = bench.queue.upload(expected);
  const Array<std::uint32_t> target(bench.device, expected.size());
  const std::array<std::uint32_t, 3> pattern{1, 2, 3};
  bench.queue.copy(target, source);
  bench.queue.fill(target, 4, 100 * sizeof pattern, pattern);
  bench.queue.fill(target.slice(900, 50), kPoison);
  for (std::size_t i = 0; i < 300; ++i) expected[1 + i] = pattern[i % 3];
  std::fill_n(expected.begin() + 900, 50, kPoison);
  expectEqual(bench.queue.download(target), expected);
}

void boxes(TestBench& bench) {
  constexpr Extent kBox{5, 7, 3};
  constexpr Layout kPlace{3, 11, 101};
  std::vector<std::uint8_t> cube(400);
  std::iota(cube.begin(), cube.end(), 1);
  const Array<std::uint8_t> onDevice = bench.queue.upload(cube);
  const Array<std::uint8_t> packed(bench.device, kBox.widthBytes * kBox.rows * kBox.slices);
  bench.queue.copyBox(packed, {onDevice, kPlace}, kBox);
  bench.queue.fillBox({onDevice, kPlace}, kBox, std::uint8_t{0});

  std::vector<std::uint8_t> box(packed.size());
  for (std::size_t i = 0; i < box.size(); ++i) {
    const std::size_t row = i / kBox.widthBytes;
    const std::size_t start = kPlace.offset + row / kBox.rows * kPlace.slicePitch + row % kBox.rows * kPlace.rowPitch;
    box[i] = std::exchange(cube[start + i % kBox.widthBytes], 0);
  }
  expectEqual(bench.queue.download(packed), box);
  expectEqual(bench.queue.download(onDevice), cube);
}

void pinnedMemory(TestBench& bench) {
  const Words words = scrambled(5000);
  const Array<std::uint32_t> pinned(bench.device, words.size(), Memory::Pinned);
  bench.queue.copy(pinned, bench.queue.upload(words));
  bench.queue.synchronize();
  expectEqual(Words(pinned.host().begin(), pinned.host().end()), words);
}

void triad(TestBench& bench) {
  std::vector<float> values(100'003);
  std::iota(values.begin(), values.end(), 1.0F);
  const Array<float> input = bench.queue.upload(values);
  const Array<float> output = bench.queue.allocate<float>(values.size());
  const pka::Kernel kernel = bench.kernels["triad"];
  bench.queue.launch(kernel, kernel.suggestLaunch(values.size()), output, input, input, 2.0F, values.size());
  for (float& value : values) value *= 3;
  expectEqual(bench.queue.download(output), values);
}

void coordinates(TestBench& bench) {
  constexpr std::uint32_t kX = 3 * 8, kY = 5 * 4, kZ = 7 * 2;
  Words expected(std::size_t{kX} * kY * kZ, kPoison);
  const Array<std::uint32_t> out = bench.queue.upload(expected);
  bench.queue.launch(bench.kernels["coordinates"], {{3, 5, 7}, {8, 4, 2}}, out);
  for (std::uint32_t i = 0; i < expected.size(); ++i) expected[i] = i % kX | i / kX % kY << 8 | i / kX / kY << 16;
  expectEqual(bench.queue.download(out), expected);
}

void arguments(TestBench& bench) {
  struct Mixed {
    std::int16_t small;
    std::int64_t large;
    const std::int32_t* indirect;
  };
  constexpr std::int64_t kWide = 0x123456789ABC;
  const Array<std::int32_t> inner = bench.queue.upload(std::array{7, 8});
  const Array<std::int64_t> out = bench.queue.upload(std::vector<std::int64_t>(6));
  bench.queue.launch(bench.kernels["arguments"], {1, 1}, out, std::int8_t{-5}, Mixed{-300, -kWide, inner.pointer() + 1},
                     9.0F, kWide);
  expectEqual(bench.queue.download(out), {-5, -300, -kWide, 8, 9, kWide});
}

void sharedMemory(TestBench& bench) {
  constexpr std::uint32_t kBlocks = 9;
  Words words = scrambled(std::size_t{kBlocks} * kBlock);
  const Array<std::uint32_t> values = bench.queue.upload(words);
  bench.queue.launch(bench.kernels["reverseAndRotate"], {kBlocks, kBlock, kBlock * sizeof(std::uint32_t)}, values);
  for (auto block = words.begin(); block != words.end(); block += kBlock) {
    std::reverse(block, block + kBlock);
    std::rotate(block, block + 1, block + kBlock);
  }
  expectEqual(bench.queue.download(values), words);
}

void atomics(TestBench& bench) {
  constexpr std::uint32_t kBlocks = 200, kBins = 13;
  const Words words = scrambled(std::size_t{kBlocks} * kBlock);
  Words expected(kBins);
  const Array<std::uint32_t> bins = bench.queue.upload(expected);
  bench.queue.launch(bench.kernels["histogram"], {kBlocks, kBlock}, bins, kBins, bench.queue.upload(words));
  for (const std::uint32_t word : words) ++expected[word % kBins];
  expectEqual(bench.queue.download(bins), expected);
}

void managedMemory(TestBench& bench) {
  const Array<std::uint32_t> counter(bench.device, 1, Memory::Managed);
  counter.host()[0] = 40;
  bench.queue.launch(bench.kernels["increment"], {1, 1}, counter, 2U);
  bench.queue.synchronize();
  expectEqual(Words{counter.host()[0]}, {42});
}

// Two queues take turns on one counter, and a lost turn shows in its sum.
void events(TestBench& bench) {
  const Queue other(bench.device);
  const Array<std::uint32_t> counter = bench.queue.upload(Words{0});
  const Launch increment(bench.kernels["increment"], {1, 1}, counter, 1U);
  const Event start = bench.queue.record();
  const Event turn(bench.device);
  for (int i = 0; i < 50; ++i) {
    for (const Queue* queue : {&std::as_const(bench.queue), &other}) {
      queue->wait(turn);
      queue->submit(increment);
      queue->record(turn);
    }
  }
  if (const double elapsed = turn.millisecondsSince(start); elapsed <= 0) {
    throw std::runtime_error("100 launches took " + std::to_string(elapsed) + " ms");
  }
  expectEqual(bench.queue.download(counter), {100});
}

// The function sees the copy before it, and the copy after it sees the function's write.
void hostFunctions(TestBench& bench) {
  const Array<std::uint32_t> onDevice = bench.queue.upload(Words{21});
  const Array<std::uint32_t> pinned(bench.device, 1, Memory::Pinned);
  pinned.host()[0] = kPoison;
  bench.queue.copy(pinned, onDevice);
  bench.queue.call([value = pinned.host().data()] { *value *= 2; });
  bench.queue.copy(onDevice, pinned);
  expectEqual(bench.queue.download(onDevice), {42});
}

void graphs(TestBench& bench) {
  const Array<std::uint32_t> counter = bench.queue.upload(Words{0});
  const Graph graph = bench.queue.capture([&] {
    for (const std::uint32_t amount : {1, 10}) bench.queue.launch(bench.kernels["increment"], {1, 1}, counter, amount);
  });
  bench.queue.submit(graph);
  graph.setArg(1, 1, 100U);
  bench.queue.submit(graph);
  expectEqual(bench.queue.download(counter), {112});
}

void wrongArgumentIsRefused(TestBench& bench) {
  const Array<std::uint32_t> counter(bench.device, 1);
  try {
    bench.queue.launch(bench.kernels["increment"], {1, 1}, counter, 1.0);
  } catch (const Exception& error) {
    if (error.code() == PKA_ERROR_ARGUMENT_MISMATCH) return;
    throw;
  }
  throw std::runtime_error("a double was accepted for a 32-bit integer");
}

constexpr SelfTest kSelfTests[] = {
    {"write and read", writeAndRead, false},
    {"copy and fill", copyAndFill, false},
    {"pitched boxes", boxes, false},
    {"pinned memory", pinnedMemory, false},
    {"host functions", hostFunctions, false},
    {"launch", triad},
    {"three-dimensional launch", coordinates},
    {"scalar and struct arguments", arguments},
    {"shared memory and barriers", sharedMemory},
    {"atomics", atomics},
    {"managed memory", managedMemory, true, PKA_DEVICE_SUPPORT_MANAGED_MEMORY},
    {"events between queues", events},
    {"graphs", graphs},
    {"a wrong argument is refused", wrongArgumentIsRefused},
};

}  // namespace

std::span<const SelfTest> selfTests() { return kSelfTests; }

}  // namespace pka::cli

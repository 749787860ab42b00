// Copies and fills in one dimension.
#include <algorithm>
#include <array>
#include <thread>

#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr size_t kMiB = 1 << 20;

// Writes and reads `bytes` at odd addresses on both sides, between margins that must stay as they are.
void checkRoundTrip(size_t bytes, uint64_t seed, pkaQueue_t queue) {
  CAPTURE(bytes);
  constexpr size_t kMargin = 67;
  const Bytes data = Random(seed).bytes(bytes + 2 * kMargin);
  const Buffer buffer = makeBuffer(data.size());
  REQUIRE_OK(pkaBufferWrite(buffer, 0, data.data(), kMargin, queue));
  REQUIRE_OK(pkaBufferWrite(buffer, kMargin + bytes, &data[kMargin + bytes], kMargin, queue));
  Bytes scratch = data;
  std::fill_n(scratch.begin(), kMargin, uint8_t{0});
  std::fill_n(scratch.rbegin(), kMargin, uint8_t{0});
  REQUIRE_OK(pkaBufferWrite(buffer, kMargin, &scratch[kMargin], bytes, queue));

  scratch.assign(data.size() + 2, 0xEE);  // the source may be reused at once
  REQUIRE_OK(pkaBufferRead(&scratch[1], buffer, 0, data.size(), queue));
  CHECK_EQ(scratch.front(), 0xEE);
  CHECK_EQ(scratch.back(), 0xEE);
  scratch.pop_back();
  scratch.erase(scratch.begin());
  CHECK_EQ(difference(scratch, data), "");
}

}  // namespace

TEST_SUITE_BEGIN("transfers");

TEST_CASE("ordinary memory of any size and alignment makes the round trip") {
  const Queue queue = makeQueue();
  const size_t largest = (fullSize() ? 256 : 8) * kMiB;
  for (size_t bytes = 8; bytes <= largest; bytes *= 2) {
    checkRoundTrip(bytes, bytes, queue);
    checkRoundTrip(bytes + bytes / 3 + 1, bytes + 1, queue);
  }
}

TEST_CASE("ordinary memory of any size and alignment makes the round trip by pointer, in queue order") {
  const Queue queue = makeQueue();
  for (size_t bytes = 5; bytes <= (fullSize() ? 400 : 20) * kMiB; bytes *= 4) {
    for (const uint32_t flags : {0U, uint32_t{PKA_TRANSFER_BLOCKING}}) {
      INFO(bytes, " bytes with flags ", flags);
      const Bytes data = Random(bytes + flags).bytes(bytes);
      const Buffer first = makeBuffer(bytes + 3), second = makeBuffer(bytes);
      Bytes back(bytes + 2, 0xEE);
      const auto copy = [&](const void* dst, const void* src) {
        const pkaCopyDesc_t desc{sizeof desc, flags, {nullptr, dst}, {nullptr, src}, {bytes, 1, 1}};
        REQUIRE_OK(pkaMemoryCopyBox(&desc, queue));
        if (flags != 0) CHECK_OK(pkaQueueQuery(queue));
      };
      copy(pointerOf(first) + 3, data.data());
      REQUIRE_OK(pkaBufferCopy(second, 0, first, 3, bytes, queue));
      copy(&back[1], pointerOf(second));
      if (flags == 0) REQUIRE_OK(pkaQueueSynchronize(queue));
      CHECK((back.front() == 0xEE && back.back() == 0xEE));
      CHECK_EQ(difference({back.begin() + 1, back.end() - 1}, data), "");
    }
  }
}

TEST_CASE("a blocking copy takes what an earlier host function wrote to ordinary memory") {
  const Queue queue = makeQueue();
  for (const size_t bytes : {size_t{4}, 8 * kMiB}) {
    Bytes source(bytes, 1);
    const Buffer buffer = makeBuffer(bytes);
    stall(queue);
    onHost(queue, [&](pkaResult_t) { std::ranges::fill(source, 2); });
    const pkaCopyDesc_t copy{sizeof copy, PKA_TRANSFER_BLOCKING, {buffer}, {nullptr, source.data()}, {bytes, 1, 1}};
    REQUIRE_OK(pkaMemoryCopyBox(&copy, queue));
    CHECK_EQ(difference(download<uint8_t>(buffer, queue), Bytes(bytes, 2)), "");
  }
}

// There are enough rounds for pka to change to its quickest way.
TEST_CASE_FIXTURE(Digits, "a few bytes that are read after a kernel are its result, and the queue is then idle") {
  Random random(7);
  Bytes model = random.bytes(300);
  const Buffer buffer = upload(model, queue);
  const Event event = makeEvent();
  for (uint32_t round = 0; round < (fullSize() ? 20'000 : 150); ++round) {
    const size_t offset = random.below(4), bytes = round % 2 == 0 ? random.between(1, 8) : random.between(1, 296);
    INFO("round ", round, ": ", bytes, " bytes at ", offset);
    REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(buffer), pkaArgU32(round)}, queue));
    REQUIRE_OK(pkaEventRecord(event, queue));
    uint32_t first = 0;
    memcpy(&first, model.data(), sizeof first);
    first = first * 10 + round;
    memcpy(model.data(), &first, sizeof first);

    Bytes got(bytes + 1, 0xEE), expected(&model[offset], &model[offset + bytes]);
    expected.push_back(0xEE);
    const pkaCopyDesc_t copy{
        sizeof copy, PKA_TRANSFER_BLOCKING, {nullptr, got.data()}, {nullptr, pointerOf(buffer), offset}, {bytes, 1, 1}};
    REQUIRE_OK(round % 3 == 0 ? pkaMemoryCopyBox(&copy, queue)
                              : pkaBufferRead(got.data(), buffer, offset, bytes, queue));
    REQUIRE_OK(pkaEventQuery(event));
    REQUIRE_OK(pkaQueueQuery(queue));
    REQUIRE_EQ(difference(got, expected), "");
  }
}

TEST_CASE("several threads transfer at once, on their own queues and on a shared one") {
  const Queue shared = makeQueue();
  std::array<std::jthread, 4> threads;
  for (size_t index = 0; index < threads.size(); ++index) {
    threads[index] = std::jthread([&, index] {
      const size_t bytes = (fullSize() ? 70 : 3) * kMiB + index * 100'003;
      checkRoundTrip(bytes, index, makeQueue());
      checkRoundTrip(bytes, index + 10, shared);
    });
  }
}

TEST_CASE("a write and a read take their turn in a busy queue") {
  const Queue queue = makeQueue();
  for (const size_t bytes : {size_t{16}, kMiB / 4, (fullSize() ? 100 : 9) * kMiB}) {
    Random random(bytes);
    const Bytes first = random.bytes(bytes), second = random.bytes(bytes);
    const Buffer buffer = upload(first, queue), saved = makeBuffer(bytes);
    Bytes source = second;
    stall(queue);
    REQUIRE_OK(pkaBufferCopy(saved, 0, buffer, 0, bytes, queue));
    REQUIRE_OK(pkaBufferWrite(buffer, 0, source.data(), bytes, queue));
    source.assign(bytes, 0);
    CHECK_EQ(difference(download<uint8_t>(buffer, queue), second), "");
    stall(queue);
    REQUIRE_OK(pkaBufferCopy(buffer, 0, saved, 0, bytes, queue));
    CHECK_EQ(difference(download<uint8_t>(buffer, queue), first), "");
  }
}

TEST_CASE("many small writes from one reused source all arrive, on two busy queues") {
  const Queue queues[] = {makeQueue(), makeQueue()};
  Random random(6);
  const Bytes data = random.bytes((fullSize() ? 64 : 12) * kMiB);
  const Buffer buffer = makeBuffer(data.size());
  Bytes source;
  for (const Queue& queue : queues) stall(queue);
  for (size_t at = 0; at < data.size(); at += source.size()) {
    const size_t bytes = std::min(random.between(1, size_t{4} << random.between(4, 18)), data.size() - at);
    source.assign(&data[at], &data[at] + bytes);
    REQUIRE_OK(pkaBufferWrite(buffer, at, source.data(), bytes, queues[random.below(2)]));
  }
  REQUIRE_OK(pkaQueueSynchronize(queues[0]));
  CHECK_EQ(difference(download<uint8_t>(buffer, queues[1]), data), "");
}

TEST_CASE_FIXTURE(Digits, "a write from pinned memory has read it by the time it returns") {
  const Buffer pinned = makeBuffer(4, PKA_BUFFER_PINNED);
  uint32_t* source = hostPointerOf<uint32_t>(pinned);
  *source = 1;
  stall(queue);
  REQUIRE_OK(pkaBufferWrite(number, 0, source, 4, queue));
  *source = 2;
  CHECK_EQ(read(), 1);
}

TEST_CASE_FIXTURE(Digits, "copies and fills between buffers only enqueue") {
  const Buffer pinned = makeBuffer(8, PKA_BUFFER_PINNED), other = makeBuffer(4);
  uint32_t pattern = 4;
  REQUIRE_OK(pkaBufferFill(other, 0, 4, &pattern, 4, queue));
  REQUIRE_OK(pkaBufferCopy(pinned, 4, pinned, 0, 4, queue));  // the first may load a kernel
  Gate gate(queue);
  pattern = 5;
  REQUIRE_OK(pkaBufferFill(other, 0, 4, &pattern, 4, queue));
  pattern = 6;  // it was copied during the call
  REQUIRE_OK(pkaBufferCopy(pinned, 0, other, 0, 4, queue));
  REQUIRE_OK(pkaBufferCopy(pinned, 4, pinned, 0, 4, queue));
  REQUIRE_OK(pkaBufferCopy(number, 0, pinned, 4, 4, queue));
  gate.open();
  CHECK_EQ(read(), 5);
}

TEST_CASE("a fill repeats a pattern of 1 to 16 bytes from any offset") {
  const Queue queue = makeQueue();
  Random random(2);
  for (size_t patternBytes = 1; patternBytes <= 16; ++patternBytes) {
    for (const size_t offset : {0, 1, 6, 16}) {
      const size_t repeats = offset % 2 == 0 ? random.between(1, 40) : random.between(2000, 5000);
      INFO(repeats, " patterns of ", patternBytes, " bytes at ", offset);
      const Bytes pattern = random.bytes(patternBytes);
      Bytes expected = random.bytes(offset + repeats * patternBytes + 19);
      const Buffer buffer = upload(expected, queue);
      REQUIRE_OK(pkaBufferFill(buffer, offset, repeats * patternBytes, pattern.data(), patternBytes, queue));
      for (size_t at = 0; at < repeats; ++at)
        memcpy(&expected[offset + at * patternBytes], pattern.data(), patternBytes);
      CHECK_EQ(difference(download<uint8_t>(buffer, queue), expected), "");
    }
  }
}

TEST_CASE("raw pointers are copied in every direction, and filled") {
  const Queue queue = makeQueue();
  const Buffer first = makeBuffer(100), second = makeBuffer(100), pinned = makeBuffer(100, PKA_BUFFER_PINNED);
  Bytes expected = Random(3).bytes(90), middle(90), result(90);
  const Bytes source = expected;
  const uint8_t pattern[] = {1, 2, 3};
  stall(queue);
  REQUIRE_OK(pkaMemoryCopy(pointerOf(first) + 1, source.data(), 90, queue));
  REQUIRE_OK(pkaMemoryFill(pointerOf(first) + 11, 6, pattern, 3, queue));
  REQUIRE_OK(pkaMemoryCopy(pointerOf(second) + 7, pointerOf(first) + 1, 90, queue));
  REQUIRE_OK(pkaMemoryCopy(hostPointerOf<char>(pinned), pointerOf(second) + 7, 90, queue));
  REQUIRE_OK(pkaMemoryCopy(middle.data(), hostPointerOf<char>(pinned), 90, queue));
  REQUIRE_OK(pkaMemoryCopy(result.data(), middle.data(), 90, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  for (int at = 0; at < 6; ++at) expected[10 + at] = pattern[at % 3];
  CHECK_EQ(difference(result, expected), "");
}

TEST_CASE("a range that leaves its buffer is refused with the numbers, and nothing is changed") {
  const Queue queue = makeQueue();
  const Bytes contents = Random(4).bytes(1000);
  const Buffer buffer = upload(contents, queue), larger = makeBuffer(4000);
  Bytes host(4000);
  CHECK_RESULT(pkaBufferWrite(buffer, 701, host.data(), 300, queue), PKA_ERROR_OUT_OF_RANGE, "701", "1000");
  CHECK_RESULT(pkaBufferRead(host.data(), buffer, 701, 300, queue), PKA_ERROR_OUT_OF_RANGE, "701", "1000");
  CHECK_RESULT(pkaBufferCopy(buffer, 701, larger, 0, 300, queue), PKA_ERROR_OUT_OF_RANGE, "701", "1000");
  CHECK_RESULT(pkaBufferCopy(larger, 0, buffer, 701, 300, queue), PKA_ERROR_OUT_OF_RANGE, "701", "1000");
  CHECK_RESULT(pkaBufferFill(buffer, 701, 300, host.data(), 1, queue), PKA_ERROR_OUT_OF_RANGE, "701", "1000");
  CHECK_RESULT(pkaBufferWrite(buffer, 1001, host.data(), 0, queue), PKA_ERROR_OUT_OF_RANGE);
  CHECK_RESULT(pkaBufferFill(buffer, 0, 100, host.data(), 3, queue), PKA_ERROR_INVALID_VALUE, "100", "3");
  CHECK_RESULT(pkaBufferFill(buffer, 0, 34, host.data(), 17, queue), PKA_ERROR_INVALID_VALUE, "17", "16");
  CHECK_RESULT(pkaBufferFill(buffer, 0, 34, host.data(), 0, queue), PKA_ERROR_INVALID_VALUE);
  CHECK_EQ(difference(download<uint8_t>(buffer, queue), contents), "");
}

TEST_CASE("ranges that overlap are refused, by whatever name, and those that touch are not") {
  const Queue queue = makeQueue();
  const Buffer buffer = upload<uint32_t>({1, 2, 3, 4}, queue);
  Buffer view;
  REQUIRE_OK(pkaBufferCreateView(view.out(), buffer, 7, 9));
  CHECK_RESULT(pkaBufferCopy(buffer, 7, buffer, 0, 8, queue), PKA_ERROR_INVALID_VALUE, "overlap");
  CHECK_RESULT(pkaBufferCopy(buffer, 0, view, 0, 8, queue), PKA_ERROR_INVALID_VALUE, "overlap");
  CHECK_RESULT(pkaMemoryCopy(pointerOf(view), pointerOf(buffer), 8, queue), PKA_ERROR_INVALID_VALUE, "overlap");
  CHECK_OK(pkaBufferCopy(view, 1, buffer, 0, 8, queue));
  CHECK(download<uint32_t>(buffer, queue) == std::vector<uint32_t>{1, 2, 1, 2});
}

// Kinds of buffers, views and the pointer registry.
#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

pkaResult_t appendAt(const void* address, uint32_t digit, pkaQueue_t queue) {
  return launch(basicKernel("appendDigit"), kOneThread, {pkaArgPointer(address), pkaArgU32(digit)}, queue);
}

// `host` is the buffer's memory, which holds at least one word.
void checkSharedWithHost(pkaBuffer_t buffer, uint32_t* host, bool forKernels) {
  const Digits digits;
  *host = 1;
  REQUIRE_OK(pkaBufferCopy(digits.number, 0, buffer, 0, 4, digits.queue));
  digits.append(2);
  REQUIRE_OK(pkaBufferCopy(buffer, 0, digits.number, 0, 4, digits.queue));
  CHECK_EQ(attributeOf(buffer, PKA_BUFFER_KERNEL_ACCESSIBLE), forKernels ? 1 : 0);
  CHECK_RESULT(launch(digits.kernel, kOneThread, {pkaArgBuffer(buffer), pkaArgU32(3)}, digits.queue),
               forKernels ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED);
  REQUIRE_OK(pkaQueueSynchronize(digits.queue));
  CHECK_EQ(*host, forKernels ? 123 : 12);
}

}  // namespace

TEST_SUITE_BEGIN("buffers");

TEST_CASE("a buffer is aligned, and knows its size, kind and device") {
  for (const uint32_t flags : {0, int{PKA_BUFFER_PINNED}}) {
    for (const size_t bytes : {1, 127, 4097, 3 << 20}) {
      const Buffer buffer = makeBuffer(bytes, flags);
      pkaDevice_t owner = nullptr;
      CHECK_OK(pkaBufferGetDevice(&owner, buffer));
      CHECK(owner == device());
      CHECK_EQ(sizeOf(buffer), bytes);
      CHECK_EQ(attributeOf(buffer, PKA_BUFFER_FLAGS), flags);
      CHECK(pointerOf(buffer) != nullptr);
      CHECK_EQ(reinterpret_cast<uintptr_t>(pointerOf(buffer)) % 256, 0);
    }
  }
}

TEST_CASE("advice changes no result, and stays inside its buffer") {
  if (attribute(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) == PKA_SUPPORT_NONE) return;
  const Queue queue = makeQueue();
  const Buffer buffer = makeBuffer(4096, PKA_BUFFER_MANAGED);
  auto* number = reinterpret_cast<uint32_t*>(pointerOf(buffer));
  for (uint32_t advice = PKA_ADVICE_MOVE_TO_DEVICE; advice <= PKA_ADVICE_UNMAP_ON_HOST; ++advice) {
    *number = advice;
    CHECK_OK(pkaMemoryAdvise(number, 4096, advice, queue));
    REQUIRE_OK(appendAt(number, 7, queue));
    REQUIRE_OK(pkaQueueSynchronize(queue));
    CHECK_EQ(*number, advice * 10 + 7);
  }
  CHECK_RESULT(pkaMemoryAdvise(number, 4097, PKA_ADVICE_READ_MOSTLY, queue), PKA_ERROR_OUT_OF_RANGE);
}

TEST_CASE("live buffers share no memory") {
  const Queue queue = makeQueue();
  Random random(1);
  std::vector<std::pair<Buffer, Bytes>> live(16);
  for (int round = 0; round < 100; ++round) {
    auto& [buffer, contents] = live[random.below(live.size())];
    contents = random.bytes(random.between(1, size_t{4} << random.below(14)));
    buffer = upload(contents, queue);
  }
  for (const auto& [buffer, contents] : live) CHECK_EQ(difference(download<uint8_t>(buffer, queue), contents), "");
}

TEST_CASE("an empty buffer has a null pointer, and empty work on it succeeds") {
  const Queue queue = makeQueue();
  const Buffer empty = makeBuffer(0), other = makeBuffer(8);
  uint8_t byte = 0;
  CHECK(pointerOf(empty) == nullptr);
  CHECK_OK(pkaBufferWrite(empty, 0, &byte, 0, queue));
  CHECK_OK(pkaBufferRead(&byte, other, 8, 0, queue));
  CHECK_OK(pkaBufferCopy(empty, 0, other, 8, 0, queue));
  CHECK_OK(pkaBufferFill(empty, 0, 0, &byte, 1, queue));
  CHECK_RESULT(pkaBufferWrite(empty, 0, &byte, 1, queue), PKA_ERROR_OUT_OF_RANGE);
}

TEST_CASE("a buffer that cannot be had is refused with its size") {
  Buffer buffer;
  const size_t tooMany = size_t{1} << 50U;
  CHECK_RESULT(pkaBufferCreate(buffer.out(), device(), tooMany, 0), PKA_ERROR_OUT_OF_MEMORY, std::to_string(tooMany));
  CHECK_RESULT(pkaBufferCreate(buffer.out(), device(), 8, PKA_BUFFER_PINNED | PKA_BUFFER_MANAGED),
               PKA_ERROR_INVALID_VALUE);
  CHECK_OK(pkaBufferCreate(buffer.out(), device(), 8, 0));
}

TEST_CASE("device memory has no host pointer, even on a CPU") {
  void* pointer = nullptr;
  CHECK_RESULT(pkaBufferGetHostPointer(&pointer, makeBuffer(8)), PKA_ERROR_INVALID_VALUE);
}

TEST_CASE("pinned memory is shared with the host") {
  const Buffer pinned = makeBuffer(4, PKA_BUFFER_PINNED);
  checkSharedWithHost(pinned, hostPointerOf<uint32_t>(pinned),
                      attribute(PKA_DEVICE_SUPPORT_PINNED_MEMORY) == PKA_SUPPORT_NATIVE);
}

TEST_CASE("managed memory has one pointer for the host and for kernels") {
  Buffer managed;
  const bool supported = attribute(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) != PKA_SUPPORT_NONE;
  CHECK_RESULT(pkaBufferCreate(managed.out(), device(), 4, PKA_BUFFER_MANAGED),
               supported ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED);
  if (!supported) return;
  CHECK_EQ(attributeOf(managed, PKA_BUFFER_FLAGS), PKA_BUFFER_MANAGED);
  CHECK(hostPointerOf<char>(managed) == pointerOf(managed));
  checkSharedWithHost(managed, hostPointerOf<uint32_t>(managed), true);
}

TEST_CASE("the caller's memory can be registered at any address, and again afterwards") {
  std::vector<uint32_t> memory(5000);
  for (int round = 0; round < 2; ++round) {
    Buffer registered;
    REQUIRE_OK(pkaBufferRegister(registered.out(), device(), &memory[3], 10'000));
    CHECK_EQ(attributeOf(registered, PKA_BUFFER_FLAGS), PKA_BUFFER_PINNED);
    CHECK(hostPointerOf<uint32_t>(registered) == &memory[3]);
    checkSharedWithHost(registered, &memory[3], attribute(PKA_DEVICE_SUPPORT_HOST_REGISTER) == PKA_SUPPORT_NATIVE);
  }
  CHECK_OK(pkaDeviceSynchronize(device()));
}

TEST_CASE("memory that is pinned already is not pinned again, and the first registration keeps working") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_HOST_REGISTER) == PKA_SUPPORT_NATIVE &&
                  attribute(PKA_DEVICE_TYPE) == PKA_DEVICE_TYPE_GPU,
              "the device pins no memory of the caller's");
  constexpr size_t kPart = 4096;
  std::vector<uint32_t> memory(5 * kPart);
  Buffer first, second;
  REQUIRE_OK(pkaBufferRegister(first.out(), device(), &memory[kPart], 3 * kPart * sizeof(uint32_t)));
  const std::pair<size_t, size_t> overlapping[] = {{1, 3}, {2, 1}, {0, 2}, {3, 2}, {0, 5}};
  for (const auto& [start, parts] : overlapping) {
    CHECK_RESULT(pkaBufferRegister(second.out(), device(), &memory[start * kPart], parts * kPart * sizeof(uint32_t)),
                 PKA_ERROR_INVALID_VALUE, "pinned already");
  }
  const Buffer pinned = makeBuffer(kPart, PKA_BUFFER_PINNED);
  CHECK_RESULT(pkaBufferRegister(second.out(), device(), hostPointerOf<char>(pinned), kPart), PKA_ERROR_INVALID_VALUE);
  checkSharedWithHost(first, &memory[kPart], true);
  first.destroy();
  CHECK_OK(pkaDeviceSynchronize(device()));
}

TEST_CASE("a pitched buffer has aligned rows, and room for all of them") {
  for (const size_t width : {1, 100, 512, 1001}) {
    Buffer buffer;
    size_t pitch = 0;
    REQUIRE_OK(pkaBufferCreatePitched(buffer.out(), &pitch, device(), width, 7, 3, 0));
    CHECK_GE(pitch, width);
    CHECK_EQ(pitch % 16, 0);
    CHECK_EQ(sizeOf(buffer), pitch * 7 * 3);
  }
}

TEST_CASE("a view is a range of its parent, and keeps it alive") {
  const Queue queue = makeQueue();
  Buffer parent = upload<uint32_t>({1, 2, 3, 4}, queue), view, inner, beyond;
  REQUIRE_OK(pkaBufferCreateView(view.out(), parent, 4, 8));
  REQUIRE_OK(pkaBufferCreateView(inner.out(), view, 4, 4));
  CHECK(pointerOf(inner) == pointerOf(parent) + 8);
  CHECK_RESULT(pkaBufferCreateView(beyond.out(), view, 5, 4), PKA_ERROR_OUT_OF_RANGE, "8");
  CHECK_RESULT(pkaBufferCopy(view, 4, parent, 0, 8, queue), PKA_ERROR_OUT_OF_RANGE);
  REQUIRE_OK(launch(basicKernel("appendDigit"), kOneThread, {pkaArgBuffer(inner), pkaArgU32(9)}, queue));
  CHECK(download<uint32_t>(parent, queue) == std::vector<uint32_t>{1, 2, 39, 4});

  parent.destroy();
  view.destroy();
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  const Buffer next = upload<uint32_t>({0, 0, 0, 0}, queue);
  CHECK_EQ(download<uint32_t>(inner, queue)[0], 39);
}

TEST_CASE("a view of pinned memory has a host pointer") {
  const Buffer pinned = makeBuffer(64, PKA_BUFFER_PINNED);
  Buffer view;
  REQUIRE_OK(pkaBufferCreateView(view.out(), pinned, 17, 3));
  CHECK(hostPointerOf<char>(view) == hostPointerOf<char>(pinned) + 17);
  CHECK_EQ(attributeOf(view, PKA_BUFFER_FLAGS), PKA_BUFFER_PINNED);
}

TEST_CASE("an address leads to its live buffer, never to a view") {
  Buffer buffer = makeBuffer(1000), view;
  REQUIRE_OK(pkaBufferCreateView(view.out(), buffer, 500, 100));
  const char* base = pointerOf(buffer);
  pkaBuffer_t found = nullptr;
  size_t offset = 0;
  for (const size_t inside : {0, 550, 999}) {
    REQUIRE_OK(pkaBufferFromPointer(&found, &offset, device(), base + inside));
    CHECK(found == buffer);
    CHECK_EQ(offset, inside);
  }
  CHECK_RESULT(pkaBufferFromPointer(&found, &offset, device(), base + 1000), PKA_ERROR_NOT_FOUND);
  CHECK_RESULT(pkaBufferFromPointer(&found, &offset, device(), &offset), PKA_ERROR_NOT_FOUND);
  buffer.destroy();
  CHECK_RESULT(pkaBufferFromPointer(&found, &offset, device(), base + 550), PKA_ERROR_NOT_FOUND);
  CHECK(found == nullptr);
}

TEST_CASE("kernels take interior pointers") {
  const Queue queue = makeQueue();
  const Buffer words = upload<uint32_t>({1, 2, 3}, queue);
  REQUIRE_OK(appendAt(pointerOf(words) + 4, 5, queue));
  CHECK(download<uint32_t>(words, queue) == std::vector<uint32_t>{1, 25, 3});
}

TEST_CASE("offsets and pitches beyond 4 GiB do not wrap around") {
  constexpr size_t kFar = size_t{4} << 30U;
  Buffer buffer;
  const pkaResult_t created = pkaBufferCreate(buffer.out(), device(), kFar + 4096, 0);
  SKIP_UNLESS(created != PKA_ERROR_OUT_OF_MEMORY, "the device has no room for 4 GiB in one buffer");
  REQUIRE_OK(created);
  const Queue queue = makeQueue();
  const uint32_t nearWords[] = {9, 9, 9}, one = 1, two = 2;
  REQUIRE_OK(pkaBufferWrite(buffer, 0, nearWords, 12, queue));
  REQUIRE_OK(pkaBufferWrite(buffer, kFar, &one, 4, queue));
  REQUIRE_OK(pkaBufferFill(buffer, kFar + 4, 4, &two, 4, queue));
  REQUIRE_OK(pkaBufferCopy(buffer, kFar + 8, buffer, kFar, 4, queue));
  REQUIRE_OK(appendAt(pointerOf(buffer) + kFar + 8, 3, queue));

  const Buffer packed = makeBuffer(24);
  const pkaCopyDesc_t bothEnds{sizeof bothEnds, 0, {packed}, {buffer, nullptr, 0, kFar}, {12, 2, 1}};
  REQUIRE_OK(pkaMemoryCopyBox(&bothEnds, queue));
  CHECK(download<uint32_t>(packed, queue) == std::vector<uint32_t>{9, 9, 9, 1, 2, 13});

  if (fullSize()) {
    const uint8_t pattern[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const size_t filled = (kFar / 12 + 100) * 12;
    Bytes tail(12);
    REQUIRE_OK(pkaBufferFill(buffer, 0, filled, pattern, 12, queue));
    REQUIRE_OK(pkaBufferRead(tail.data(), buffer, filled - 12, 12, queue));
    CHECK_EQ(difference(tail, Bytes(pattern, pattern + 12)), "");
  }
  buffer.destroy();
  CHECK_OK(pkaDeviceTrimMemory(device()));
}

// Ownership, errors, memory and order through pka.hpp.
#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>

#include "fixture.h"

static_assert(!std::is_copy_constructible_v<pka::Buffer> && std::is_nothrow_move_constructible_v<pka::Queue>);
static_assert(pka::WritableHostRange<std::vector<int>&> && !pka::WritableHostRange<const std::vector<int>&>);
static_assert(!pka::HostRange<std::vector<std::string>>);
static_assert(pka::FillPattern<std::array<char, 3>> && !pka::FillPattern<std::span<char>>);

TEST_CASE_FIXTURE(Fixture, "devices and plugins describe themselves") {
  CHECK(pka::version() == PKA_VERSION);
  CHECK(std::ranges::count(pka::Device::all(), device) == 1);
  CHECK(pka::Device::select(device.selector()) == device);
  CHECK(std::ranges::any_of(pka::plugins(),
                            [&](auto& plugin) { return plugin.loaded && device.backend() == plugin.backend; }));
  CHECK(device.usable());
  CHECK(!device.name().empty());
  CHECK(device.supports(PKA_DEVICE_SUPPORT_GRAPHS));
  const pka::MemoryInfo memory = device.memoryInfo();
  CHECK((memory.freeBytes > 0 && memory.freeBytes <= memory.totalBytes));
  CHECK(queue.device() == device);
}

TEST_CASE_FIXTURE(Fixture, "an exception has the code and the message") {
  CHECK_THROWS_WITH_AS(module["saxpi"], doctest::Contains("saxpy"), pka::Exception);
  CHECK(failureOf([&] { module["saxpi"]; }) == PKA_ERROR_NOT_FOUND);
  CHECK(failureOf([] { pka::Queue().synchronize(); }) == PKA_ERROR_INVALID_HANDLE);
  CHECK(failureOf([&] { pka::Array<double>(device, SIZE_MAX / 4); }) == PKA_ERROR_OUT_OF_RANGE);
  CHECK(std::string(pka::Exception(PKA_ERROR_FORKED, "").name()) == "PKA_ERROR_FORKED");
}

TEST_CASE_FIXTURE(Fixture, "an object destroys its handle once, unless it borrowed or released it") {
  const auto alive = [](pkaBuffer_t handle) {
    pkaDevice_t owner = nullptr;
    return pkaBufferGetDevice(&owner, handle) == PKA_SUCCESS;
  };
  pka::Buffer first(device, 16), second(device, 16);
  const pkaBuffer_t replaced = first.handle(), moved = second.handle();
  first = std::move(second);
  CHECK(!alive(replaced));
  CHECK(pka::Buffer(moved, pka::Ownership::Borrow).sizeBytes() == 16);
  CHECK(pka::Buffer::find(device, static_cast<char*>(first.pointer()) + 3).second == 3);
  CHECK(first.release() == moved);
  CHECK(!first);
  CHECK(alive(moved));
  CHECK(pka::Buffer(moved, pka::Ownership::Adopt).memory() == pka::Memory::Device);
  CHECK(!alive(moved));
}

TEST_CASE_FIXTURE(Fixture, "ranges are written, read, copied and filled") {
  const pka::Array<int> array = queue.upload(std::array{1, 2, 3, 4, 5});
  CHECK(array.size() == 5);
  queue.fill(array.slice(1, 2), 9);
  queue.write(array, std::vector{7}, 4 * sizeof(int));
  const pka::Array<int> copy = queue.allocate<int>(5);
  queue.copy(copy, array);
  queue.fill(copy.pointer(), sizeof(int), 6);
  queue.copy(copy.pointer() + 1, array.pointer(), sizeof(int));
  CHECK(queue.download(copy) == std::vector{6, 1, 9, 4, 7});
  int tail[2] = {};
  queue.read(std::span(tail), array, 3 * sizeof(int));
  CHECK((tail[0] == 4 && tail[1] == 7));
  CHECK(failureOf([&] { queue.write(array, std::vector<int>(6)); }) == PKA_ERROR_OUT_OF_RANGE);
}

TEST_CASE_FIXTURE(Fixture, "a fill of an array converts its value to the element's type") {
  const pka::Array<double> array(device, 2, pka::Memory::Pinned);
  queue.fill(array, 3);
  queue.synchronize();
  CHECK(array.host().back() == 3.0);
}

TEST_CASE_FIXTURE(Fixture, "boxes are copied and filled with their layouts") {
  const auto [grid, layout] = pka::Buffer::pitched(device, {3, 2, 2});
  std::vector<uint8_t> values(12), result(12);
  std::iota(values.begin(), values.end(), 0);
  queue.copyBox({grid, layout}, values.data(), {3, 2, 2});
  queue.fillBox({grid, {1, layout.rowPitch, layout.slicePitch}}, {1, 1, 2}, uint8_t{99});
  queue.copyBox(result.data(), {grid, layout}, {3, 2, 2}, pka::Blocking::Yes);
  values[1] = values[7] = 99;
  CHECK(result == values);
}

TEST_CASE_FIXTURE(Fixture, "registered and imported memory") {
  std::vector<int> values(1024);
  queue.fill(pka::Buffer::registered(device, values), 5);
  device.synchronize();
  CHECK(values.back() == 5);

  auto owner = std::make_shared<pka::Buffer>(device, 64);
  const std::weak_ptr<pka::Buffer> watched = owner;
  pka::Buffer imported = pka::Buffer::fromNative(device, owner->pointer(), 64, pka::Memory::Device, owner);
  owner.reset();
  CHECK(!watched.expired());
  imported = {};
  device.trimMemory();
  CHECK(watched.expired());
}

TEST_CASE_FIXTURE(Fixture, "events and host functions order queues") {
  const pka::ProfilerRange range("order");
  const pka::Queue other(device, {.priority = pka::Priority::High, .batched = pka::Batched::Yes});
  std::promise<void> gate;
  std::atomic<int> order = 0;
  const pka::Event start = queue.record();
  queue.call([&order, opened = gate.get_future()] {
    opened.wait();
    order = order * 10 + 1;
  });
  const pka::Event end = queue.record();
  other.wait(end);
  other.call([&order](pkaResult_t status) { order = order * 10 + (status == PKA_SUCCESS ? 2 : 9); });
  CHECK(!end.done());
  CHECK(!other.done());
  gate.set_value();
  CHECK(end.millisecondsSince(start) >= 0);
  other.synchronize();
  CHECK(order == 12);
}

TEST_CASE_FIXTURE(Fixture, "native handles go out and come back") {
  if (!device.supports(PKA_DEVICE_SUPPORT_INTEROP)) {
    CHECK(failureOf([&] { std::ignore = queue.native(); }) == PKA_ERROR_NOT_SUPPORTED);
    return;
  }
  CHECK(pka::ImportedDevice(device.backend(), device.native(), device.nativeContext()).device() == device);
  const pka::Array<int> array(device, 1);
  pka::Queue::fromNative(device, queue.native()).fill(array, 8);
  const pka::Event filled = queue.record();
  const pka::Queue other(device, {.blocking = pka::Blocking::Yes});
  other.wait(pka::Event::fromNative(device, filled.native()));
  CHECK(other.download(array) == std::vector{8});
}

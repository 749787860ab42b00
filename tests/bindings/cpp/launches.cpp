// Modules, arguments, launches and graphs through pka.hpp.
#include <algorithm>
#include <atomic>
#include <future>

#include "fixture.h"
#include "kernels/parameters.h"

// As CUDA's headers declare them.
struct __half {  // NOLINT(bugprone-reserved-identifier)
  uint16_t bits;
};
struct __nv_bfloat16 {  // NOLINT(bugprone-reserved-identifier)
  uint16_t bits;
};
struct Incomplete;

namespace {

template <typename T>
struct Pair {
  T x, y;
};

using Saxpy = pka::TypedKernel<int, float, const float*, float*>;

template <typename Kernel, typename... Args>
concept Launchable =
    requires(pka::Queue queue, Kernel kernel, Args&... args) { queue.launch(kernel, {1, 1}, args...); };

static_assert(Launchable<Saxpy, int, double, pka::Array<float>, float*>);
static_assert(Launchable<Saxpy, int, float, std::nullptr_t, pka::Buffer>);
static_assert(!Launchable<Saxpy, int, float, pka::Array<double>, float*>);
static_assert(!Launchable<Saxpy, int, float, float*, const float*>);
static_assert(!Launchable<Saxpy, int, float, float*>);
static_assert(!Launchable<pka::Kernel, std::vector<float>>);
static_assert(!Launchable<pka::Kernel, float[4]>);

}  // namespace

TEST_CASE("values become arguments of their own type") {
  enum class Small : int16_t { MinusTwo = -2 };
  CHECK(pka::makeArg(Small::MinusTwo).type == PKA_ARG_I16);
  CHECK(pka::makeArg(true).type == PKA_ARG_BOOL);
  CHECK(pka::makeArg(size_t{1}).type == PKA_ARG_U64);
  CHECK(pka::makeArg(nullptr).type == PKA_ARG_POINTER);
  CHECK(pka::makeArg(pka::Half{1}).type == PKA_ARG_F16);
  CHECK(pka::makeArg(pka::BFloat16{1}).type == PKA_ARG_BF16);
  CHECK(pka::makeArg(pka::Local{48}).size == 48);
  CHECK(pka::specConstant(7, 1.0f).value == 0x3f800000);
  CHECK(failureOf([] { pka::Dim3(-1); }) == PKA_ERROR_INVALID_LAUNCH_CONFIG);
  CHECK(failureOf([] { pka::Dim3(1, uint64_t{1} << 32); }) == PKA_ERROR_INVALID_LAUNCH_CONFIG);
}

TEST_CASE_FIXTURE(Fixture, "a kernel keeps its module, and takes typed arguments in three ways") {
  const pka::Kernel saxpy = pka::Module::fromData(device, pka::test::readFile(kernelFile("basic.pka")))["saxpy"];
  const auto x = queue.upload(std::vector{1.0f, 2.0f}), y = queue.upload(std::vector{10.0f, 20.0f});
  queue.launch(saxpy, saxpy.suggestLaunch(2), 2, 1.0f, x, y.pointer());
  queue.launch(Saxpy(saxpy), {1, 2}, 2, 2.0, x, y);
  queue.launch(saxpy, {1, 2}, std::vector{pkaArgI32(1), pkaArgF32(100), pka::makeArg(x), pka::makeArg(y)});
  CHECK(queue.download(y) == std::vector{113.0f, 26.0f});
  CHECK(failureOf([&] { queue.launch(saxpy, {1, 2}, 2, 2.0, x, y); }) == PKA_ERROR_ARGUMENT_MISMATCH);
}

TEST_CASE_FIXTURE(Fixture, "arrays, pointers and structs state their types, unless they are untyped") {
  const pka::Module typed(device, kernelFile("typed.pka"));
  const auto out = queue.upload(std::vector{1.0f});
  const auto doubles = queue.upload(std::vector{1.0, 2.0});
  const auto refuses = [&](const char* kernel, const auto&... args) {
    return failureOf([&] { queue.launch(typed[kernel], {}, args...); }) == PKA_ERROR_ARGUMENT_MISMATCH;
  };
  const auto stored = [&](const char* kernel, const auto& value) {
    queue.launch(typed[kernel], {}, out, value);
    return queue.download(out)[0];
  };
  CHECK(refuses("twice", doubles));
  CHECK(refuses("twice", doubles.pointer()));
  CHECK(refuses("twice", pka::Array<Mixed>(device, 1)));
  CHECK(refuses("twice", static_cast<Incomplete*>(nullptr)));
  CHECK(refuses("sumLanes", out, pka::Array<Pair<double>>(device, 1)));
  CHECK(refuses("storeDouble", out, std::complex<float>(1, 2)));
  CHECK(refuses("storeSecond", out, Pair<int>{1, 2}));
  CHECK(refuses("storeSecond", out, out));
  CHECK(refuses("storeHalf", out, __nv_bfloat16{0x3FC0}));
  CHECK(failureOf([&] { queue.launch(typed.kernel<double*>("twice"), {}, pka::Buffer(device, 8)); }) ==
        PKA_ERROR_ARGUMENT_MISMATCH);
  CHECK(queue.download(doubles) == std::vector{1.0, 2.0});

  CHECK(stored("sumLanes", queue.upload(std::vector<std::complex<float>>{{1, 2}, {3, 4}})) == 10);
  CHECK(stored("sumLanes", pka::untyped(doubles)) == 3.875f);
  CHECK(stored("sumLanes", reinterpret_cast<const char*>(doubles.pointer())) == 3.875f);
  CHECK(stored("storeSecond", Pair<float>{1, 2}) == 2);
  CHECK(stored("storeSecond", pka::untyped(1.0)) == 1.875f);
  CHECK(stored("storeHalf", __half{0x3E00}) == 1.5f);
}

TEST_CASE_FIXTURE(Fixture, "a buffer's C handle is a buffer, also for a void*") {
  const auto number = queue.upload(std::vector{1U});
  queue.launch(module["appendDigit"], {}, number.handle(), 2U);
  queue.launch(module.kernel<void*, unsigned>("appendDigit"), {}, number.handle(), 3);
  CHECK(queue.download(number) == std::vector{123U});
}

TEST_CASE_FIXTURE(Fixture, "structs, shared memory and raw blocks") {
  const pka::Array<double> out(device, 7);
  queue.launch(module["storeStructs"], {}, out, int8_t{-1}, OverAligned{{2, 0, 3}}, Mixed{4, 5.5, {0, 0, 6}}, short{7});
  CHECK(queue.download(out) == std::vector{-1.0, 2.0, 3.0, 4.0, 5.5, 6.0, 7.0});

  const auto words = queue.upload(std::vector{1U, 2U, 3U});
  queue.launch(module["reverseDynamic"], {.grid = 1, .block = 2, .sharedBytes = 12, .label = "reverse"}, words, 3U);
  const struct {
    unsigned* number;
    unsigned digit;
  } block{words.pointer(), 4};
  queue.launchRaw(module["appendDigit"], {}, std::as_bytes(std::span(&block, 1)).first(12));
  CHECK(queue.download(words) == std::vector{34U, 2U, 1U});
}

TEST_CASE_FIXTURE(Fixture, "modules and kernels describe themselves") {
  const pka::Kernel saxpy = module["saxpy"];
  CHECK(saxpy.signature() == "saxpy(i32, f32, ptr, ptr)");
  CHECK(saxpy.params().at(1).kind == PKA_PARAM_FLOAT);
  CHECK(saxpy.device() == device);
  CHECK(saxpy.occupancy(32) >= 1);
  CHECK(saxpy.vectorWidth(1) == 1);
  CHECK(std::ranges::count(module.kernels(), "saxpy", &pka::Kernel::name) == 1);
  CHECK(!module.format().empty());
  const pka::Module variables(device, kernelFile("variables.pka"), {});
  CHECK(queue.download(pka::Array<unsigned>(variables.variable("weights"))) == std::vector{1U, 2U, 3U, 4U});
  CHECK(failureOf([&] { pka::Module(device, kernelFile("basic.pka"), {{pka::specConstant(999, 1)}}); }) != PKA_SUCCESS);
}

TEST_CASE_FIXTURE(Fixture, "a prepared launch and a graph take new arguments") {
  const auto number = queue.upload(std::vector{0U});
  const auto appendDigit = module.kernel<unsigned*, unsigned>("appendDigit");
  const pka::Launch launch(appendDigit, {}, number, 1);
  queue.submit(launch);
  launch.setArg(1, 2U);
  const pka::Graph graph = queue.capture([&] {
    queue.submit(launch);
    queue.launch(appendDigit, {}, number, 3);
  });
  CHECK(graph.launchCount() == 2);
  queue.submit(graph);
  graph.setArg(1, 1, 4U);
  queue.submit(graph);
  graph.setConfig(0, {0, 1});
  queue.submit(graph);
  launch.setConfig({0, 1});
  queue.submit(launch);
  CHECK(queue.download(number) == std::vector{123244U});
}

TEST_CASE_FIXTURE(Fixture, "captured host functions outlive their graph, and no more than its work") {
  auto calls = std::make_shared<std::atomic<int>>(0);
  std::promise<void> gate;
  {
    const pka::Graph inner = queue.capture([&] { queue.call([calls] { ++*calls; }); });
    const pka::Graph outer = queue.capture([&] { queue.submit(inner); });
    queue.call([opened = gate.get_future()] { opened.wait(); });
    queue.submit(outer);
    queue.submit(outer);
  }
  gate.set_value();
  queue.synchronize();
  CHECK(*calls == 2);
  CHECK(calls.use_count() == 1);
}

TEST_CASE_FIXTURE(Fixture, "a branch's host functions belong to the graph, and go with it into an update") {
  const pka::Queue side(queue.device());
  auto calls = std::make_shared<std::atomic<int>>(0);
  pka::Graph graph = queue.capture([] {});
  const auto body = [&] {
    side.wait(queue.record());
    CHECK(side.capturing());
    side.call([calls] { ++*calls; });
    queue.wait(side.record());
  };
  graph.update(queue.capture({.branches = true, .lazy = true}, body));
  CHECK(graph.dot().find("host function") != std::string::npos);
  queue.submit(graph);
  queue.submit(graph);
  graph = {};
  queue.synchronize();
  CHECK(*calls == 2);
  CHECK(calls.use_count() == 1);
}

TEST_CASE_FIXTURE(Fixture, "an exception drops a capture") {
  CHECK(failureOf([&] { std::ignore = queue.capture([&] { queue.synchronize(); }); }) == PKA_ERROR_INVALID_STATE);
  CHECK(failureOf([&] { queue.synchronize(); }) == PKA_SUCCESS);

  const auto failAfterTheCaptureHasEnded = [&] {
    queue.endCapture();
    module["saxpi"];
  };
  CHECK(failureOf([&] { std::ignore = queue.capture(failAfterTheCaptureHasEnded); }) == PKA_ERROR_NOT_FOUND);
}

// How arguments reach a kernel, and how wrong ones are refused.
#include <numeric>

#include "kernels/parameters.h"
#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("arguments");

TEST_CASE("every scalar type arrives intact") {
  const Queue queue = makeQueue();
  const Buffer integers = makeBuffer(64), reals = makeBuffer(16);
  const pkaArg_t withHighBits = pkaArgMake(PKA_ARG_U16, 2, 0xABCD'0000'0000 | 65'000);
  REQUIRE_OK(launch(basicKernel("storeScalars"), kOneThread,
                    {pkaArgBuffer(integers), pkaArgBuffer(reals), pkaArgI8(-100), pkaArgU8(200), pkaArgI16(-30'000),
                     withHighBits, pkaArgI32(INT32_MIN), pkaArgF32(-0.375F), pkaArgU32(UINT32_MAX),
                     pkaArgI64(INT64_MIN + 1), pkaArgF64(1e300), pkaArgU64(INT64_MAX)},
                    queue));
  CHECK(download<int64_t>(integers, queue) ==
        std::vector<int64_t>{-100, 200, -30'000, 65'000, INT32_MIN, UINT32_MAX, INT64_MIN + 1, INT64_MAX});
  CHECK(download<double>(reals, queue) == std::vector<double>{-0.375, 1e300});
}

TEST_CASE("structs arrive intact, over-aligned ones too, and are copied during the call") {
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(7 * sizeof(double));
  const pkaKernel_t kernel = basicKernel("storeStructs");
  OverAligned aligned{{2, 0, 3}};
  alignas(8) char unaligned[sizeof(Mixed) + 1];
  const Mixed mixed{4, 5.5, {0, 0, 6}};
  memcpy(unaligned + 1, &mixed, sizeof mixed);
  stall(queue);
  REQUIRE_OK(launch(kernel, kOneThread,
                    {pkaArgBuffer(out), pkaArgI8(1), pkaArgBytes(&aligned, sizeof aligned),
                     pkaArgBytes(unaligned + 1, sizeof mixed), pkaArgI16(7)},
                    queue));
  aligned = {};
  memset(unaligned, 0, sizeof unaligned);
  CHECK(download<double>(out, queue) == std::vector<double>{1, 2, 3, 4, 5.5, 6, 7});
}

TEST_CASE("a large struct, forty arguments and none") {
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(sizeof(Large));
  std::vector<uint32_t> expected(std::size(Large().words));
  std::iota(expected.begin(), expected.end(), 1000);
  REQUIRE_OK(launch(basicKernel("storeLarge"), kOneThread,
                    {pkaArgBuffer(out), pkaArgBytes(expected.data(), sizeof(Large))}, queue));

  std::vector<pkaArg_t> args{pkaArgBuffer(out)};
  for (uint32_t index = 0; index < 40; ++index) args.push_back(pkaArgU32(expected[index] = index));
  REQUIRE_OK(pkaLaunchKernel(basicKernel("storeForty"), &kOneThread, args.data(), args.size(), queue));
  REQUIRE_OK(pkaLaunchKernel(basicKernel("noArguments"), &kOneThread, nullptr, 0, queue));
  CHECK(download<uint32_t>(out, queue) == expected);
}

TEST_CASE("kernels follow pointers inside structs and inside device memory") {
  const Queue queue = makeQueue();
  const Buffer first = makeBuffer(4), second = makeBuffer(4), table = upload<char*>({pointerOf(second)}, queue);
  const Indirect targets{reinterpret_cast<unsigned*>(pointerOf(first)), reinterpret_cast<unsigned**>(pointerOf(table))};
  REQUIRE_OK(
      launch(basicKernel("storeIndirectly"), kOneThread, {pkaArgBytes(&targets, sizeof targets), pkaArgU32(8)}, queue));
  CHECK_EQ(download<uint32_t>(first, queue)[0], 8);
  CHECK_EQ(download<uint32_t>(second, queue)[0], 9);
}

TEST_CASE("a kernel sees the address that it was given, however it was spelled") {
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(8), target = makeBuffer(100), empty = makeBuffer(0);
  char* const base = pointerOf(target);
  const std::pair<pkaArg_t, char*> cases[] = {{pkaArgBuffer(target), base},
                                              {pkaArgPointer(nullptr), nullptr},
                                              {pkaArgPointer(base + 99), base + 99},
                                              {pkaArgBuffer(empty), nullptr},
                                              {pkaArgBytes(static_cast<const void*>(&base), sizeof base), base}};
  for (const auto& [arg, expected] : cases) {
    REQUIRE_OK(launch(basicKernel("storeAddress"), kOneThread, {pkaArgBuffer(out), arg}, queue));
    CHECK(download<char*>(out, queue)[0] == expected);
  }
}

TEST_CASE_FIXTURE(Digits, "signedness is not checked, and bytes fit any parameter of their size") {
  const uint32_t two = 2;
  CHECK_OK(launch(kernel, kOneThread, {pkaArgBuffer(number), pkaArgI32(1)}, queue));
  CHECK_OK(launch(kernel, kOneThread, {pkaArgBuffer(number), pkaArgBytes(&two, 4)}, queue));
  CHECK_EQ(read(), 12);
}

TEST_CASE("a wrong argument is refused with its place, both types and the signature, and nothing runs") {
  const Queue queue = makeQueue();
  const Buffer buffer = upload<float>({1}, queue);
  const pkaKernel_t saxpy = basicKernel("saxpy");
  const pkaArg_t n = pkaArgI32(1), a = pkaArgF32(2), x = pkaArgBuffer(buffer);
  const std::string signature = textOf(saxpy, PKA_KERNEL_SIGNATURE);
  CHECK_EQ(signature, "saxpy(i32, f32, ptr, ptr)");
  const auto with = [&](Args args) { return launch(saxpy, kOneThread, args, queue); };
  constexpr pkaResult_t kMismatch = PKA_ERROR_ARGUMENT_MISMATCH;
  CHECK_RESULT(with({n, pkaArgF64(2), x, x}), kMismatch, "argument 1", "f64 (8 bytes)", "f32 (4 bytes)", signature);
  CHECK_RESULT(with({n, pkaArgF16(0x4000), x, x}), kMismatch, "argument 1", "f16", signature);
  CHECK_RESULT(with({n, pkaArgBF16(0x4000), x, x}), kMismatch, "argument 1", "bf16", signature);
  CHECK_RESULT(with({n, pkaArgI32(2), x, x}), kMismatch, "argument 1", signature);
  CHECK_RESULT(with({a, a, x, x}), kMismatch, "argument 0", signature);
  CHECK_RESULT(with({pkaArgI64(1), a, x, x}), kMismatch, "argument 0", signature);
  CHECK_RESULT(with({x, a, x, x}), kMismatch, "argument 0", signature);
  CHECK_RESULT(with({n, a, pkaArgF64(0), x}), kMismatch, "argument 2", signature);
  CHECK_RESULT(with({n, a, x, pkaArgU64(0)}), kMismatch, "argument 3", signature);
  CHECK_RESULT(with({n, a, x, pkaArgLocal(8)}), kMismatch, "argument 3", signature);
  CHECK_RESULT(with({n, a, x, pkaArgBytes(&x, 12)}), kMismatch, "argument 3", "12", signature);
  CHECK_RESULT(with({n, a, x}), kMismatch, "3", "4", signature);
  CHECK_RESULT(with({n, a, x, x, x}), kMismatch, "5", "4", signature);
  CHECK_EQ(download<float>(buffer, queue)[0], 1);
}

TEST_CASE_FIXTURE(Digits, "a malformed argument is refused") {
  const auto with = [&](pkaArg_t first, pkaArg_t second) { return launch(kernel, kOneThread, {first, second}, queue); };
  const pkaArg_t target = pkaArgBuffer(number), one = pkaArgU32(1);
  for (const pkaArg_t& malformed :
       {pkaArgMake(0, 4, 1), pkaArgMake(19, 4, 1), pkaArgMake(UINT32_MAX, 4, 1), pkaArgMake(PKA_ARG_I64, 4, 1),
        pkaArgMake(PKA_ARG_POINTER, 4, 1), pkaArgBytes(nullptr, 4)}) {
    CAPTURE(malformed.type);
    const pkaResult_t result = with(target, malformed);
    CHECK_RESULT(result, result == PKA_ERROR_INVALID_VALUE ? result : PKA_ERROR_ARGUMENT_MISMATCH, "argument 1");
  }
  CHECK_RESULT(with(pkaArgBuffer(nullptr), one), PKA_ERROR_INVALID_HANDLE, "argument 0");
  CHECK_RESULT(with(pkaArgBuffer(makeBuffer(4).destroy()), one), PKA_ERROR_INVALID_HANDLE, "argument 0");
  CHECK_RESULT(with(pkaArgBuffer(reinterpret_cast<pkaBuffer_t>(pointerOf(number))), one), PKA_ERROR_INVALID_HANDLE);
  CHECK_EQ(read(), 0);
}

TEST_CASE_FIXTURE(Digits, "a raw block is taken as the image's own parameters") {
  struct {
    char* target;
    uint32_t digit;
  } block{pointerOf(number), 6};
  stall(queue);
  REQUIRE_OK(pkaLaunchKernelRaw(kernel, &kOneThread, &block, 12, queue));
  block.digit = 7;
  const Graph graph = capture(queue, [&] { REQUIRE_OK(pkaLaunchKernelRaw(kernel, &kOneThread, &block, 12, queue)); });
  block.digit = 8;
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaLaunchKernelRaw(basicKernel("noArguments"), &kOneThread, nullptr, 0, queue));
  CHECK_EQ(read(), 67);
}

TEST_CASE("several local parameters get memory of their own, the last also from sharedBytes") {
  SKIP_UNLESS(takes(PKA_FORMAT_SPIRV), "only SPIR-V has local parameters");
  SKIP_UNLESS_BUILT("opencl_features.spv");
  const Module module = loadModule("kernels/opencl_features.spv");
  const pkaKernel_t kernel = getKernel(module, "twoLocals");
  CHECK_EQ(paramOf(kernel, 1).kind, PKA_PARAM_LOCAL);
  CHECK_EQ(paramOf(kernel, 1).size, 0);
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(256);
  const pkaArg_t target = pkaArgBuffer(out), tile = pkaArgLocal(256);
  const auto checkStep = [&](uint32_t step) {
    const std::vector<uint32_t> words = download<uint32_t>(out, queue);
    for (uint32_t i = 0; i < 64; ++i) REQUIRE_EQ(words[i], (63 - i) * (1 + step));
  };
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
  REQUIRE_OK(launch(kernel, config, {target, tile, pkaArgU32(100), tile}, queue));
  checkStep(100);
  const uint64_t raw[] = {reinterpret_cast<uintptr_t>(pointerOf(out)), 256, 200, 256};
  REQUIRE_OK(pkaLaunchKernelRaw(kernel, &config, raw, sizeof raw, queue));
  checkStep(200);
  CHECK_RESULT(pkaLaunchKernelRaw(kernel, &config, raw, 19, queue), PKA_ERROR_ARGUMENT_MISMATCH);
  CHECK_RESULT(launch(kernel, config, {target, target, pkaArgU32(1), tile}, queue), PKA_ERROR_ARGUMENT_MISMATCH);
  const pkaArg_t overHalf = pkaArgLocal(attribute(PKA_DEVICE_MAX_SHARED_BYTES) / 2 + 4);
  CHECK_RESULT(launch(kernel, config, {target, overHalf, pkaArgU32(1), overHalf}, queue),
               PKA_ERROR_INVALID_LAUNCH_CONFIG);
  config.sharedBytes = 256;
  REQUIRE_OK(launch(kernel, config, {target, tile, pkaArgU32(300)}, queue));
  checkStep(300);
}

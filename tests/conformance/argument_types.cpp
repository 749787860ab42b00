// Arguments of the right size but the wrong type are refused, wherever both sides state a type.
#include <complex>

#include "kernels/parameters.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr pkaResult_t kMismatch = PKA_ERROR_ARGUMENT_MISMATCH;

struct Typed {
  Queue queue = makeQueue();
  Module module = loadModule("kernels/typed.pka");
  Buffer out = upload<float>({-1}, queue);
  Buffer in = upload<float>({1, 2, 3, 4}, queue);

  [[nodiscard]] pkaResult_t run(const std::string& kernel, Args args) const {
    return launch(getKernel(module, kernel), kOneThread, args, queue);
  }
  [[nodiscard]] pkaResult_t store(const std::string& kernel, pkaArg_t value) const {
    return run(kernel, {pkaArgBuffer(out), value});
  }
  [[nodiscard]] float stored(const std::string& kernel, pkaArg_t value) const {
    REQUIRE_OK(store(kernel, value));
    return download<float>(out, queue)[0];
  }
  [[nodiscard]] pkaArg_t holding(uint32_t element) const { return pkaArgOf(pkaArgBuffer(in), element); }
};

}  // namespace

TEST_SUITE_BEGIN("argument types");

TEST_CASE_FIXTURE(Typed, "a pointer takes its own element type, and memory of no stated type") {
  for (const uint32_t wrong : {PKA_ARG_F64, PKA_ARG_F16, PKA_ARG_I32, PKA_ARG_U8, PKA_ARG_BOOL, PKA_ARG_STRUCT}) {
    CAPTURE(wrong);
    CHECK_RESULT(run("twice", {holding(wrong)}), kMismatch, "argument 0", "'float* x'", "untyped");
    CHECK_RESULT(run("twice", {pkaArgOf(pkaArgPointer(pointerOf(in)), wrong)}), kMismatch, "argument 0");
  }
  CHECK_RESULT(run("twice", {holding(PKA_ARG_F64)}), kMismatch, "holds f64");
  CHECK_OK(run("twice", {holding(PKA_ARG_F32)}));
  CHECK_OK(run("twice", {pkaArgOf(holding(PKA_ARG_F64), 0)}));
  CHECK_EQ(download<float>(in, queue)[0], 4);
  for (const uint32_t unknown : {uint32_t{PKA_ARG_LOCAL}, 31U, 32U + PKA_ARG_F32, 256U + PKA_ARG_F32}) {
    CHECK_RESULT(run("twice", {holding(unknown)}), PKA_ERROR_INVALID_VALUE, "argument 0", "unknown type");
  }
}

TEST_CASE_FIXTURE(Typed, "an extern \"C\" kernel's types are known too") {
  CHECK_RESULT(run("twiceInC", {holding(PKA_ARG_F64), holding(PKA_ARG_F64), pkaArgBool(1)}), kMismatch, "'float* x'");
  CHECK_RESULT(run("twiceInC", {holding(PKA_ARG_F32), holding(PKA_ARG_F32), pkaArgBool(1)}), kMismatch,
               "'double const* unused'");
  CHECK_RESULT(run("twiceInC", {holding(PKA_ARG_F32), holding(PKA_ARG_F64), pkaArgU8(2)}), kMismatch, "'bool on'");
  CHECK_OK(run("twiceInC", {holding(PKA_ARG_F32), holding(PKA_ARG_F64), pkaArgBool(1)}));
  CHECK_EQ(download<float>(in, queue)[0], 2);
}

TEST_CASE_FIXTURE(Typed, "float4* takes floats, and void* and a pointer to a struct take anything") {
  CHECK_EQ(stored("sumLanes", holding(PKA_ARG_F32)), 10);
  CHECK_OK(store("sumLanes", holding(PKA_ARG_STRUCT)));
  CHECK_RESULT(store("sumLanes", holding(PKA_ARG_F64)), kMismatch, "float4 const*");

  const auto copyByte = [&](uint32_t any, uint32_t bytes, uint32_t flags, uint32_t rows) {
    return run("copyByte", {holding(any), holding(bytes), holding(flags), holding(any), holding(rows)});
  };
  CHECK_OK(copyByte(PKA_ARG_F64, PKA_ARG_I8, PKA_ARG_BOOL, PKA_ARG_POINTER));
  CHECK_OK(copyByte(PKA_ARG_STRUCT, PKA_ARG_BOOL, PKA_ARG_BOOL, PKA_ARG_U64));
  CHECK_RESULT(copyByte(PKA_ARG_F32, PKA_ARG_F32, PKA_ARG_BOOL, PKA_ARG_POINTER), kMismatch, "argument 1");
  CHECK_RESULT(copyByte(PKA_ARG_F32, PKA_ARG_U8, PKA_ARG_U8, PKA_ARG_POINTER), kMismatch, "argument 2");
  CHECK_RESULT(copyByte(PKA_ARG_F32, PKA_ARG_U8, PKA_ARG_BOOL, PKA_ARG_F32), kMismatch, "argument 4");
}

TEST_CASE_FIXTURE(Typed, "a struct takes no number or pointer, and a number no struct") {
  const std::complex<float> z(1, 2);
  const pkaArg_t complex = pkaArgOf(pkaArgStruct(&z, sizeof z), PKA_ARG_F32);
  const View view{reinterpret_cast<const float*>(pointerOf(in))};
  for (const pkaArg_t& wrong : {pkaArgBuffer(in), pkaArgPointer(view.data), pkaArgF64(1), pkaArgI64(1)}) {
    CHECK_RESULT(store("storeSecond", wrong), kMismatch, "a struct by value", "'float2 value'");
    CHECK_RESULT(store("storeFirstOfView", wrong), kMismatch, "'View value'");
  }
  CHECK_RESULT(store("storeSecond", pkaArgOf(complex, PKA_ARG_I32)), kMismatch, "holds i32");
  CHECK_RESULT(store("storeDouble", complex), kMismatch, "is a struct", "'double value'");
  CHECK_RESULT(run("twice", {complex}), kMismatch, "is a struct");
  CHECK_EQ(download<float>(out, queue)[0], -1);

  const double three = 3;
  CHECK_EQ(stored("storeSecond", complex), 2);
  CHECK_EQ(stored("storeFirstOfView", pkaArgStruct(&view, sizeof view)), 1);
  CHECK_EQ(stored("storeDouble", pkaArgBytes(&three, sizeof three)), 3);
}

TEST_CASE_FIXTURE(Typed, "half, bfloat16 and short are three types") {
  constexpr uint16_t kHalfOneAndAHalf = 0x3E00;
  CHECK_EQ(textOf(getKernel(module, "storeHalf"), PKA_KERNEL_SIGNATURE), "storeHalf(ptr, f16)");
  CHECK_EQ(stored("storeHalf", pkaArgF16(kHalfOneAndAHalf)), 1.5);
  CHECK_RESULT(store("storeHalf", pkaArgBF16(0x3FC0)), kMismatch, "bf16", "value");
  CHECK_RESULT(store("storeHalf", pkaArgI16(1)), kMismatch, "i16");
  CHECK_RESULT(store("storeShort", pkaArgF16(kHalfOneAndAHalf)), kMismatch, "'short value'");
}

TEST_CASE_FIXTURE(Typed, "a bool is 0 or 1") {
  const uint8_t two = 2;
  CHECK_EQ(stored("storeFlag", pkaArgBool(256)), 1);
  CHECK_EQ(stored("storeFlag", pkaArgMake(PKA_ARG_U8, 1, 256)), 0);
  for (const pkaArg_t& wrong : {pkaArgU8(2), pkaArgI8(-1), pkaArgMake(PKA_ARG_BOOL, 1, 2), pkaArgBytes(&two, 1)}) {
    CHECK_RESULT(store("storeFlag", wrong), kMismatch, "0 or 1");
  }
}

TEST_CASE_FIXTURE(Typed, "an enum and a template's alias are not taken for structs") {
  CHECK_EQ(stored("storeMode", pkaArgI32(1)), 1);
  CHECK_RESULT(store("storeMode", pkaArgF32(1)), kMismatch, "'int value'");
  CHECK_EQ(stored("storeAliased", pkaArgF32(2.5)), 2.5);
}

TEST_CASE_FIXTURE(Typed, "launch handles and graphs check types, and copy structs") {
  std::complex<float> z(1, 2);
  const pkaArg_t floats = pkaArgOf(pkaArgBuffer(out), PKA_ARG_F32), doubles = holding(PKA_ARG_F64);
  const Launch prepared = makeLaunch(getKernel(module, "storeSecond"), kOneThread, {floats, pkaArgStruct(&z, 8)});
  const Graph graph = capture(queue, [&] { REQUIRE_OK(pkaLaunchSubmit(prepared, queue)); });
  z = {};
  CHECK_RESULT(pkaLaunchSetArg(prepared, 0, &doubles), kMismatch, "'float* out'");
  CHECK_RESULT(pkaGraphSetArg(graph, 0, 0, &doubles), kMismatch, "'float* out'");
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(download<float>(out, queue)[0], 2);
}

TEST_CASE_FIXTURE(Typed, "parameters tell their types") {
  const pkaParamInfo_t lanes = paramOf(getKernel(module, "sumLanes"), 1);
  CHECK_EQ(std::string(lanes.typeName), "float4 const*");
  CHECK_EQ(lanes.elementType, PKA_ARG_F32);
  CHECK_EQ(lanes.flags, PKA_PARAM_CONST);
  CHECK_EQ(paramOf(getKernel(module, "sumLanes"), 0).flags, 0);
  CHECK_EQ(paramOf(getKernel(module, "storeSecond"), 1).flags, PKA_PARAM_STRUCT);
  CHECK_EQ(paramOf(getKernel(module, "storeHalf"), 1).elementType, PKA_ARG_F16);
  CHECK_EQ(paramOf(getKernel(module, "copyByte"), 0).elementType, 0);
}

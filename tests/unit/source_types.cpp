// What a symbol or an image's metadata says about each parameter's type.
#include "image/pack.h"
#include "image/param_types.h"
#include "image/source_facts.h"
#include "image/source_type.h"
#include "images.h"

using namespace pka;
using namespace pka::test;

namespace {

// The one parameter of a kernel with that symbol, which PTX declares as `declaration`.
Param paramOf(const std::string& symbol, const std::string& declaration) {
  return describe(ptxWith(concat(".entry ", symbol, "(.param ", declaration, ") {}"))).kernels.at(0).signature.at(0);
}

std::vector<Image> packed(const std::vector<std::string>& texts) {
  std::vector<PackInput> inputs;
  inputs.reserve(texts.size());
  for (const std::string& text : texts) inputs.push_back({"", imageIn(text)});
  return unpackAll(packBundle(std::move(inputs), {{"k", "k"}}));
}

}  // namespace

TEST_SUITE_BEGIN("source types");

TEST_CASE("a spelling gives the type of a pointer's elements") {
  const std::pair<std::string, uint32_t> cases[] = {{"float*", PKA_ARG_F32},
                                                    {"float const volatile* restrict", PKA_ARG_F32},
                                                    {"double const AS1*", PKA_ARG_F64},
                                                    {"float (*) [4][16]", PKA_ARG_F32},
                                                    {"unsigned long long*", PKA_ARG_U64},
                                                    {"uchar4*", PKA_ARG_U8},
                                                    {"double4_32a*", PKA_ARG_F64},
                                                    {"__half2*", PKA_ARG_F16},
                                                    {"__nv_bfloat16*", PKA_ARG_BF16},
                                                    {"__nv_bfloat162*", PKA_ARG_BF16},
                                                    {"c10::BFloat16 const*", PKA_ARG_BF16},
                                                    {"HIP_vector_type<int, 4u>*", PKA_ARG_I32},
                                                    {"cuda::std::__4::complex<double>*", PKA_ARG_F64},
                                                    {"float _Complex*", PKA_ARG_F32},
                                                    {"short __vector(8)*", PKA_ARG_I16},
                                                    {"float const* const*", PKA_ARG_POINTER},
                                                    {"char16_t const*", PKA_ARG_U16},
                                                    {"char32_t*", PKA_ARG_U32},
                                                    {"wchar_t*", PKA_ARG_I32},
                                                    {"void*", 0},
                                                    {"float16*", 0},
                                                    {"mine::float4*", 0},
                                                    {"Box<float>*", 0},
                                                    {"std::array<Box<float>, 2ul>*", 0},
                                                    {"std::complex<float>::value_type*", 0}};
  for (const auto& [spelling, element] : cases) {
    INFO(spelling);
    CHECK(readSourceType(spelling).isPointer);
    CHECK_EQ(readSourceType(spelling).element, element);
  }
  CHECK(readSourceType("float const*").isConst);
  CHECK_FALSE(readSourceType("float* const").isConst);
  CHECK_FALSE(readSourceType("float const**").isConst);
}

TEST_CASE("the source's type outranks the compiler's") {
  CHECK_EQ(typeName(paramOf("_Z1k6__half", ".align 2 .b8 p[2]")), "f16");
  CHECK_EQ(typeName(paramOf("_Z1k13__nv_bfloat16", ".u16 p")), "bf16");
  CHECK(paramOf("_Z1k4View", ".u64 .ptr .global p").isStruct);
  CHECK(paramOf("_Z1k6float2", ".b64 p").isStruct);
  CHECK_EQ(typeName(paramOf("_Z1k4Mode", ".u32 p")), "i32");
}

TEST_CASE("a type that may mean something else is left out") {
  CHECK_EQ(typeName(paramOf("_Z1kIfEvN6TraitsIT_E4RealE", ".f32 p")), "f32");
  CHECK_EQ(typeName(paramOf("_Z1kPFviE", ".u64 p")), "ptr|i64");
  CHECK_EQ(typeName(paramOf("_Z1kRf", ".u64 p")), "ptr|i64");
  CHECK(paramOf("_Z1kd", ".u32 p").type == "");
  CHECK(paramOf("_Z1kPfi", ".u64 p").type == "");
}

TEST_CASE("a vector of three takes the room of four in OpenCL C, but not in CUDA") {
  Param openCl{sizeof(void*), ParamKind::Pointer};
  addOpenClType(openCl, "float3*");
  CHECK_EQ(readSourceType(openCl.type).element, PKA_ARG_F32);
  CHECK_EQ(readSourceType(openCl.type).lanes, 4);
  CHECK_EQ(readSourceType(paramOf("_Z1kP6float3", ".u64 p").type).lanes, 3);
}

TEST_CASE("a long type is shortened, and is still a pointer to const") {
  const std::string symbol = concat("_Z1kPK3BoxI300", std::string(300, 'x'), 'E');
  CHECK(paramOf(symbol, ".u64 p").type == "Box<...> const*");
}

TEST_CASE("an image of a bundle keeps its own types, and learns those that it lacks") {
  const std::vector<Image> images =
      packed({ptxWith(".entry _Z1kPf(.param .u64 p) {}", "sm_70"), ptxWith(".entry _Z1kPd(.param .u64 p) {}", "sm_80"),
              ptxWith(".entry k(.param .u64 p) {}", "sm_90")});
  std::vector<std::string> types;
  types.reserve(images.size());
  for (const Image& image : images) types.emplace_back(image.description.kernels.at(0).signature.at(0).type);
  CHECK_EQ(join(types, " "), "float* double* float*");
}

TEST_CASE("a bundle keeps what the compiler says about a kernel, for any target") {
  PackInput input{"", imageIn(ptxWith(".entry k(.param .u64 a, .param .u32 b, .param .u64 c) {}"))};
  Kernel& compiled = input.image.description.kernels.at(0);
  const IndexUse indices{.thread = IndexUse::kX | IndexUse::kZ, .block = IndexUse::kY, .gridSize = IndexUse::kZ};
  CHECK_THROWS_WITH(addSourceFacts(compiled, {{{"x", "float*"}}}),
                    "the source declares 1 parameters, but the compiled kernel is k(ptr|i64, i32, ptr|i64)");
  addSourceFacts(compiled, {{{"x", "float const*"}, {"n", "unsigned int"}, {"at", "Point", true}}, indices});

  const Kernel kernel = unpackAll(packBundle({input})).at(0).description.kernels.at(0);
  std::vector<std::string> params;
  params.reserve(kernel.signature.size());
  for (const Param& param : kernel.signature) params.push_back(concat(param.type, ' ', param.name));
  CHECK_EQ(join(params, ", "), "float const* x, unsigned int n, Point at");
  CHECK_EQ(formatSignature("k", kernel.signature), "k(ptr, i32, bytes[8])");
  CHECK(kernel.signature.at(2).isStruct);
  CHECK(kernel.indices == indices);
}

// Which built-in indices the readers find that a kernel reads.
#include "unit/images.h"

namespace pka::test {
namespace {

// The axes of threadIdx, blockIdx, blockDim and gridDim: "xy x - -".
std::string indicesOf(const Description& description, const std::string& name) {
  const std::optional<IndexUse> indices = kernelIn(description, name).indices;
  if (!indices) return "unknown";
  std::vector<std::string> parts;
  for (const std::uint8_t axes : {indices->thread, indices->block, indices->blockSize, indices->gridSize}) {
    parts.push_back(
        axes == 0 ? "-"
                  : concat((axes & 1U) != 0 ? "x" : "", (axes & 2U) != 0 ? "y" : "", (axes & 4U) != 0 ? "z" : ""));
  }
  return join(parts, " ");
}

}  // namespace

TEST_CASE("a PTX kernel reads the indices of its own body and of the functions that it reaches") {
  const Description ptx = describe(ptxWith(R"(
      .extern .func (.param .b32 r) vprintf(.param .b64 a);
      .func (.param .b32 r) row(.param .b32 a);
      .entry none() { call.uni (r), vprintf, (a); /* %tid.x */ }
      .entry own() { mov.u32 %r1, %tid.x; { mov.u32 %r2, %nctaid.z; } }
      .entry lane() { mov.u32 %r1, %laneid; }
      .entry whole() { mov.v4.u32 {%r1, %r2, %r3, %r4}, %ctaid; }
      .entry caller() { call.uni (r), row, (a); }
      .entry aliased() { call other; }
      .entry indirect() { call viaPointer; }
      .entry clustered() { mov.u32 %r1, %clusterid.x; }
      .func inner() { mov.u32 %r1, %ntid.y; call (r), row, (a); }
      .func (.param .b32 r) row(.param .b32 a) { mov.u32 %r1, %ctaid.y; call inner; }
      .func viaPointer() { mov.u32 %r1, %tid.x; call %rd1, (a), prototype; }
      .alias other, inner;)"));
  CHECK(indicesOf(ptx, "none") == "- - - -");
  CHECK(indicesOf(ptx, "own") == "x - - z");
  CHECK(indicesOf(ptx, "lane") == "x - - -");
  CHECK(indicesOf(ptx, "whole") == "- xyz - -");
  CHECK(indicesOf(ptx, "caller") == "- y y -");
  CHECK(indicesOf(ptx, "aliased") == "- y y -");
  CHECK(indicesOf(ptx, "indirect") == "unknown");
  CHECK(indicesOf(ptx, "clustered") == "unknown");
}

TEST_CASE("a long chain of calls is followed in linear time") {
  constexpr int kDepth = 100'000;
  std::string code = ".entry k() { call f0; }";
  for (int i = 0; i < kDepth; ++i) code += concat(".func f", i, "() { call f", i + 1, "; }");
  CHECK(indicesOf(describe(ptxWith(concat(code, ".func f", kDepth, "() { mov.u32 %r1, %tid.z; }"))), "k") == "z - - -");
}

TEST_CASE("real compilers' code gives its indices, and native code does not") {
  CHECK(indicesOf(describe(sample("shapes.ptx")), "saxpy") == "x x x -");
  CHECK(indicesOf(describe(sample("saxpy.spv")), "saxpy") == "x x x -");
  CHECK(indicesOf(describe(sample("shapes_sm90a.cubin")), "saxpy") == "unknown");
}

}  // namespace pka::test

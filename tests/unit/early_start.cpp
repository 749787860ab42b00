#include "image/early_start.h"

#include "unit/images.h"

namespace pka::test {
namespace {

// The kernels whose body begins with the wait. Exactly those must have a mark.
std::string waitingKernels(const std::string& ptx) {
  const std::string changed = allowEarlyStart(ptx).value_or(ptx);
  std::vector<std::string> names;
  for (const Kernel& kernel : describe(changed).kernels) {
    const std::size_t body = changed.find('{', changed.find(concat(".entry ", kernel.symbol, '(')));
    const bool waits =
        changed.compare(body, 22, "{ griddepcontrol.wait;") == 0 || changed.compare(body, 8, "{ { .reg") == 0;
    CHECK(waits == (changed.find(concat(kEarlyStartMark, kernel.symbol, ';')) != std::string::npos));
    if (waits) names.push_back(kernel.symbol);
  }
  return join(names, " ");
}

std::string headerAfterAllowing(const std::string& version, const std::string& target) {
  const auto changed = allowEarlyStart(concat(".version ", version, "\n.target ", target, "\n.entry k() { ret; }"));
  return changed ? concat(describe(*changed).version, ' ', describe(*changed).target) : "unchanged";
}

}  // namespace

TEST_CASE("the wait for an early start changes nothing that a user can see of PTX") {
  const std::string ptx = sample("shapes.ptx");
  const std::string changed = allowEarlyStart(ptx).value();
  const Description before = describe(ptx), after = describe(changed);
  CHECK(variablesOf(after) == variablesOf(before));
  REQUIRE(after.kernels.size() == before.kernels.size());
  for (const Kernel& kernel : before.kernels) {
    CHECK(signatureOf(after, kernel.symbol) == signatureOf(before, kernel.symbol));
  }
  const auto lineOfLastReturn = [](const std::string& text) {
    return std::ranges::count(text.substr(0, text.rfind("ret;")), '\n');
  };
  CHECK(lineOfLastReturn(changed) == lineOfLastReturn(ptx));
  CHECK_FALSE(allowEarlyStart(changed));
}

TEST_CASE("only kernels get the wait, whatever else has braces") {
  CHECK(waitingKernels(ptxWith(R"(
      .extern .entry declared(.param .b32 a);
      .global .b32 table[2] = {1, 2};
      .func helper() { ret; }
      // .entry commented() {
      .entry first() .maxntid 32 .pragma "nounroll"; { { call helper; } ret; }
      .section .debug_str { .b8 0 }
      .weak .entry second() {})")) == "first second");
}

TEST_CASE("a kernel that may read constant memory, or has a wait of its own, is left alone") {
  CHECK(waitingKernels(ptxWith(R"(
      .const .b32 c;
      .entry loads() { ld.const.b32 %r1, [c]; }
      .entry points() { cvta.const.u64 %rd1, c; }
      .entry own() { mov.b32 %r1, 0; griddepcontrol.wait; }
      .func later();
      .entry calls() { call.uni later; }
      .entry plain() { ld.global.nc.b32 %r1, [%rd1]; }
      .func later() { ld.const.b32 %r1, [c]; })")) == "plain");
}

TEST_CASE("the wait is in a loop if the kernel may have a load that could move above it") {
  const auto loops = [](const char* statement) {
    return allowEarlyStart(ptxWith(concat(".entry k() { ", statement, " }"))).value().find("bra") != std::string::npos;
  };
  for (const char* statement : {"ld.global.nc.b32 %r1, [%rd1];", "ld.global.L1::evict_last.nc.b32 %r1, [%rd1];",
                                "ldu.global.b32 %r1, [%rd1];", "tex.1d.v4.s32.s32 {%r1}, [t];", "call f;"}) {
    CHECK_MESSAGE(loops(statement), statement);
  }
  CHECK_FALSE(loops("ld.global.b32 %r1, [%rd1];"));
}

TEST_CASE("the wait raises PTX's version and target only as far as it must") {
  CHECK(headerAfterAllowing("7.0", "sm_70") == "7.8 sm_90");
  CHECK(headerAfterAllowing("8.5", "sm_89, texmode_independent") == "8.5 sm_90");
  CHECK(headerAfterAllowing("8.0", "sm_90a") == "8.0 sm_90a");
  CHECK(headerAfterAllowing("8.7", "sm_120") == "8.7 sm_120");
  CHECK(headerAfterAllowing("6.5", "sm_75") == "unchanged");
  CHECK(headerAfterAllowing("8.0", "sm_61") == "unchanged");
  CHECK(headerAfterAllowing("8.0", "sm_90, debug") == "unchanged");
}

}  // namespace pka::test

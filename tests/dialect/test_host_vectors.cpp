// Vector code against scalar code, for each instruction set that this CPU has and each shape of block.
#include <doctest/doctest.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "dialect/host_objects.h"
#include "plugins/host/engine.h"
#include "plugins/host/vector_code.h"
#include "support/text.h"

namespace pka::test {
namespace {

using Block = std::array<std::uint32_t, 3>;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kBlocks = 5;
constexpr std::array kRows{Block{128, 1, 1}, Block{1024, 1, 1}, Block{100, 1, 1}, Block{7, 1, 1}};
constexpr std::array kBoxes{Block{32, 3, 2}, Block{16, 16, 1}, Block{16, 2, 3},
                            Block{16, 3, 1}, Block{8, 8, 2},   Block{10, 5, 2}};

const host::Module& moduleFor(const std::string& instructionSet, const std::string& bundle = "vectors") {
  static std::map<std::string, host::Module> modules;
  setenv("PKA_HOST_ISA", instructionSet.c_str(), 1);
  const host::Module& module = modules.try_emplace(instructionSet + bundle, hostObjectOf(bundle)).first->second;
  unsetenv("PKA_HOST_ISA");
  return module;
}

std::map<std::string, dialect::HostInstructionSet> instructionSets() {
  using enum dialect::HostInstructionSet;
  std::map<std::string, dialect::HostInstructionSet> sets{{"avx2", Avx2}, {"avx512", Avx512}};
  if (image::kHostArchitecture == "aarch64") sets = {{"neon", Neon}};
  if (std::erase_if(sets, [](const auto& set) { return set.second > host::widestInstructionSet(); }) != 0) {
    MESSAGE("this CPU cannot run the vector code of all instruction sets");
  }
  return sets;
}

// Random words that touch a page with no access, at their start or at their end.
class FencedInput {
 public:
  FencedInput(std::size_t count, bool isAtEnd)
      : mapping_(static_cast<std::uint32_t*>(mmap(nullptr, 3 * kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        words_(mapping_ + (isAtEnd ? 2 * kWords - count : kWords), count) {
    REQUIRE_EQ(mprotect(mapping_ + kWords, kBytes, PROT_READ | PROT_WRITE), 0);
    std::ranges::generate(words_, std::mt19937(count));
  }
  ~FencedInput() { munmap(mapping_, 3 * kBytes); }

  [[nodiscard]] std::span<std::uint32_t> words() const { return words_; }

 private:
  static constexpr std::size_t kWords = 1 << 14;
  static constexpr std::size_t kBytes = kWords * sizeof(std::uint32_t);

  std::uint32_t* mapping_;
  std::span<std::uint32_t> words_;
};

// A kernel of vectors.cu gets the number of input words. One of indices.cu gets other numbers too.
struct Trial {
  std::string bundle;
  std::string kernel;
  Block block;
  Block grid{kBlocks, 1, 1};
  std::optional<int> number;

  [[nodiscard]] std::size_t threads() const { return std::size_t{grid[0]} * grid[1] * block[0] * block[1] * block[2]; }
};

Words run(const Trial& trial, const std::string& instructionSet, std::span<std::uint32_t> input) {
  Words output(16 * trial.threads());
  std::uint32_t* out = output.data();
  std::uint32_t* in = input.data();
  auto count = static_cast<int>(input.size());
  int number = trial.number.value_or(0);
  const std::array<void*, 4> params{&out, &in, &count, &number};
  host::runGrid(
      {moduleFor(instructionSet, trial.bundle).findKernel(trial.kernel), trial.grid, trial.block, params.data()});
  return output;
}

void compareEngines(const Trial& trial) {
  for (const bool isAtEnd : {false, true}) {
    const FencedInput input(trial.threads() - 3, isAtEnd);
    const Words expected = run(trial, "baseline", input.words());
    for (const auto& [set, code] : instructionSets()) {
      const Words found = run(trial, set, input.words());
      const auto [mine, theirs] = std::ranges::mismatch(found, expected);
      if (mine == found.end()) continue;
      FAIL_CHECK(concat(trial.kernel, " with ", set, " in blocks of ", join(trial.block, "x"), " for ",
                        trial.number.value_or(0), ": word ", mine - found.begin(), " is ", *mine, ", not ", *theirs));
    }
  }
}

std::string noteOf(std::string_view name) {
  const image::HostObject object = image::readHostObject(hostObjectOf("vectors"));
  const auto& kernels = object.description.kernels;
  return object.records.at(std::ranges::find(kernels, name, &image::Kernel::symbol) - kernels.begin()).engineNote;
}

}  // namespace

TEST_CASE("vector code gives the results of scalar code") {
  int compared = 0;
  for (const image::Kernel& kernel : image::describeHostObject(hostObjectOf("vectors")).kernels) {
    if (kernel.params.size() != 3) continue;
    const std::string& name = kernel.symbol;
    CHECK_MESSAGE(noteOf(name).starts_with(name.starts_with("scalar") ? "scalar" : "vector"), name, ": ", noteOf(name));
    for (const Block& block : kRows) compareEngines({"vectors", name, block});
    for (const Block& block : name.starts_with("line") ? std::span<const Block>() : kBoxes)
      compareEngines({"vectors", name, block});
    ++compared;
  }
  CHECK_GE(compared, 20);
}

TEST_CASE("clamped, wrapped and divided indices are right at the edges too") {
  for (const int bound : {INT32_MIN, -70, -1, 0, 1, 31, 32, 33, 100, 257, (1 << 30) + 40, INT32_MAX}) {
    for (const Block& block : {Block{64, 2, 1}, Block{16, 4, 1}, Block{8, 8, 1}, Block{50, 1, 1}}) {
      for (const char* kernel : {"clamped", "divided"}) compareEngines({"indices", kernel, block, {7, 2, 1}, bound});
    }
  }
}

TEST_CASE("threads get their own indices in blocks of any width") {
  for (const char* kernel : {"anyWidth", "anyWidthInGridStrides", "ownWidth", "ownWidthByRounding"}) {
    for (const Block& block : {Block{1, 1, 1}, Block{3, 5, 2}, Block{8, 8, 1}, Block{100, 1, 1}}) {
      for (const std::uint32_t blocks : {7, 33, 64}) compareEngines({"indices", kernel, block, {blocks, 2, 1}});
    }
  }
}

TEST_CASE("blocks become one warp wide only if the kernel cannot tell") {
  for (const auto& set : instructionSets()) {
    const auto widths = [&](const char* kernel, std::uint32_t blocks, std::uint32_t threads) {
      const host::Kernel* code = moduleFor(set.first, "indices").findKernel(kernel);
      const host::Cut cut = host::cutForVectors({code, {blocks, 1000, 1}, {threads, 1, 1}});
      return concat(cut.launch.grid[0], " of ", cut.launch.block[0], ", last ", cut.lastWidth);
    };
    CHECK_EQ(widths("anyWidth", 10, 10), "4 of 32, last 4");
    CHECK_EQ(widths("anyWidth", 3, 10), "3 of 10, last 0");
    CHECK_EQ(widths("anyWidth", 1 << 30, 10), "1073741824 of 10, last 0");
    CHECK_EQ(widths("anyWidthInGridStrides", 16, 10), "5 of 32, last 0");
    CHECK_EQ(widths("anyWidthInGridStrides", 10, 10), "10 of 10, last 0");
    CHECK_EQ(widths("ownWidth", 16, 10), "16 of 10, last 0");
    CHECK_EQ(widths("ownWidthByRounding", 16, 10), "16 of 10, last 0");
  }
}

TEST_CASE("a launch gets the widest code that PKA_HOST_ISA allows and that fits its blocks") {
  const auto codeFor = [](const std::string& set, const char* kernel, const Block& block, std::uint32_t blocks = 1) {
    return host::vectorCodeFor({moduleFor(set).findKernel(kernel), {blocks, 1, 1}, block});
  };
  CHECK_EQ(codeFor("baseline", "indices", {64, 1, 1}), nullptr);
  for (const auto& [set, code] : instructionSets()) {
    CHECK_EQ(codeFor(set, "indices", {64, 1, 1})->instructionSet, code);
    CHECK_EQ(codeFor(set, "indices", {16, 16, 1})->shape, dialect::HostBlockShape::RowsOf16);
    CHECK_EQ(codeFor(set, "indices", {10, 5, 2})->shape, dialect::HostBlockShape::Any);
    CHECK_EQ(codeFor(set, "warps", {10, 5, 2}), nullptr);
    // The kernel's `i / 32` is taken for uniform, which it is only while `i` does not overflow.
    CHECK_NE(codeFor(set, "lineDivision", {1024, 1, 1}, 1 << 21), nullptr);
    CHECK_EQ(codeFor(set, "lineDivision", {1024, 1, 1}, (1 << 21) + 1), nullptr);
  }
  CHECK_THROWS_WITH(moduleFor("sse9"), image::kHostArchitecture == "aarch64"
                                           ? "PKA_HOST_ISA is \"sse9\", but must be baseline or neon"
                                           : "PKA_HOST_ISA is \"sse9\", but must be baseline, avx2 or avx512");
  unsetenv("PKA_HOST_ISA");
}

TEST_CASE("a kernel's note says why it is scalar") {
  for (const auto& [kernel, words] : {std::pair{"scalarSpinLock", "may wait for another thread"},
                                      {"scalarShufflesInBothBranches", "may wait for lanes in another branch"},
                                      {"scalarBarriersInBothBranches", "may reach the barrier at line "},
                                      {"scalarRecursion", "paths is recursive"}}) {
    CHECK_MESSAGE(noteOf(kernel).find(words) != std::string::npos, noteOf(kernel));
  }
}

TEST_CASE("vector code names the thread that fails an assertion") {
  REQUIRE(noteOf("failing").starts_with("vector"));
  int guilty = 3 * 256 + 5 * 16 + 9;
  void* const param = &guilty;
  for (const auto& [set, code] : instructionSets()) {
    CHECK_THROWS_WITH(
        host::runGrid({moduleFor(set).findKernel("failing"), {4, 1, 1}, {16, 16, 1}, &param}),
        doctest::Contains("thread (9, 5, 0) of block (3, 0, 0) failed the assertion `global() != guilty"));
  }
}

}  // namespace pka::test

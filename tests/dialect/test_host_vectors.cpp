// Vector code against scalar code, for each instruction set that this CPU has and each shape of block.
#include <doctest/doctest.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <random>

#include "image/container.h"
#include "plugins/host/engine.h"
#include "plugins/host/vector_code.h"
#include "support/text.h"

#include "support/files.h"

namespace pka::test {
namespace {

using Block = std::array<std::uint32_t, 3>;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kBlocks = 5;
constexpr std::array kRows{Block{128, 1, 1}, Block{1024, 1, 1}, Block{100, 1, 1}, Block{7, 1, 1}};
constexpr std::array kBoxes{Block{32, 3, 2}, Block{16, 16, 1}, Block{16, 2, 3},
                            Block{16, 3, 1}, Block{8, 8, 2},   Block{10, 5, 2}};

const std::vector<std::byte>& hostObject() {
  static const std::vector<std::byte> object =
      image::openContainer(image::readFile(besideExecutable("dialect/vectors.pka"))).at(0).unpack().code;
  return object;
}

const host::Module& moduleFor(const std::string& instructionSet) {
  static std::map<std::string, host::Module> modules;
  setenv("PKA_HOST_ISA", instructionSet.c_str(), 1);
  const host::Module& module = modules.try_emplace(instructionSet, hostObject()).first->second;
  unsetenv("PKA_HOST_ISA");
  return module;
}

std::vector<std::string> instructionSets() {
  std::vector<std::string> names{"avx2", "avx512"};
  names.resize(static_cast<std::size_t>(host::widestInstructionSet()));
  if (names.size() < 2) MESSAGE("this CPU cannot run the vector code of all instruction sets");
  return names;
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

Words run(const host::Kernel* kernel, const Block& block, std::span<std::uint32_t> input) {
  Words output(std::size_t{16} * kBlocks * block[0] * block[1] * block[2]);
  std::uint32_t* out = output.data();
  std::uint32_t* in = input.data();
  auto count = static_cast<int>(input.size());
  const std::array<void*, 3> params{&out, &in, &count};
  host::runGrid({kernel, {kBlocks, 1, 1}, block, params.data()});
  return output;
}

void compareEngines(const std::string& name, const Block& block) {
  for (const bool isAtEnd : {false, true}) {
    const FencedInput input(kBlocks * block[0] * block[1] * block[2] - 3, isAtEnd);
    const Words expected = run(moduleFor("baseline").findKernel(name), block, input.words());
    for (const std::string& set : instructionSets()) {
      const Words found = run(moduleFor(set).findKernel(name), block, input.words());
      const auto [mine, theirs] = std::ranges::mismatch(found, expected);
      if (mine == found.end()) continue;
      FAIL_CHECK(concat(name, " with ", set, " in blocks of ", join(block, "x"), ": word ", mine - found.begin(),
                        " is ", *mine, ", not ", *theirs));
    }
  }
}

std::string noteOf(std::string_view name) {
  const image::HostObject object = image::readHostObject(hostObject());
  const auto& kernels = object.description.kernels;
  return object.records.at(std::ranges::find(kernels, name, &image::Kernel::symbol) - kernels.begin()).engineNote;
}

}  // namespace

TEST_CASE("vector code gives the results of scalar code") {
  int compared = 0;
  for (const image::Kernel& kernel : image::describeHostObject(hostObject()).kernels) {
    if (kernel.params.size() != 3) continue;
    const std::string& name = kernel.symbol;
    CHECK_MESSAGE(noteOf(name).starts_with(name.starts_with("scalar") ? "scalar" : "vector"), name, ": ", noteOf(name));
    for (const Block& block : kRows) compareEngines(name, block);
    for (const Block& block : name.starts_with("line") ? std::span<const Block>() : kBoxes) compareEngines(name, block);
    ++compared;
  }
  CHECK_GE(compared, 20);
}

TEST_CASE("a launch gets the widest code that PKA_HOST_ISA allows and that fits its blocks") {
  const auto codeFor = [](const std::string& set, const char* kernel, const Block& block, std::uint32_t blocks = 1) {
    return host::vectorCodeFor({moduleFor(set).findKernel(kernel), {blocks, 1, 1}, block});
  };
  CHECK_EQ(codeFor("baseline", "indices", {64, 1, 1}), nullptr);
  int level = 0;
  for (const std::string& set : instructionSets()) {
    CHECK_EQ(static_cast<int>(codeFor(set, "indices", {64, 1, 1})->instructionSet), ++level);
    CHECK_EQ(codeFor(set, "indices", {16, 16, 1})->shape, dialect::HostBlockShape::RowsOf16);
    CHECK_EQ(codeFor(set, "indices", {10, 5, 2})->shape, dialect::HostBlockShape::Any);
    CHECK_EQ(codeFor(set, "warps", {10, 5, 2}), nullptr);
    // The kernel's `i / 32` is taken for uniform, which it is only while `i` does not overflow.
    CHECK_NE(codeFor(set, "lineDivision", {1024, 1, 1}, 1 << 21), nullptr);
    CHECK_EQ(codeFor(set, "lineDivision", {1024, 1, 1}, (1 << 21) + 1), nullptr);
  }
  CHECK_THROWS_WITH(moduleFor("sse9"), "PKA_HOST_ISA is \"sse9\", but must be baseline, avx2 or avx512");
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
  for (const std::string& set : instructionSets()) {
    CHECK_THROWS_WITH(
        host::runGrid({moduleFor(set).findKernel("failing"), {4, 1, 1}, {16, 16, 1}, &param}),
        doctest::Contains("thread (9, 5, 0) of block (3, 0, 0) failed the assertion `global() != guilty"));
  }
}

}  // namespace pka::test

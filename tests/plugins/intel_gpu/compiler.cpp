// What Intel's GPU compiler makes of the modules that the plugin gives it.
#include <cstdlib>
#include <filesystem>

#include "support/files.h"
#include "support/work.h"

using namespace pka::test;
namespace fs = std::filesystem;

namespace {

bool hasDoubles() { return std::getenv("ProductFamilyOverride") == std::string_view("pvc"); }

// With zeros for all values, which is safe since nothing executes.
void launchOnce(pkaKernel_t kernel, pkaQueue_t queue) {
  static const std::vector<char> kZeros(4096);
  const Buffer buffer = makeBuffer(4096);
  std::vector<pkaArg_t> args;
  for (uint32_t index = 0; index < attributeOf(kernel, PKA_KERNEL_PARAM_COUNT); ++index) {
    const pkaParamInfo_t param = paramOf(kernel, index);
    args.push_back(param.kind == PKA_PARAM_POINTER ? pkaArgBuffer(buffer)
                   : param.kind == PKA_PARAM_LOCAL ? pkaArgLocal(256)
                                                   : pkaArgBytes(kZeros.data(), std::max(param.size, 1U)));
  }
  pkaLaunchConfig_t config = kOneThread;
  REQUIRE_OK(pkaKernelSuggestLaunch(&config, kernel, 1000, 0));
  CHECK_OK(pkaLaunchKernel(kernel, &config, args.data(), args.size(), queue));
}

// Makes the compiler list what it generates. That works only before the process's first module.
class Listings {
 public:
  Listings() {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
    setenv("IGC_ShaderDumpEnable", "1", 1);
    setenv("IGC_DumpToCustomDir", folder_.c_str(), 1);
  }
  Listings(const Listings&) = delete;
  Listings& operator=(const Listings&) = delete;
  ~Listings() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  // Joins the listings with this extension that loading the module leaves.
  std::string of(const std::string& file, const char* options, const std::string& extension) const {
    for (const auto& entry : fs::directory_iterator(folder_)) fs::remove(entry);
    Module module;
    REQUIRE_OK(loadWith(module, file, options));
    std::string text;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (entry.path().extension() == extension) text += readFile(entry.path());
    }
    REQUIRE_FALSE(text.empty());
    return text;
  }

 private:
  std::string folder_ = (fs::temp_directory_path() / "pka-listings-XXXXXX").string();
};

size_t countOf(std::string_view text, std::string_view word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_SUITE_BEGIN("compiler");

// The module from DPC++ is left out: it is much newer than this compiler, which crashes on it, in ocloc too.
TEST_CASE("every kernel of the tests compiles, and the driver accepts its launch") {
  const Queue queue = makeQueue();
  for (const char* file :
       {"dialect/kernels.pka", "kernels/basic.pka", "kernels/fault.pka", "kernels/huge_symbol.pka", "kernels/names.pka",
        "kernels/opencl_features.spv", "kernels/saxpy.spv", "kernels/spin.pka", "kernels/tiny.pka", "kernels/typed.pka",
        "kernels/units.pka", "kernels/variables.pka", "../lib/pka/self_test.pka", "../lib/pka/transfer.pka"}) {
    CAPTURE(std::string(file));
    const Module module = loadModule(file);
    uint32_t count = 0, launched = 0;
    REQUIRE_OK(pkaModuleGetKernelCount(&count, module));
    for (uint32_t index = 0; index < count; ++index) {
      CAPTURE(index);
      pkaKernel_t kernel = nullptr;
      const Outcome found = Outcome::of(pkaModuleGetKernelByIndex(&kernel, module, index));
      if (!hasDoubles() && found == Outcome::expected(PKA_ERROR_NOT_SUPPORTED, {"uses double"})) continue;
      REQUIRE_EQ(found, Outcome::expected(PKA_SUCCESS));
      launchOnce(kernel, queue);
      ++launched;
    }
    CHECK_GE(2 * launched, std::max(count, 1U));
    CHECK_OK(pkaQueueSynchronize(queue));
  }
}

// This driver is too old to emulate double.
TEST_CASE("a GPU without double refuses by name the kernels that use it, and takes the others") {
  const Queue queue = makeQueue();
  const Module module = loadModule("doubles.pka");
  for (const char* name : {"doubleLiteral", "doubleFunction", "doubleData"}) {
    pkaKernel_t kernel = nullptr;
    if (hasDoubles()) {
      launchOnce(getKernel(module, name), queue);
    } else {
      CHECK_RESULT(pkaModuleGetKernel(&kernel, module, name), PKA_ERROR_NOT_SUPPORTED, name, "uses double", "0.1f");
    }
  }
  for (const char* name : {"onlyFloat", "wideIntegers"}) launchOnce(getKernel(module, name), queue);
}

TEST_CASE("the driver takes specialization constants, and options for double") {
  const pkaSpecConstant_t constant{7, 4, 71};
  Module module;
  REQUIRE_OK(loadWith(module, "kernels/spec_constants.spv", {sizeof(pkaModuleOptions_t), 1, &constant}));
  launchOnce(getKernel(module, "storeConstants"), makeQueue());
  CHECK_OK(loadWith(module, "kernels/tiny.pka", "-ze-fp64-gen-emu -ze-poison-unsupported-fp64-kernels"));
}

TEST_CASE("a module that lacks a function is refused") {
  Module module;
  CHECK_RESULT(loadWith(module, "kernels/unlinked.spv", nullptr), PKA_ERROR_INVALID_IMAGE);
}

TEST_SUITE_BEGIN("code");

TEST_CASE_FIXTURE(Listings,
                  "sqrt is exact unless the user asks for speed, and a kernel walks its block along x first") {
  constexpr const char* kFile = "kernels/opencl_features.spv";
  constexpr std::string_view kApproximateRoot = "math.sqt";
  CHECK_EQ(countOf(of(kFile, nullptr, ".asm"), kApproximateRoot), 0);
  CHECK_EQ(countOf(of(kFile, "-cl-mad-enable", ".asm"), kApproximateRoot), 0);
  CHECK_GT(countOf(of(kFile, "-cl-fast-relaxed-math", ".asm"), kApproximateRoot), 0);

  CHECK_GT(countOf(of("kernels/tiny.pka", nullptr, ".ll"), R"(!{!"dim2", i32 2})"), 0);  // z comes last
}

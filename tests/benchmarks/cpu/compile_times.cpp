// How long compiling at run time takes for a small kernel, beside nvcc and NVRTC.
#include <cstdlib>
#include <filesystem>
#include <pka/compile.hpp>

#include "compiler/driver/system.h"
#include "cpu/groups.h"
#include "harness/report.h"
#include "support/files.h"
#include "support/text.h"

#ifdef PKA_HAVE_NVRTC
#include <nvrtc.h>
#endif

namespace pka::benchmark {
namespace {

constexpr double kSeconds = 5;

// No cache has seen it before.
std::string newSource() {
  static int count = 0;
  return concat("__global__ void saxpy(int n, float a, const float* x, float* y) {\n",
                "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) y[i] += a * x[i] + ", ++count,
                ";\n}\n");
}

Side withNvcc(const compiler::TemporaryFolder& folder) {
  const std::string nvcc = compiler::findProgram("nvcc");
  expect(!nvcc.empty(), "nvcc is not in PATH");
  return [nvcc, source = folder.file("k.cu"), ptx = folder.file("k.ptx")] {
    compiler::writeText(source, newSource());
    return timeOnce([&] { compiler::runOrThrow({nvcc, "-ptx", "-arch=sm_90", source, "-o", ptx}); });
  };
}

#ifdef PKA_HAVE_NVRTC
double withNvrtc() {
  return timeOnce([] {
    const char* option = "-arch=compute_90";
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, newSource().c_str(), "k.cu", 0, nullptr, nullptr);
    expect(nvrtcCompileProgram(program, 1, &option) == NVRTC_SUCCESS, "NVRTC failed");
    nvrtcDestroyProgram(&program);
  });
}
#endif

// The whole call, with an empty cache each time.
Side missOnHost(const std::string& cache) {
  return [cache] {
    std::filesystem::remove_all(cache);
    return timeOnce([] { compile(Device::select("host"), newSource()); });
  };
}

// What a miss takes before the driver loads the result. It needs no device.
Side compilerAlone(const compiler::TemporaryFolder& folder, const std::string& target) {
  return [&folder, target] {
    save(folder.file("request"), compiler::Request{.step = compiler::Request::Step::CompileText,
                                                   .target = compiler::parseTarget(target),
                                                   .inputs = {"k.cu"},
                                                   .output = folder.file("k.pka"),
                                                   .text = newSource()});
    const std::string program = test::besideExecutable("../lib/pka/compiler/pka-compiler");
    return timeOnce([&] { compiler::runOrThrow({program, folder.file("request"), folder.file("reply")}); });
  };
}

void reportMiss(const std::string& work, const Side& miss, const compiler::TemporaryFolder& folder) {
  attempt(work, [&] { report(work, "nvcc -ptx", compare(withNvcc(folder), miss, kSeconds), timeAtMost(0.5)); });
#ifdef PKA_HAVE_NVRTC
  attempt(work, [&] { report(work, "NVRTC, to PTX", compare(withNvrtc, miss, kSeconds / 2), kTimeOnly); });
#endif
}

void reportHit() {
  const std::string source = newSource();
  std::vector<double> seconds(101);
  for (double& one : seconds) one = timeOnce([&] { compile(Device::select("host"), source); });
  std::ranges::sort(seconds);
  reportAmount("A hit on the host, loading included", 1e3 * seconds[seconds.size() / 2], "ms", 5);
}

}  // namespace

void measureCompileTimes() {
  const compiler::TemporaryFolder folder;
  setenv("PKA_COMPILE_CACHE", folder.file("cache").c_str(), 1);
  attempt("A hit", reportHit);
  reportMiss("A miss on the host, loading included", missOnHost(folder.file("cache")), folder);
  for (const char* target : {"sm_90", "gfx942", "spirv64"}) {
    reportMiss(concat("The compiler's part of a miss for ", target), compilerAlone(folder, target), folder);
  }
}

}  // namespace pka::benchmark

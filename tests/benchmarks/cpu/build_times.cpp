// How long `pka build` takes: against nvcc, and as the source grows.
#include "compiler/driver/system.h"
#include "cpu/groups.h"
#include "harness/report.h"
#include "support/files.h"
#include "support/text.h"

namespace pka::benchmark {
namespace {

using compiler::Arguments;

std::string kernels(int count) {
  std::string source;
  for (int i = 0; i < count; ++i) {
    source += concat("__global__ void scale", i, "(float* x, int n) {\n",
                     "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) x[i] *= ", i + 2, ";\n}\n");
  }
  return source;
}

std::string variables(int count) {
  std::string source = kernels(1);
  for (int i = 0; i < count; ++i) source += concat("__device__ int variable", i, " = ", i, ";\n");
  return source;
}

class Builds {
 public:
  Side withPka(const std::string& source, const std::string& target) {
    return timed(
        {test::besideExecutable("../bin/pka"), "build", save(source), "-t", target, "-o", folder_.file("k.pka")});
  }

  Side withNvcc(const std::string& source) {
    const std::string nvcc = compiler::findProgram("nvcc");
    expect(!nvcc.empty(), "nvcc is not in PATH");
    return timed({nvcc, "-c", save(source), "-o", folder_.file("k.o")});
  }

 private:
  static Side timed(const Arguments& command) {
    return [command] { return timeOnce([&] { compiler::runOrThrow(command); }); };
  }

  std::string save(const std::string& source) {
    std::string path = folder_.file(concat(++sources_, ".cu"));
    compiler::writeText(path, source);
    return path;
  }

  compiler::TemporaryFolder folder_;
  int sources_ = 0;
};

}  // namespace

void measureBuildTimes() {
  Builds builds;
  for (const std::string target : {"host", "sm_70", "spirv64", "gfx942"}) {
    const auto row = [&](const std::string& work, const char* baseline, const Side& theirs, const std::string& source,
                         double limit) {
      report(concat(work, " for ", target), baseline, compare(theirs, builds.withPka(source, target), 0),
             timeAtMost(limit));
    };
    attempt(target, [&] {
      row("One small kernel", "nvcc -c", builds.withNvcc(kernels(1)), kernels(1), 1);
      row("200 kernels", "20 kernels", builds.withPka(kernels(20), target), kernels(200), 10);
      row("3,000 variables", "300 variables", builds.withPka(variables(300), target), variables(3000), 10);
    });
  }
}

}  // namespace pka::benchmark

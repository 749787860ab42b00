// Runs the small kernel tests that cases.py has built. DIALECT_CASES names another folder of them, and DIALECT_TOPIC
// one topic.
#include <filesystem>
#include <iterator>
#include <map>
#include <numeric>
#include <sstream>

#include "dialect/fixture.h"
#include "support/files.h"

namespace pka::test {
namespace {

constexpr size_t kElements = 4096;

std::string familyOfDevice() {
  const std::string backend = text(PKA_DEVICE_BACKEND);
  return backend == "cuda" ? "nvidia" : backend == "hip" ? "amd" : backend == "host" ? "host" : "spirv";
}

void runCase(pkaModule_t module, const std::string& kernel, std::istream& fields) {
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 1);
  for (uint32_t& extent : config.grid) fields >> extent;
  for (uint32_t& extent : config.block) fields >> extent;
  fields >> config.sharedBytes;
  const std::vector<uint32_t> want{std::istream_iterator<uint32_t>(fields), {}};
  REQUIRE_FALSE(want.empty());

  const Queue queue = makeQueue();
  std::vector<int> values(kElements);
  const Buffer out = upload(values, queue);
  std::iota(values.begin(), values.end(), 0);
  const Buffer in = upload(values, queue);
  REQUIRE_OK(launch(getKernel(module, kernel), config, {pkaArgBuffer(out), pkaArgBuffer(in)}, queue));
  values = download<int>(out, queue);
  values.resize(want.size());
  checkEqual(values, {want.begin(), want.end()});
}

TEST_CASE("each case gives what it wants") {
  const char* other = std::getenv("DIALECT_CASES");
  const char* topic = std::getenv("DIALECT_TOPIC");
  const std::string folder = other != nullptr ? other : "dialect/cases";
  int ran = 0;
  for (const auto& list : std::filesystem::directory_iterator(besideExecutable(folder))) {
    if (list.path().extension() != ".txt" || (topic != nullptr && list.path().stem() != topic)) continue;
    std::map<std::string, Module> modules;
    std::istringstream lines(readFile(list.path()));
    for (std::string line; std::getline(lines, line);) {
      std::istringstream fields(line);
      std::string bundle, kernel, excluded;
      fields >> bundle >> kernel >> excluded;
      if (excluded.find(familyOfDevice()) != std::string::npos) continue;
      INFO(bundle, ": ", kernel);
      if (!modules.contains(bundle)) modules.emplace(bundle, loadModule((std::filesystem::path(folder) / bundle)));
      runCase(modules.at(bundle), kernel, fields);
      ++ran;
    }
  }
  CHECK_GT(ran, 0);
}

}  // namespace
}  // namespace pka::test

// The host's engine on its own, where a fault can be survived.
#include <doctest/doctest.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <thread>

#include "dialect/host_objects.h"
#include "image/byte_reader.h"
#include "image/elf_file.h"
#include "plugins/host/engine.h"
#include "plugins/host/library.h"

#include "support/cpus.h"
#include "support/files.h"

namespace pka::test {
namespace {

const std::vector<std::byte>& hostObject() { return hostObjectOf("host_only"); }

template <typename... Args>
void run(const host::Module& module, const char* kernel, std::uint32_t blocks, std::uint32_t threads, Args... args) {
  const std::array<void*, sizeof...(Args)> params{&args...};
  host::runGrid({module.findKernel(kernel), {blocks, 1, 1}, {threads, 1, 1}, params.data()});
}

template <typename Function>
std::string errorOf(pkaResult_t code, const Function& function) {
  try {
    function();
  } catch (const Error& error) {
    CHECK_EQ(error.code(), code);
    return error.what();
  }
  return "no error";
}

int callsOf(const host::Module& module) { return image::readAt<int>(module.findVariable("calls"), 0, "calls"); }

// A copy of the object in which one field of a symbol's data is replaced.
std::vector<std::byte> damaged(std::string_view symbolName, std::size_t offset, std::uint32_t value) {
  std::vector<std::byte> copy = hostObject();
  const image::ElfFile elf(hostObject());
  for (const image::ElfSymbol& symbol : elf.symbols(SHT_SYMTAB)) {
    if (symbol.name != symbolName) continue;
    const Elf64_Shdr& section = elf.sections()[symbol.entry.st_shndx].header;
    std::memcpy(&copy.at(section.sh_offset + symbol.entry.st_value - section.sh_addr + offset), &value, sizeof value);
  }
  return copy;
}

// Runs a test twice: with the system's loader, and with so many modules loaded that the plugin's own takes over.
class BothLoaders {
 public:
  BothLoaders() {
    REQUIRE_EQ(getrlimit(RLIMIT_NOFILE, &original_), 0);
    SUBCASE("the system's loader") {}
    SUBCASE("the private loader") {
#ifdef __x86_64__  // on AArch64 it leaves an object with thread-local variables, as this one is, to the system
      const rlimit few{40, original_.rlim_max};
      REQUIRE_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
      for (int i = 0; i < 50; ++i) crowd_.emplace_back(hostObject());
      REQUIRE_EQ(host::systemLibraryCount(), 20);
#endif
    }
  }
  ~BothLoaders() { setrlimit(RLIMIT_NOFILE, &original_); }

 private:
  rlimit original_{};
  std::list<host::Module> crowd_;
};

}  // namespace

TEST_CASE_FIXTURE(BothLoaders, "the largest block passes a barrier") {
  std::vector<int> out(host::kMaxThreadsPerBlock);
  run(host::Module(hostObject()), "stepped", 1, host::kMaxThreadsPerBlock, out.data(), 7);
  for (int thread = 0; thread < 1024; ++thread) REQUIRE_EQ(out[thread], 7 * thread + 1);
}

TEST_CASE_FIXTURE(BothLoaders, "the active lanes are those in the same branch, and all of them after it") {
  std::vector<unsigned> out(64);
  run(host::Module(hostObject()), "activeLanes", 1, 20, out.data());
  CHECK_EQ(out[3], 0x49249);
  CHECK_EQ(out[32 + 3], 0xfffff);
  CHECK_EQ(out[32 + 4], 0xfffff);
}

TEST_CASE_FIXTURE(BothLoaders, "a trap, a failed assertion and a deadlock are reported, and harm no later launch") {
  const host::Module module(hostObject());
  const auto fault = [&](int kind) {
    return errorOf(PKA_ERROR_DEVICE_LOST, [&] { run(module, "faulty", 9, 64, kind); });
  };
  for (int round = 0; round < 20; ++round) {
    CHECK_EQ(fault(1), "faulty: thread (33, 0, 0) of block (2, 0, 0) called __trap()");
    CHECK(fault(2).starts_with("faulty: thread (33, 0, 0) of block (2, 0, 0) failed the assertion `kind != 2"));
    CHECK_NE(fault(3).find("of block (2, 0, 0) was the last that could run"), std::string::npos);
    CHECK_EQ(fault(0), "no error");
  }
}

TEST_CASE_FIXTURE(BothLoaders, "each module has variables of its own, also in the place of an unloaded one") {
  const host::Module kept(hostObject());
  for (int round = 0; round < 3; ++round) {
    const host::Module module(hostObject());
    run(module, "count", 1000, 7);
    CHECK_EQ(callsOf(module), 7010);
  }
  CHECK_EQ(callsOf(kept), 10);
  CHECK_EQ(kept.findKernel("absent"), nullptr);
}

TEST_CASE_FIXTURE(BothLoaders, "two grids run at once") {
  const host::Module module(hostObject());
  int arrivals = 0;
  std::thread other([&] { run(module, "meet", 64, 1, &arrivals); });
  run(module, "meet", 64, 1, &arrivals);
  other.join();
  CHECK_EQ(arrivals, 2);
}

TEST_CASE("blocks wait for later ones, though they outnumber the cores") {
  const int blocks = static_cast<int>(usableCpuCount()) + 40;
  std::vector<int> seen(blocks);
  int arrivals = 0;
  run(host::Module(hostObject()), "waitForAllBlocks", blocks, 40, &arrivals, seen.data(), -1);
  CHECK_EQ(std::ranges::count(seen, blocks), blocks);
}

TEST_CASE("a block that traps ends those that wait for it") {
  const host::Module module(hostObject());
  for (auto [trapping, isCooperative] : {std::pair(0, false), {1, false}, {19, false}, {19, true}}) {
    std::vector<int> seen(20);
    int arrivals = 0;
    std::array<int*, 2> pointers{&arrivals, seen.data()};
    const std::array<void*, 3> params{&pointers.front(), &pointers.back(), &trapping};
    const host::Launch launch{
        module.findKernel("waitForAllBlocks"), {20, 1, 1}, {40, 1, 1}, params.data(), nullptr, isCooperative};
    CHECK_EQ(errorOf(PKA_ERROR_DEVICE_LOST, [&] { host::runGrid(launch); }),
             concat("waitForAllBlocks: thread (0, 0, 0) of block (", trapping, ", 0, 0) called __trap()"));
  }
}

TEST_CASE("the plugin's own loader runs optimised code that calls the C library") {
  const image::HostObject object = image::readHostObject(hostObjectOf("indices"));
  const std::unique_ptr<host::Library> library = host::loadPrivately(hostObjectOf("indices"));
  REQUIRE(library != nullptr);
  const auto& kernels = object.description.kernels;
  const host::Kernel kernel{
      .scalarEntry =
          reinterpret_cast<const dialect::HostKernel*>(
              library->base() +
              object.records.at(std::ranges::find(kernels, "cubeRoot", &image::Kernel::symbol) - kernels.begin())
                  .address)
              ->entry};
  double number = 125;
  double* address = &number;
  void* const param = static_cast<void*>(&address);
  host::runGrid({&kernel, {1, 1, 1}, {1, 1, 1}, &param});
  CHECK_EQ(number, doctest::Approx(15));
}

TEST_CASE("a fault names its kernel as users know it") {
  const host::Module module(hostObject());
  const std::string message =
      errorOf(PKA_ERROR_DEVICE_LOST, [&] { run(module, "_ZN6checks5belowILi4EEEvi", 1, 1, 4); });
  CHECK_MESSAGE(message.substr(0, message.find(": thread")).ends_with("below<4>"), message);
}

TEST_CASE("the reader refuses what is not a sound host object") {
  const auto refusal = [](image::Bytes file) {
    return errorOf(PKA_ERROR_INVALID_IMAGE, [&] { image::describeHostObject(file); });
  };
  constexpr std::string_view kRecord = "__pka_kernel_stepped";
  constexpr std::size_t kEngines = sizeof(dialect::HostKernel);
  const std::pair<std::vector<std::byte>, const char*> cases[] = {
      {image::readFile(executablePath()), "pka build"},
      {damaged("pkaHostObjectVersion", 0, 3), "has version 3"},
      {damaged(kRecord, offsetof(dialect::HostKernel, paramCount), ~0U), "too many parameters"},
      {damaged(kRecord, offsetof(dialect::HostKernel, textBytes), 1000), "record"},
      {damaged(kRecord, kEngines + offsetof(dialect::HostEngines, vectorCodeCount), 1000), "a host kernel"},
      {damaged(kRecord, kEngines + sizeof(dialect::HostEngines), 0), "size 0"}};
  for (const auto& [file, words] : cases) {
    const std::string message = refusal(file);
    CHECK_MESSAGE(message.find(words) != std::string::npos, message);
  }
}

}  // namespace pka::test

// Exit while a driver compiles a kernel for its first launch, as PoCL does on a thread of its own.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "reliability/child.h"
#include "support/files.h"
#include "support/work.h"

using namespace pka::test;
using namespace std::chrono_literals;

namespace {

// The children share an empty kernel cache, so only the first builds the module. Each launches a new block shape.
class EmptyKernelCache {
 public:
  EmptyKernelCache() { REQUIRE(mkdtemp(folder_.data()) != nullptr); }
  EmptyKernelCache(const EmptyKernelCache&) = delete;
  EmptyKernelCache& operator=(const EmptyKernelCache&) = delete;
  ~EmptyKernelCache() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  // `body` is given a queue, and a function that makes a first launch on it.
  void exitAfter(const std::function<void(pkaQueue_t, const std::function<void()>&)>& body) {
    ++threads_;
    inChild([&] {
      setenv("POCL_CACHE_DIR", folder_.c_str(), 1);
      std::atexit([] { std::this_thread::sleep_for(100ms); });  // time to crash in, after the driver's own clean-up
      const pkaKernel_t kernel = getKernel(loadModule("kernels/tiny.pka").release(), "addTo");
      const pkaBuffer_t number = makeBuffer(4).release();
      const pkaQueue_t queue = makeQueue().release();
      body(queue, [&] {
        REQUIRE_OK(launch(kernel, pkaLaunchConfig1D(1, threads_), {pkaArgBuffer(number), pkaArgU32(0)}, queue));
      });
    });
  }

 private:
  std::string folder_ = (std::filesystem::temp_directory_path() / "pka-kernel-cache-XXXXXX").string();
  uint32_t threads_ = 0;
};

// The files and folders in PoCL's cache whose names end so.
size_t countCached(std::string_view ending) {
  size_t count = 0;
  std::error_code changing;
  for (std::filesystem::recursive_directory_iterator entry(std::getenv("POCL_CACHE_DIR"), changing), end; entry != end;
       entry.increment(changing)) {
    count += entry->path().string().ends_with(ending) ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_SUITE_BEGIN("first launches");

TEST_CASE_FIXTURE(EmptyKernelCache, "a process exits at any moment of a kernel's first launch") {
  for (const auto delay : {0ms, 3ms, 10ms, 25ms}) {
    exitAfter([&](pkaQueue_t, const auto& firstLaunch) {
      firstLaunch();
      std::this_thread::sleep_for(delay);
    });
  }
  exitAfter([](pkaQueue_t, const auto& firstLaunch) {
    std::thread(firstLaunch).join();
    std::this_thread::sleep_for(5ms);
  });
}

TEST_CASE_FIXTURE(EmptyKernelCache,
                  "the compiler's objects outlive its work, though the exiting thread never used pka") {
  void* const library = dlopen(besideExecutable("libLLVM_stand_in.so").c_str(), RTLD_NOW);
  REQUIRE(library != nullptr);
  const auto createStaticObject = reinterpret_cast<int (*)(void (*)())>(dlsym(library, "pkaCreateStaticObject"));
  exitAfter([&](pkaQueue_t, const auto& firstLaunch) {
    const size_t before = countCached("");
    firstLaunch();
    REQUIRE(eventually([&] { return countCached("") > before; }));  // the compiler has started
    REQUIRE_EQ(createStaticObject([] {
                 if (countCached("addTo.so") == 0) _exit(EXIT_FAILURE);
               }),
               0);
    std::thread([] { std::exit(EXIT_SUCCESS); }).join();
  });
}

TEST_CASE_FIXTURE(EmptyKernelCache, "a first launch comes to the head of its queue during exit, or never") {
  exitAfter([](pkaQueue_t queue, const auto& firstLaunch) {
    stall(queue);
    firstLaunch();
  });
  exitAfter([](pkaQueue_t queue, const auto& firstLaunch) {
    REQUIRE_OK(pkaLaunchHostFunction([](void*, pkaResult_t) { pause(); }, nullptr, queue));
    firstLaunch();
  });
  exitAfter([](pkaQueue_t queue, const auto& firstLaunch) {
    auto* flags = hostPointerOf<uint32_t>(upload<uint32_t>({0, 0}, queue, PKA_BUFFER_PINNED).release());
    const pkaKernel_t spin = getKernel(loadModule("kernels/spin.pka").release(), "spin");
    REQUIRE_OK(launch(spin, pkaLaunchConfig1D(64, 1), {pkaArgPointer(flags), pkaArgPointer(flags)}, queue));
    firstLaunch();
    CHECK(eventually([&] { return std::atomic_ref(flags[0]) == 1; }));
  });
}

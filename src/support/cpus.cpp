#include "support/cpus.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>
#include <memory>
#include <vector>

#include "support/cgroup.h"
#include "support/thread.h"

namespace pka {
namespace {

// Linux supports 8,192 CPUs, and one cpu_set_t holds 1,024.
using Mask = std::array<cpu_set_t, 8>;
constexpr unsigned kMaskBits = sizeof(Mask) * 8;

// `thread` is 0 for the caller. Empty if the thread has ended.
Cpus cpusOf(pid_t thread) {
  Mask mask{};
  Cpus cpus;
  if (sched_getaffinity(thread, sizeof mask, mask.data()) != 0) return cpus;
  const auto count = static_cast<std::size_t>(CPU_COUNT_S(sizeof mask, mask.data()));
  for (unsigned cpu = 0; cpus.size() < count; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.insert(cpu);
  }
  return cpus;
}

std::set<Cpus> bindingsOfThreads() {
  std::set<Cpus> bindings{cpusOf(0), cpusOf(getpid())};
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  while (const dirent* task = tasks ? readdir(tasks.get()) : nullptr) {
    if (const auto thread = parseWholeNumber(task->d_name)) bindings.insert(cpusOf(static_cast<pid_t>(*thread)));
  }
  return bindings;
}

bool openMpMayBind() {
  return std::ranges::any_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"},
                             [](const char* variable) { return secure_getenv(variable) != nullptr; });
}

// Matches the start of each file name, since Python packages load private, renamed copies such as
// libgomp-a34b3233.so.1.
std::vector<std::string> loadedOpenMpRuntimes() {
  std::vector<const char*> paths;
  paths.reserve(16);
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* found) {
        auto& list = *static_cast<std::vector<const char*>*>(found);
        const std::string_view path = library->dlpi_name;
        const std::string_view file = path.substr(path.rfind('/') + 1);
        const auto starts = [&](const char* name) { return file.starts_with(name); };
        if (std::ranges::any_of(std::array{"libgomp", "libomp", "libiomp", "libnvomp"}, starts)) {
          list.push_back(library->dlpi_name);
        }
        return list.size() == list.capacity() ? 1 : 0;  // nothing may throw under the loader's lock
      },
      &paths);
  return {paths.begin(), paths.end()};
}

struct OpenMpView {
  std::size_t processors = 0;  // how many CPUs the process had when the runtime started
  std::set<Cpus> places;
};

OpenMpView askOpenMp(const std::string& runtime) {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(runtime.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
  if (!library) return {};
  const auto processors = reinterpret_cast<int (*)()>(dlsym(library.get(), "omp_get_num_procs"));
  const auto places = reinterpret_cast<int (*)()>(dlsym(library.get(), "omp_get_num_places"));
  const auto sizeOf = reinterpret_cast<int (*)(int)>(dlsym(library.get(), "omp_get_place_num_procs"));
  const auto listOf = reinterpret_cast<void (*)(int, int*)>(dlsym(library.get(), "omp_get_place_proc_ids"));
  if (processors == nullptr || places == nullptr || sizeOf == nullptr || listOf == nullptr) return {};
  OpenMpView view{static_cast<std::size_t>(processors()), {}};
  for (int place = 0; place < places(); ++place) {
    std::vector<int> cpus(static_cast<std::size_t>(sizeOf(place)));
    listOf(place, cpus.data());
    view.places.emplace(cpus.begin(), cpus.end());
  }
  return view;
}

Cpus unionOf(const std::set<Cpus>& sets) {
  Cpus all;
  for (const Cpus& cpus : sets) all.insert(cpus.begin(), cpus.end());
  return all;
}

// OpenMP reports how many CPUs the process started with, but not which. They are normally the union of OpenMP's places.
// But OMP_PLACES may name only some of them, and GOMP_CPU_AFFINITY may name others too.
Cpus cpusBeforeOpenMp(const OpenMpView& view, const Cpus& inUse, const Cpus& permitted) {
  Cpus inPlaces = unionOf(view.places);
  std::erase_if(inPlaces, [&](unsigned cpu) { return !permitted.contains(cpu); });
  for (const Cpus& candidate : {inPlaces, permitted, cpusOf(getppid())}) {
    if (candidate.size() == view.processors && std::ranges::includes(candidate, inUse)) return candidate;
  }
  return inPlaces.size() <= view.processors ? unionOf({inPlaces, inUse}) : inUse;
}

// Returns the CPUs that the process had before OpenMP bound its threads. Call it on a temporary thread: it changes the
// caller's affinity, and LLVM's and Intel's runtimes also bind any thread that queries them.
Cpus undoOpenMpBinding(const std::vector<std::string>& runtimes, const std::set<Cpus>& bindings) {
  Cpus cpus = unionOf(bindings);
  for (const std::string& runtime : runtimes) {
    bindThisThread(cpus);
    const OpenMpView view = askOpenMp(runtime);
    // If no thread's affinity equals an OpenMP place, then the application bound its threads, and OpenMP did not.
    const auto isPlace = [&](const Cpus& binding) { return view.places.contains(binding); };
    if (view.processors <= cpus.size() || std::ranges::none_of(bindings, isPlace)) continue;
    Mask all{};
    for (unsigned cpu = 0; cpu < kMaskBits; ++cpu) CPU_SET_S(cpu, sizeof all, all.data());
    sched_setaffinity(0, sizeof all, all.data());  // the kernel cuts this down to the process's cpuset
    cpus = cpusBeforeOpenMp(view, cpus, cpusOf(0));
  }
  return cpus;
}

Cpus findProcessCpus() {
  const std::set<Cpus> bindings = bindingsOfThreads();
  Cpus cpus = unionOf(bindings);
  const auto runtimes = openMpMayBind() ? loadedOpenMpRuntimes() : std::vector<std::string>();
  if (!runtimes.empty()) {
    const SignalsBlocked blocked;
    cpus = std::async(std::launch::async, [&] { return undoOpenMpBinding(runtimes, bindings); }).get();
  }
  if (cpus.empty()) cpus.insert(static_cast<unsigned>(std::max(0, sched_getcpu())));
  return cpus;
}

}  // namespace

// Never destroyed, since threads may still start while the process exits.
const Cpus& processCpus() {
  static const Cpus* const cpus = new Cpus(findProcessCpus());
  return *cpus;
}

std::uint32_t usableCpuCount() {
  static const auto count =
      std::min<std::uint64_t>(processCpus().size(), ControlGroups().cpuQuota().value_or(UINT64_MAX));
  return static_cast<std::uint32_t>(count);
}

void bindThisThread(const Cpus& cpus) noexcept {
  Mask mask{};
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

}  // namespace pka

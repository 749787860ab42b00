// Which CPUs this process may use. The answer comes from Linux, because HWLOC_XMLFILE can replace hwloc's answer.
#pragma once

#include <cstdint>
#include <set>

namespace pka {

// A set of hardware threads, as Linux numbers them.
using Cpus = std::set<unsigned>;

// The CPUs that taskset, a launcher or a cpuset gave the process, even if OpenMP has since bound each of the
// application's threads to just one of them. The set is computed on first use, and is never empty.
const Cpus& processCpus();

// How many threads can be kept busy: the size of processCpus(), or a cgroup's CPU quota if that is smaller.
std::uint32_t usableCpuCount();

// If this fails, the thread keeps its old affinity.
void bindThisThread(const Cpus& cpus) noexcept;

}  // namespace pka

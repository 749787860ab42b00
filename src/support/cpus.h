// Which CPUs this process may use. The kernel is asked and not hwloc, whose answer HWLOC_XMLFILE can replace.
#pragma once

#include <cstdint>
#include <set>

namespace pka {

// Hardware threads, by the kernel's numbers.
using Cpus = std::set<unsigned>;

// What taskset, a launcher or a cpuset gave the process, even if OpenMP has since bound each of the application's
// threads to one core of it. Found on first use. Never empty.
const Cpus& processCpus();

// How many threads can be kept busy: the number of those CPUs, or a cgroup's quota if that is smaller.
std::uint32_t usableCpuCount();

// A failure leaves the thread where it was.
void bindThisThread(const Cpus& cpus) noexcept;

}  // namespace pka

// The calls that AMD's runtime makes on /dev/kfd.
#pragma once

namespace pka::amd_simulator {

// Returns 0 or an errno value.
int driverCall(unsigned long request, void* arguments);

}  // namespace pka::amd_simulator

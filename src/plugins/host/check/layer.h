// Under PKA_CHECK the host plugin's table is wrapped in another, so that without it nothing is slower.
#pragma once

#include <pka/plugin.h>

namespace pka::host::check {

// Returns the table to hand out, which is `plain` unless PKA_CHECK is set.
pkaPluginApi_t& withChecksIfWanted(pkaPluginApi_t& plain);

}  // namespace pka::host::check

// What pka logs about the failures that it has nobody to report to.
#pragma once

#include <string>

namespace pka::test {

// Returns what was logged since the last call. The first call, which must precede pka's, turns the log on and diverts
// it.
std::string takeLog();

}  // namespace pka::test

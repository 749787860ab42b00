// What a driver prints for a kernel.
#pragma once

#include <functional>
#include <string>

namespace pka::test {

// What reaches the standard output while `body` runs. Text that still lies in a buffer afterwards does not count.
std::string printedDuring(const std::function<void()>& body);

}  // namespace pka::test

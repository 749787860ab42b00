// The controls of the stand-in driver that STAND_IN_LIBRARY names.
#pragma once

#include <string>

#include "drivers/stand_in.h"

namespace pka::test {

// Null on a real driver.
const stand_in::Control* standIn();
// Counts the stand-in's objects, for a comparison that prints well. Empty on a real driver.
std::string describeLiveObjects();

// How often the stand-in's function has been called since this object was made. Always 0 on other drivers.
class CallCounter {
 public:
  explicit CallCounter(const char* name) : name_(name) {}
  std::uint64_t operator()() const { return total() - before_; }

 private:
  [[nodiscard]] std::uint64_t total() const { return standIn() != nullptr ? standIn()->callCount(name_) : 0; }

  const char* name_;
  std::uint64_t before_ = total();
};

}  // namespace pka::test

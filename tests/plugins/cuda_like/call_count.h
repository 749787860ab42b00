// Counts the calls of one of the stand-in's functions since it was made.
#pragma once

#include "other_library.h"

namespace pka::test {

class CallCount {
 public:
  CallCount(const char* cuda, const char* hip) : name_(byVendor(cuda, hip)) {}
  std::uint64_t operator()() const { return standIn()->callCount(name_) - before_; }

 private:
  const char* name_;
  std::uint64_t before_ = standIn() != nullptr ? standIn()->callCount(name_) : 0;
};

}  // namespace pka::test

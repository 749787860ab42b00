// nvcc's options, and what each does to an invocation.
#pragma once

#include <functional>
#include <span>

#include "cli/cc/invocation.h"

namespace pka::cli::cc {

struct NvccOption {
  enum class Takes { Nothing, Value, List };  // a list has commas between its values

  std::string_view longName;   // follows two dashes
  std::string_view shortName;  // follows one
  Takes takes;
  // Called once for each value, or once with an empty one.
  std::function<void(Invocation&, const std::string&)> apply;
};

std::span<const NvccOption> nvccOptions();

}  // namespace pka::cli::cc

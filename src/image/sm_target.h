// The name of one of NVIDIA's architectures, such as "sm_90a".
#pragma once

#include <string_view>

#include "support/text.h"

namespace pka::image {

struct SmTarget {
  int number = 0;  // 0 for any other kind of name
  std::string_view suffix;

  explicit SmTarget(std::string_view name) {
    if (!name.starts_with("sm_")) return;
    suffix = name.substr(3);
    number = takeLeadingNumber<int>(suffix);
  }
};

}  // namespace pka::image

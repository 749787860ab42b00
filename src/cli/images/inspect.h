// The output of `pka inspect`.
#pragma once

#include <string>
#include <vector>

#include "image/description.h"

namespace pka::cli {

struct InspectedImage {
  image::Description description;
  std::size_t bytes = 0;
  std::uint32_t unit = 0;
  std::string member;              // the archive member that holds the image, if any
  std::vector<std::string> names;  // the kernels' display names
};

struct Inspection {
  std::vector<InspectedImage> images;
  std::vector<std::string> skipped;
};

std::string inspectionAsJson(const Inspection& inspection);

}  // namespace pka::cli

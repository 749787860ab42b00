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
  std::string member;                // the archive member that holds the image, if any
  std::vector<std::string> names;    // the kernels' display names
  std::vector<std::string> engines;  // how each kernel runs; empty unless the image is a host object
};

struct Inspection {
  std::vector<InspectedImage> images;
  std::vector<std::string> skipped;
};

std::string inspectionAsJson(const Inspection& inspection);

}  // namespace pka::cli

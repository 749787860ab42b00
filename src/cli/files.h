// Reads the files that a command line names.
#pragma once

#include <string>
#include <vector>

#include "image/container.h"

namespace pka::cli {

// Tells stderr of each part of the file that is skipped.
image::SkipReport warnOfSkipped(const std::string& path);
// Every image of a file, described but without its code. An error names the file.
std::vector<image::Image> readImages(const std::string& path);
// For a file that may hold anything, and so has no reader that would notice a git-lfs pointer in its place.
std::vector<std::byte> readData(const std::string& path);

}  // namespace pka::cli

// The files that a command line names.
#pragma once

#include <string>
#include <vector>

#include "image/container.h"

namespace pka::cli {

// Every image of a file, unpacked. An error names the file.
std::vector<image::Image> readImages(const std::string& path);
// For a file that may hold anything, and so has no reader that would notice a git-lfs pointer in its place.
std::vector<std::byte> readData(const std::string& path);

// Whether writing to `output` would replace `other`, under any spelling. Neither needs to exist yet.
bool wouldReplace(const std::string& output, const std::string& other);
// Throws UsageError if it would.
void protectInput(const std::string& output, const std::string& input);
// Finds a mistyped path before the work is done, and before another output has been replaced.
void checkOutputPath(const std::string& output);

}  // namespace pka::cli

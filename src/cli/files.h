// Reads the files that a command line names.
#pragma once

#include <string>
#include <vector>

#include "image/container.h"

namespace pka::cli {

// Returns a callback that prints a warning on stderr for each part of the file that is skipped.
image::SkipReport warnOfSkipped(const std::string& path);
// Returns the description of every image in a file, without the code. An error names the file.
std::vector<image::Image> readImages(const std::string& path);
// Reads a data file, and refuses a git-lfs pointer. Data may hold any bytes, so nothing later would notice that the
// real file is missing.
std::vector<std::byte> readData(const std::string& path);
// Throws unless the file can be C++ source. It says what the file is, where a compiler would print a page of errors.
void checkSource(const std::string& path);

}  // namespace pka::cli

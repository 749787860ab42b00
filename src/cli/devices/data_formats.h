// Recognizes data files that are not raw numbers (text, HDF5, zip and so on), so that no kernel gets them by mistake.
#pragma once

#include <string_view>

namespace pka::cli {

// Names a file's format, as in "text" or "an HDF5 file", or returns an empty string if the file may be raw numbers.
// `start` holds the first bytes of the file, or all of them. Leave it empty to judge by the extension alone.
std::string_view formatOfData(std::string_view extension, std::string_view start);

}  // namespace pka::cli

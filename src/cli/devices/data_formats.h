// Tells raw numbers from the other forms in which people keep data.
#pragma once

#include <string_view>

namespace pka::cli {

// What a file is, as in "text" or "an HDF5 file". Empty if it may well be raw numbers. `start` may be all of it, or
// empty to judge by the extension alone.
std::string_view formatOfData(std::string_view extension, std::string_view start);

}  // namespace pka::cli

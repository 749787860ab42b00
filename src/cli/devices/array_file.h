// Arrays in NumPy's .npy format, or as raw bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pka::cli {

struct HostArray {
  std::string numpyType = "|u1";
  std::vector<std::uint64_t> shape;
  bool isFortranOrder = false;
  bool isRaw = false;  // so its elements are unknown, and `shape` counts bytes
  std::vector<std::byte> data;
};

// The product of the extents and `each`. Throws if it overflows.
std::uint64_t totalOf(const std::vector<std::uint64_t>& shape, std::uint64_t each = 1);

// The content tells .npy from raw bytes.
HostArray readArray(const std::string& path);
// The file is replaced whole or not at all.
void writeArray(const std::string& path, const HostArray& array, bool asNumpy);

}  // namespace pka::cli

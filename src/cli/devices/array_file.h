// Arrays in NumPy's .npy format, or as raw bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pka::cli {

struct HostArray {
  // `data` is in C order and little-endian, as a kernel takes it. These two say how a .npy file stores it.
  std::string numpyType = "|u1";
  bool isFortranOrder = false;

  std::vector<std::uint64_t> shape;
  std::uint32_t elementType = 0;  // PKA_ARG_*; 0 for bytes that may be anything
  bool isRaw = false;             // so its elements are unknown, and `shape` counts bytes
  bool isAsStored = false;        // `data` has the file's own order instead
  std::vector<std::byte> data;
};

// The product of the extents and `each`. Throws if it overflows.
std::uint64_t totalOf(const std::vector<std::uint64_t>& shape, std::uint64_t each = 1);

// The content tells .npy from raw bytes. Text and other formats are refused, unless the bytes are wanted `asStored`.
HostArray readArray(const std::string& path, bool asStored);
// Refuses a name that promises another format, and an existing file that is no array of this format.
void checkArrayOutput(const std::string& path, bool asNumpy, bool anyName);
// The file is replaced whole or not at all.
void writeArray(const std::string& path, HostArray array, bool asNumpy);

}  // namespace pka::cli

// Reads and writes the arrays of `pka run`, in NumPy's .npy format or as raw bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pka::cli {

struct HostArray {
  // These two say how a .npy file stores the array. `data` itself is little-endian and in C order, as kernels expect.
  std::string numpyType = "|u1";
  bool isFortranOrder = false;

  std::vector<std::uint64_t> shape;
  std::uint32_t elementType = 0;  // PKA_ARG_*, or 0 for untyped bytes
  bool isRaw = false;             // read from a raw file: the element type is unknown, and `shape` counts bytes
  bool isAsStored = false;        // `data` keeps the file's byte order and axis order
  std::vector<std::byte> data;
};

// Multiplies `each` by all the extents. Throws on overflow.
std::uint64_t totalOf(const std::vector<std::uint64_t>& shape, std::uint64_t each = 1);

// Whether the path ends in .npy, in upper or lower case.
bool hasNumpyName(std::string_view path);

// Detects from the bytes whether the file is .npy or raw. Text and other formats are refused, unless `asStored` asks
// for the bytes unconverted.
HostArray readArray(const std::string& path, bool asStored);
// Refuses an extension that belongs to another format, such as .csv, unless `anyName` is set. Also refuses to replace
// an existing file that is not an array in the format being written.
void checkArrayOutput(const std::string& path, bool asNumpy, bool anyName);
// The file is replaced whole or not at all.
void writeArray(const std::string& path, HostArray array, bool asNumpy);

}  // namespace pka::cli

// Any file that pka loads, seen as a list of images. A vendor's plain image is a container of one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/description.h"
#include "image/files.h"

namespace pka::image {

struct Image {
  Description description;
  std::vector<std::byte> code;  // as the driver takes it; PTX is followed by no NUL and starts with no byte-order mark
};

// An image that is not unpacked yet. One file's entries are for one thread at a time.
struct Entry {
  Format format = Format::Ptx;
  std::string target;
  std::string version;
  std::function<Image()> unpack;  // checks, decompresses and describes it; throws Error
};

// Tells the format by content. The entries refer to `file`, which must outlive them. Throws PKA_ERROR_INVALID_IMAGE,
// with a message that says what the file is instead.
std::vector<Entry> openContainer(Bytes file);

// Every image of a file, unpacked.
std::vector<Image> unpackAll(Bytes file);

// readFile, which refuses a bare image beyond the limit without reading it.
std::vector<std::byte> readImageFile(const std::string& path);

}  // namespace pka::image

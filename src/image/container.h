// A container is any file that pka loads, seen as a list of images. An image is compiled code in a format that a driver
// takes. A file that is just one image, such as a cubin, counts as a container of one.
//
// Images are grouped into *units*. The images of one unit are builds of the same kernels for different targets, and a
// device loads one of them. A library has a unit for each source file; most other files have a single unit.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/description.h"
#include "image/files.h"
#include "support/error.h"

namespace pka::image {

struct Image {
  Description description;
  std::vector<std::byte> code;  // ready for the driver; PTX has no byte-order mark and no trailing NUL
  std::uint32_t unit = 0;
};

// An image that has been found in a file, but not yet unpacked. The entries of one file share state, so only one thread
// at a time may use them.
struct Entry {
  Format format = Format::Ptx;
  std::string target;
  std::string version;
  std::function<Image()> unpack;  // checks, decompresses and describes the image; throws Error
  std::function<Image()> skim;    // if set, a quicker `unpack` that may know less about parameters
  std::uint32_t unit = 0;
  std::string member;  // the archive member that holds the image, if any

  [[nodiscard]] std::string title() const;  // "cubin for sm_90"
};

// Thrown for an undamaged image that no driver takes, such as one that is not linked yet. The file's other images
// remain usable.
class UnusableImage : public Error {
 public:
  explicit UnusableImage(const std::string& message) : Error(PKA_ERROR_INVALID_IMAGE, message) {}
};

// Called with a description of each part of a file that pka skips, such as "12 bytes after the bundle".
using SkipReport = std::function<void(const std::string&)>;

// Lists a file's images; the format is detected from the bytes. The entries are sorted by unit, and refer to `file`,
// which must outlive them. A file without images throws PKA_ERROR_INVALID_IMAGE, with a message that says what the file
// is instead.
std::vector<Entry> openContainer(Bytes file, const SkipReport& skipped = {});

// Unpacks every usable image of a file. Different kernels that share a symbol get a unit suffix, as units.h describes.
// `visit` is called with each image as it is unpacked, and may drop its code.
std::vector<Image> unpackAll(Bytes file, const SkipReport& skipped = {},
                             const std::function<void(const Entry&, Image&)>& visit = {});

// Joins the first few reports of skipped parts, for an error message.
std::string summarizeSkipped(std::span<const std::string> skipped);

// Like readFile, but refuses a file that can only be a single image and exceeds kImageBytes, without reading it all.
std::vector<std::byte> readImageFile(const std::string& path);

}  // namespace pka::image

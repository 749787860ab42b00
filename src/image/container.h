// Any file that pka loads, seen as a list of images. A vendor's plain image is a container of one.
//
// The images of one *unit* are builds of the same kernels for different targets, and a device loads one of them. A
// library has a unit for each source file; most other files have a single one.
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
  std::vector<std::byte> code;  // as the driver takes it; PTX is followed by no NUL and starts with no byte-order mark
  std::uint32_t unit = 0;
};

// An image that is not unpacked yet. One file's entries are for one thread at a time.
struct Entry {
  Format format = Format::Ptx;
  std::string target;
  std::string version;
  std::function<Image()> unpack;  // checks, decompresses and describes it; throws Error
  std::function<Image()> skim;    // if set, a quicker `unpack` that may know less about parameters
  std::uint32_t unit = 0;
  std::string member;  // of the archive that holds it, if one does

  [[nodiscard]] std::string title() const;  // "cubin for sm_90"
};

// A sound image that no driver takes, such as one that is not linked yet. It does not spoil the file around it.
class UnusableImage : public Error {
 public:
  explicit UnusableImage(const std::string& message) : Error(PKA_ERROR_INVALID_IMAGE, message) {}
};

// Hears of each part of a file that pka passes over, as in "12 bytes after the bundle".
using SkipReport = std::function<void(const std::string&)>;

// Tells the format by content. The entries are sorted by unit, and refer to `file`, which must outlive them. If there
// is none, throws PKA_ERROR_INVALID_IMAGE, with a message that says what the file is instead.
std::vector<Entry> openContainer(Bytes file, const SkipReport& skipped = {});

// Every usable image of a file, with namesakes marked as units.h describes. `visit` sees each as it is unpacked, and
// may drop its code.
std::vector<Image> unpackAll(Bytes file, const SkipReport& skipped = {},
                             const std::function<void(const Entry&, Image&)>& visit = {});

// The first few of what a SkipReport heard, for a message.
std::string summarizeSkipped(std::span<const std::string> skipped);

// readFile, which refuses a bare image beyond the limit without reading it.
std::vector<std::byte> readImageFile(const std::string& path);

}  // namespace pka::image

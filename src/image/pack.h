// Makes a .pka bundle from images of the same kernels.
#pragma once

#include <string>
#include <vector>

#include "image/container.h"
#include "image/names.h"

namespace pka::image {

// The bundle keeps each kernel's `signature`, `sources`, `aliases` and `requirements` as the caller leaves them, so a
// caller that knows more than the image says (exact kinds, parameter names) writes it there. The rest of a description
// is read from the code again at load time.
struct PackInput {
  std::string origin;  // the file that it comes from, within which `image.unit` counts
  Image image;
};

// Gives `name` to the one kernel in each image that `pattern` matches: a name that look-up takes, or else a glob.
struct NameRule {
  std::string name;
  std::string pattern;
};

// The kernel of one image that a rule's pattern means, or null. Throws PKA_ERROR_INVALID_VALUE if there are several.
Kernel* matchKernel(std::vector<Kernel>& kernels, const KernelNames& names, const std::string& pattern);

// Each kernel gets one signature, with the best kinds and names that any image gives. A trailing Local parameter that
// a sibling lacks becomes ParamSource::From::SharedMemory. Signatures that disagree throw PKA_ERROR_ARGUMENT_MISMATCH,
// which shows the difference. Equal inputs give equal bytes. `warn` hears of images that lack some kernels.
std::vector<std::byte> packBundle(std::vector<PackInput> inputs, const std::vector<NameRule>& names = {},
                                  const std::function<void(const std::string&)>& warn = {});

}  // namespace pka::image

// Makes a .pka bundle from images of the same kernels.
#pragma once

#include <string>
#include <vector>

#include "image/container.h"
#include "image/names.h"

namespace pka::image {

// One image to pack. The bundle stores each kernel's `signature`, `sources`, `aliases` and `requirements` as given
// here, so a caller that knows more than the image says (exact kinds, parameter names) can add it to those fields. The
// rest of the description is read from the code again at load time.
struct PackInput {
  std::string origin;  // the file that the image comes from; `image.unit` is its unit in that file
  Image image;
};

// Gives `name` to the one kernel in each image that `pattern` matches. The pattern is a name that KernelNames::find
// accepts, or else a glob.
struct NameRule {
  std::string name;
  std::string pattern;
};

// Returns the kernel of one image that `pattern` matches, or null. Throws PKA_ERROR_INVALID_VALUE if several match.
Kernel* matchKernel(std::vector<Kernel>& kernels, const KernelNames& names, const std::string& pattern);

// Returns the bundle's bytes, which are the same for the same inputs. Each kernel gets one signature, with the best
// kinds and names that any image gives. A trailing Local parameter that another build of the kernel lacks becomes
// ParamSource::From::SharedMemory. Signatures that disagree throw PKA_ERROR_ARGUMENT_MISMATCH, which shows the
// difference. `warn` is called for images that lack some kernels.
std::vector<std::byte> packBundle(std::vector<PackInput> inputs, const std::vector<NameRule>& names = {},
                                  const std::function<void(const std::string&)>& warn = {});

}  // namespace pka::image

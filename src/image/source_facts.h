// Facts about a kernel that only its compiler knows. A bundle stores them with each image.
#pragma once

#include "image/description.h"

namespace pka::image {

struct SourceParam {
  std::string name;  // may be empty
  // As c++filt spells it, with every alias resolved: "float const*", "Point", "unsigned int". An enum's own name allows
  // any argument of its size, so its underlying type is the better one to give.
  std::string type;
  bool isStruct = false;  // a struct, class or union that is passed by value
};

struct SourceFacts {
  std::vector<SourceParam> params;
  std::optional<IndexUse> indices;
};

// Records the facts in a kernel's description, in place of what its symbol and its code suggest. Call it for the kernel
// in each image before packBundle. The signature must have one argument for each of `facts.params`, and may end with
// one more for dynamic shared memory; otherwise this throws PKA_ERROR_ARGUMENT_MISMATCH.
void addSourceFacts(Kernel& kernel, const SourceFacts& facts);

}  // namespace pka::image

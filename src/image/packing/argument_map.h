// Records how an image's parameters differ from the list that the caller passes.
#pragma once

#include "image/description.h"

namespace pka::image {

// Records that the compiler removed the arguments at these positions of the caller's list. They are inserted into
// `signature`, so the caller still passes them.
void markDropped(Kernel& kernel, std::vector<std::uint32_t> positions);

// Makes pka fill the image's parameter `param` itself, with zeros or with the launch's shared memory. The caller then
// no longer passes it.
void supplyParam(Kernel& kernel, std::uint32_t param, ParamSource::From from);

// Whether this is a DPC++ property file. The format is detected from the bytes.
bool isPropertyFile(Bytes file);

// Marks as dropped the arguments that the section "SYCL/kernel param opt" lists as removed. Throws if the file belongs
// to another image.
void applyPropertyFile(std::vector<Kernel>& kernels, Bytes file);

}  // namespace pka::image

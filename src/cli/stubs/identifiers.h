// Makes identifiers for stubs and their parameters. Each is valid in both C and Fortran, and is unique even when letter
// case is ignored, as it is in Fortran.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/description.h"

namespace pka::cli::stubs {

// This is Fortran's limit. C stubs keep to it too, so that a stub has the same name in both languages.
inline constexpr std::size_t kMaxIdentifier = 63;
inline constexpr std::size_t kMaxPrefix = 31;

bool isAlphanumeric(char c);
// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
std::string toWords(std::string_view text);

// The names of one kernel. They do not depend on which other kernels are in the file.
struct KernelName {
  std::string name;        // its first alias, or "ns::scale<float>"
  std::string withParams;  // "ns::scale<float>(float*)", if the parameters are known
  std::string exact;       // its first alias or its symbol, which a look-up prefers to any shortened name
};
KernelName nameOf(const image::Kernel& kernel);

// Gives each kernel a unique identifier that also differs from `taken`. Each kernel has a few candidates, made from its
// own names alone, and gets the first that is no other kernel's candidate. Adding or removing other kernels can
// therefore change a kernel's identifier, but never passes its old one to a different kernel.
std::vector<std::string> identifyStubs(std::span<const KernelName> kernels, std::string_view prefix,
                                       std::string_view taken);

std::vector<std::string> identifyParams(std::span<const image::Param> params);

}  // namespace pka::cli::stubs

// Names for stubs and their parameters that are valid in C and Fortran, and differ in more than letter case.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/description.h"

namespace pka::cli::stubs {

// Fortran's limit, which C follows so that a kernel's stub has one name.
inline constexpr std::size_t kMaxIdentifier = 63;
inline constexpr std::size_t kMaxPrefix = 31;

bool isAlphanumeric(char c);
// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
std::string toWords(std::string_view text);

// What a kernel is called, whichever others there are.
struct KernelName {
  std::string name;        // its first alias, or "ns::scale<float>"
  std::string withParams;  // "ns::scale<float>(float*)", where they are known
  std::string exact;       // its first alias or its symbol, which a look-up prefers to any shortened name
};
KernelName nameOf(const image::Kernel& kernel);

// One identifier for each kernel, and none like `taken`. Each kernel has a few possible ones, which depend on it alone,
// and gets the first that no other kernel could have. So another set of kernels may take a kernel's identifier away,
// but never gives it to another while that kernel is there.
std::vector<std::string> identifyStubs(std::span<const KernelName> kernels, std::string_view prefix,
                                       std::string_view taken);

std::vector<std::string> identifyParams(std::span<const image::Param> params);

}  // namespace pka::cli::stubs

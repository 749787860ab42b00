// Finds the opening that most element-wise kernels share, which pka/kernel/host_entry.h knows how to vectorise:
//
//   const int i = blockIdx.x * blockDim.x + threadIdx.x;
//   if (i < n) ...
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pka::cli::build {

struct IndexHint {
  int boundParam = -1;
  std::map<std::size_t, std::string> replacements;  // by index in `body`; they use the parameter `pkaIndexHint`
};

// `body` holds the tokens between the kernel's braces. Anything out of the ordinary gives nothing.
std::optional<IndexHint> findIndexHint(std::span<const std::string_view> body,
                                       std::span<const std::string_view> params);

}  // namespace pka::cli::build

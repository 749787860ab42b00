// Readable names for kernels and variables, and look-up by any of them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "image/description.h"

namespace pka::image {

inline constexpr std::size_t kMaxDisplayName = 64;

// Immutable, and safe to share between threads. It refers to `kernels`, which must outlive it.
class KernelNames {
 public:
  explicit KernelNames(std::span<const Kernel> kernels);
  KernelNames(const KernelNames&) = delete;
  KernelNames& operator=(const KernelNames&) = delete;
  ~KernelNames();

  // Finds a kernel's index by its symbol, an alias, its display name, its demangled name or an unambiguous short name.
  // The time does not grow with the number of kernels. An unknown name throws PKA_ERROR_NOT_FOUND, which lists the
  // nearest names, and an ambiguous one throws PKA_ERROR_INVALID_VALUE, which lists the candidates.
  [[nodiscard]] std::size_t find(std::string_view name) const;

  // At most kMaxDisplayName characters, and unique among these kernels.
  [[nodiscard]] const std::string& displayName(std::size_t kernel) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

// Takes a symbol or a demangled name, and fails as KernelNames::find does.
std::size_t findVariable(std::span<const Variable> variables, std::string_view name);

}  // namespace pka::image

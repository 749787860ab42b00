// A vendor's shared library, opened at run time.
#pragma once

#include <initializer_list>
#include <string>

#include "support/error.h"

namespace pka::plugin {

// The library is never unloaded, because drivers keep threads and exit handlers of their own.
class VendorLibrary {
 public:
  // Prefers a candidate that the process has already loaded, then takes the first that loads. Throws
  // PKA_ERROR_NO_DEVICE with the loader's reason.
  explicit VendorLibrary(std::initializer_list<const char*> candidates);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] void* find(const char* symbol) const;  // null if absent

  template <typename Function>
  void bindOptional(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
  }

  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    bindOptional(function, symbol);
    if (function == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, name_, " is too old: it has no ", symbol);
  }

 private:
  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace pka::plugin

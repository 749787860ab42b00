// Converts between the plugin ABI's opaque handles and the objects behind them. Each class names its handle type as
// `Handle`.
#pragma once

#include <memory>

namespace pka::cuda_like {

template <typename Object>
Object& as(typename Object::Handle handle) {
  return *reinterpret_cast<Object*>(handle);
}

template <typename Object>
typename Object::Handle toHandle(std::unique_ptr<Object> object) {
  return reinterpret_cast<typename Object::Handle>(object.release());
}

template <typename Object>
void destroy(typename Object::Handle handle) noexcept {
  delete &as<Object>(handle);
}

// A base for objects that own a native handle.
struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

}  // namespace pka::cuda_like

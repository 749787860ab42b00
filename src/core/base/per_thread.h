// Gives each thread its own T. Unlike a thread_local object, it is still usable while static destructors run.
#pragma once

#include <pthread.h>

#include <new>

namespace pka {

// Null if the host is out of memory.
template <typename T>
T* perThread() noexcept {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* value) { delete static_cast<T*>(value); });
    return created;
  }();
  auto* value = static_cast<T*>(pthread_getspecific(key));
  if (value != nullptr) return value;
  value = new (std::nothrow) T;
  if (value != nullptr && pthread_setspecific(key, value) != 0) {
    delete value;
    return nullptr;
  }
  return value;
}

}  // namespace pka

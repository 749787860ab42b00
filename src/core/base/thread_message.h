// A message kept for each thread. Setting one cannot fail.
#pragma once

#include <string>

#include "core/base/per_thread.h"

namespace pka {

template <typename Tag>
class ThreadMessage {
 public:
  static void set(const char* text) noexcept {
    shown = "the host is out of memory";
    Storage* storage = perThread<Storage>();
    if (storage == nullptr) return;
    try {
      shown = storage->text.assign(text).c_str();
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): `shown` says so
    }
  }
  static const char* get() noexcept { return shown; }
  static void clear() noexcept { shown = ""; }

 private:
  struct Storage {
    std::string text;
    ~Storage() { clear(); }
  };
  static inline thread_local const char* shown = "";
};

}  // namespace pka

// PoCL keeps the local variables of a whole block on the stack of one of its threads, and crashes if they do not fit.
// It starts those threads with the default stack, when its devices are first listed.
#pragma once

#include <pthread.h>

#include <algorithm>

#include "image/spirv_conventions.h"

namespace pka::opencl {

// While this lives, new threads get a stack that holds a block's local variables. Untouched pages cost no memory.
class LargeDefaultStacks {
 public:
  LargeDefaultStacks() : before_(defaultStack()) { setDefaultStack(std::max(before_, kStackBytes)); }
  LargeDefaultStacks(const LargeDefaultStacks&) = delete;
  LargeDefaultStacks& operator=(const LargeDefaultStacks&) = delete;
  ~LargeDefaultStacks() { setDefaultStack(before_); }

 private:
  static constexpr std::size_t kStackBytes = image::kMostLocalBytesOfSpirvBlock + (std::size_t{16} << 20);

  static std::size_t defaultStack() {
    std::size_t bytes = 0;
    withDefaults([&](const pthread_attr_t& attributes) { pthread_attr_getstacksize(&attributes, &bytes); });
    return bytes;
  }

  static void setDefaultStack(std::size_t bytes) {
    withDefaults([&](pthread_attr_t& attributes) {
      if (pthread_attr_setstacksize(&attributes, bytes) == 0) pthread_setattr_default_np(&attributes);
    });
  }

  template <typename Use>
  static void withDefaults(const Use& use) {
    pthread_attr_t attributes;
    if (pthread_getattr_default_np(&attributes) != 0) return;
    use(attributes);
    pthread_attr_destroy(&attributes);
  }

  std::size_t before_;
};

}  // namespace pka::opencl

// Decides whether an API call may run now, which depends on fork, exit and host functions.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

// Constructed on first use and never destroyed, so that static destructors and stray threads can still call pka.
template <typename T>
T& neverDestroyed() {
  static T* const instance = new T;
  return *instance;
}

namespace process {

// Not zero in a forked child, or while any thread is inside a host function. The usual call tests only this word, and
// so reads no thread-local storage.
extern std::atomic<std::uint32_t> restrictions;

void refuseIfForked();
void refuseIfRestricted();
inline void checkCallable() {
  if (restrictions.load(std::memory_order_relaxed) != 0) [[unlikely]] {
    refuseIfRestricted();
  }
}

// Installs pka's fork and exit handlers. Call it again after each step that may start a driver: exit handlers run in
// reverse order of registration, and pka's must run before the driver's.
void watchForkAndExit();
bool exiting();
bool inHostFunction();

// Marks the thread while it runs a user's callback.
class HostFunctionScope {
 public:
  HostFunctionScope();
  HostFunctionScope(const HostFunctionScope&) = delete;
  HostFunctionScope& operator=(const HostFunctionScope&) = delete;
  ~HostFunctionScope();
};

}  // namespace process
}  // namespace pka

// Devices and contexts, and the handles of everything in them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "drivers/engine/calls.h"

namespace pka::stand_in {

inline constexpr int kDeviceCount = 2;

struct Stream;

// HIP has one for each device. They are never freed.
struct Context {
  int device = 0;
  int fault = kSuccess;  // sticky
  std::set<int> peers;
  std::array<std::size_t, 3> limits{1024, 1 << 20, 8 << 20};  // the stack, the output of printf, and the heap
  std::vector<std::shared_ptr<Stream>> streams;               // destroyed ones too, until they are idle
  std::size_t streamsMade = 0;
  std::shared_ptr<Stream> legacyStream;
  std::map<std::thread::id, std::shared_ptr<Stream>> perThreadStreams;

  void requireAlive() const { require(fault == kSuccess, fault); }
};

inline int checkedDevice(int device) {
  require(device >= 0 && device < kDeviceCount, kInvalidDevice);
  return device;
}

inline Context& primaryContext(int device) {
  Context& context = forever<std::array<Context, kDeviceCount>>()[checkedDevice(device)];
  context.device = device;
  return context;
}

inline void enablePeerAccess(Context& context, int peer, unsigned flags) {
  require(flags == 0);
  require(checkedDevice(peer) != context.device, kInvalidDevice);
  require(context.peers.insert(peer).second, kPeerAccessAlreadyEnabled);
}

// What queued work may use. A real driver would let its premature release go unnoticed.
struct Resource {
  const Context* context = nullptr;
  std::size_t queuedUses = 0;

  void requireUnused(const char* what) const {
    if (queuedUses > 0 && context->fault == kSuccess) abortBecause(std::string(what) + " that queued work still uses");
  }
};

// The live objects of one type. An object's address is its handle.
template <typename Object>
class Handles {
 public:
  template <typename Handle>
  static void add(Handle* handle, std::shared_ptr<Object> object) {
    *handle = reinterpret_cast<Handle>(object.get());
    table()[*handle] = std::move(object);
  }

  static bool has(const void* handle) { return table().contains(handle); }

  static std::shared_ptr<Object> get(const void* handle) {
    require(handle != nullptr, kInvalidHandle);
    if (!has(handle)) abortBecause("a destroyed or forged handle was used");
    return table()[handle];
  }

  static std::shared_ptr<Object> remove(const void* handle) {
    std::shared_ptr<Object> object = get(handle);
    table().erase(handle);
    return object;
  }

 private:
  static auto& table() { return forever<std::map<const void*, std::shared_ptr<Object>>>(); }
};

}  // namespace pka::stand_in

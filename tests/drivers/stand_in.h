// What a test can ask of the stand-ins for libcuda, libamdhip64 and a Level Zero driver. Each exports
// pkaStandInControl. Level Zero's lacks beforeFailure, observeCalls and setMemoryLimit.
#pragma once

#include <cstdint>

namespace pka::stand_in {

struct LiveObjects {
  std::uint64_t allocations = 0;  // device, pinned and managed
  std::uint64_t bytes = 0;
  std::uint64_t registrations = 0;
  std::uint64_t streams = 0;
  std::uint64_t events = 0;
  std::uint64_t modules = 0;
  std::uint64_t graphs = 0;

  bool operator==(const LiveObjects&) const = default;
};

struct Control {
  // Fails one call with the vendor's `code`: the nth from now, counted from 1, among those called `name`; 0 fails none.
  // A null name means every call but those that only read or set the thread's own state. A call that destroys
  // something still does so, as with a real driver's sticky errors. Code 700 is sticky here too, on both devices.
  void (*failCall)(const char* name, std::uint64_t nth, int code);
  // Lets the call that failCall has chosen run `hook` first, while the streams go on.
  void (*beforeFailure)(void (*hook)());
  // The call that the latest failCall has failed, or null if none yet.
  const char* (*failedCall)();
  // How often `name` has been called; null counts as failCall does.
  std::uint64_t (*callCount)(const char* name);
  // Gives `observer` the name of every later call, on the caller's thread. It must not call the stand-in.
  void (*observeCalls)(void (*observer)(const char* name));
  LiveObjects (*liveObjects)();
  // The size of each device's memory; 0 restores the default.
  void (*setMemoryLimit)(std::uint64_t bytes);
};

using GetControl = const Control* (*)();

}  // namespace pka::stand_in

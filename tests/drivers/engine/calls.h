// The frame of every stand-in call: one lock, the rule for callbacks, and failures on demand.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>

#include "drivers/call_log.h"
#include "drivers/stand_in.h"

namespace pka::stand_in {

// CUDA and HIP give these the same numbers.
enum Code : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kInvalidContext = 201,
  kNoBinaryForGpu = 209,
  kInvalidHandle = 400,
  kIllegalState = 401,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kPeerAccessAlreadyEnabled = 704,
  kAlreadyRegistered = 712,
  kNotRegistered = 713,
  kLaunchFailed = 719,
  kCooperativeLaunchTooLarge = 720,
  kNotSupported = 801,
  kCaptureUnsupported = 900,
  kCaptureInvalidated = 901,
  kCaptureIsolation = 905,
  kCaptureImplicit = 906,
  kCapturedEvent = 907,
  kUnknown = 999,
};

// Thrown to end a call with the vendor's code.
struct Refusal {
  int code;
};

inline void require(bool condition, int code = kInvalidValue) {
  if (!condition) throw Refusal{code};
}

// For what a real driver may answer with a crash or with wrong results.
[[noreturn]] void abortBecause(const std::string& violation);

int enterWith(const char* name, CallKind kind, const std::function<void()>& body);

// Runs `body` under the engine's lock, and returns the call's code.
template <typename Body>
int enter(const char* name, CallKind kind, const Body& body) {
  return enterWith(name, kind, std::cref(body));  // by reference, so that nothing is allocated outside the stand-in
}

// Guards all of the engine's state.
std::mutex& engineMutex();
using Signal = std::condition_variable_any;

// Lets go of the engine's lock for a scope.
struct Unlocked {
  Unlocked() { engineMutex().unlock(); }
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() { engineMutex().lock(); }
};

// Whose code this thread is running.
enum class Running { Caller, StandIn, Callback };
inline thread_local Running running = Running::Caller;

// Counted by each part as it makes and destroys them.
inline LiveObjects live;

// State that outlasts static destructors, from which pka may still call.
template <typename State>
State& forever() {
  static auto* state = new State;
  return *state;
}

}  // namespace pka::stand_in

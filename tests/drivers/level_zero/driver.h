// A stand-in for Intel's Level Zero driver, loaded by the real loader. PoCL runs its SPIR-V. It allows nothing that the
// specification does not promise: on a misuse it prints the rule and ends the process.
//
// STAND_IN_LEVEL_ZERO chooses its pose:
//
//   old     API 1.1, with no extension
//   middle  like Intel's 23.43, which reports API 1.3 though it has in-order lists, and otherwise like "old"
//   new     API 1.17
//   absent  no GPU
#pragma once

#include <level_zero/ze_ddi.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "drivers/stand_in.h"
#include "plugins/level_zero/beyond_headers.h"
#include "support/text.h"

// The API leaves these to the driver.
// NOLINTBEGIN(bugprone-reserved-identifier)
struct _ze_device_handle_t {
  std::uint32_t index;
  std::uint64_t usedBytes = 0;
};
struct _ze_context_handle_t {
  std::uint64_t children = 0;
};
// NOLINTEND(bugprone-reserved-identifier)

namespace pka::ze_stand_in {

inline constexpr std::uint32_t kComputeGroup = 1;  // group 0 only copies
inline constexpr std::uint32_t kMaxGroupSize = 1024;
inline constexpr std::uint32_t kMaxLocalBytes = 128 << 10;
inline constexpr std::array<std::uint32_t, 2> kSubGroupSizes{16, 32};  // those of Ponte Vecchio
inline constexpr std::uint32_t kCooperativeGroups = 1;
inline constexpr std::uint64_t kMemoryBytes = 8ULL << 30U;
inline constexpr std::uint64_t kPlainAllocationLimit = (4ULL << 30U) - 8192;
inline constexpr std::uint64_t kNanosecondsPerTick = 80;
inline constexpr std::uint32_t kTimestampBits = 32;

bool isOld();
bool isNew();
inline std::size_t maxFillPattern() { return isNew() ? 16 : 4; }

// Everything is under the one mutex, which is released only to wait, to build and to run a command.
struct State {
  std::mutex mutex;
  stand_in::LiveObjects live;
  std::uint64_t pendingCommands = 0;
  bool faulted = false;

  // A fault is reported once every list has dropped its commands.
  [[nodiscard]] bool lost() const { return faulted && pendingCommands == 0; }
};
State& state();

[[noreturn]] void stop(const std::string& violation);

template <typename... Parts>
void require(bool holds, const Parts&... rule) {
  if (!holds) stop(concat(rule...));
}

// For calls that must not overlap on one object. Taken before the mutex, which would hide the overlap.
class Exclusive {
 public:
  Exclusive(std::atomic<bool>& busy, const char* object);
  Exclusive(const Exclusive&) = delete;
  ~Exclusive() { busy_ = false; }

 private:
  std::atomic<bool>& busy_;
};

// Counts a call, and returns the failure that a test has asked for, or success.
ze_result_t injectedFailure(const char* name);

template <auto Function>
struct Entry;

// A function as the loader sees it: counted, and made to fail on demand.
template <typename... Args, ze_result_t (*Function)(Args...)>
struct Entry<Function> {
  static auto named(const char* apiName) {
    name = apiName;
    return &call;
  }

 private:
  static ze_result_t call(Args... args) {
    const ze_result_t injected = injectedFailure(name);
    return injected != ZE_RESULT_SUCCESS ? injected : Function(args...);
  }

  static inline const char* name = nullptr;
};

// The packaged headers' tables end with API 1.4. Later functions have the slots that follow.
template <typename Table, typename Function>
void setLaterSlot(Table* table, std::size_t slot, Function* function) {
  reinterpret_cast<Function**>(table)[slot] = function;
}

}  // namespace pka::ze_stand_in

// Offers `function` as ze<Object><Name>. Clean-up is offered bare: the loader's leak checker would count a failure of
// it as a leak.
#define PKA_OFFER(Object, Name, function) table->pfn##Name = Entry<function>::named("ze" #Object #Name)

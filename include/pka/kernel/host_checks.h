// What a host object from `pka build --check` and the host plugin agree on, beyond host_abi.h.
//
// Before each access to memory, and around each wait for other threads, checked code calls HostChecker::check. Such a
// place in the code is a *site*.
#pragma once

#include <pka/kernel/host_abi.h>

namespace pka::dialect {

inline constexpr uint32_t kCheckTablesVersion = 1;

enum class CheckEvent : uint8_t {
  Read,
  Write,
  Update,      // an atomic that reads and writes
  PassToLibc,  // the C library gets the address, and may write there unseen
  BlockFence,
  DeviceFence,
  EnterBarrier,
  LeaveBarrier,
  EnterWarpFunction,  // its mask is in kCheckValue
  LeaveWarpFunction,
};

enum CheckFlags : uint8_t {
  kCheckVolatile = 1,
  kCheckAtomic = 2,
  kCheckObserves = 4,        // it is volatile or atomic, and the thread uses what it reads
  kCheckMayBeUnwritten = 8,  // correct code does this to memory that nothing has written
  kCheckMayDiffer = 16,      // a barrier that pairs with barriers elsewhere in the code
};

// Where the bytes that a write stores can be read beforehand.
enum class CheckStored : uint8_t {
  Unknown,
  InValue,   // kCheckValue holds them
  FillByte,  // each of them is kCheckValue
  AtSource,  // kCheckSource points to them
};

struct CheckSite {
  // A wait that only some threads may reach has one bit here. A write has the bits of all the waits that come before
  // it, and that its thread cannot get back to.
  uint64_t waits;
  uint32_t bytes;  // 0 if the size is in kCheckLength
  uint32_t line;   // an index into CheckTables::lines
  uint32_t column;
  CheckEvent event;
  uint8_t flags;  // CheckFlags
  uint8_t alignment;
  CheckStored stored;
};

enum class CheckObjectKind : uint64_t {
  Pointer,  // whatever kCheckOrigin points into
  // For the rest, kCheckOrigin is the object's start.
  Local,
  Shared,
  DynamicShared,
  Variable,
  Constant,
};

// What the compiler knows of the memory that an address is meant to lie in.
struct CheckObject {
  CheckObjectKind kind;
  uint64_t bytes;
  const char* name;     // for messages, such as "the shared array tile"; may be empty
  const void* address;  // of a Variable
};

// The object's symbol `pkaHostChecks`.
struct CheckTables {
  uint32_t version;
  uint32_t lineCount;
  uint64_t objectCount;
  const CheckSite* sites;
  const CheckObject* objects;
  const char* const* lines;  // "file:line"
};

enum CheckOperand : uint32_t {
  kCheckAddress,
  kCheckOrigin,  // the pointer from which the address was computed
  kCheckObject,  // an index into CheckTables::objects
  kCheckValue,
  kCheckSource,
  kCheckLength,
  kCheckOperandCount
};

struct HostChecker {
  // Bit i of `lanes` stands for the thread firstThread + i. An operand whose bit is set in `varying` has a value for
  // each lane, and any other has one value for all. After a finding, this ends the launch and does not return.
  void (*check)(const HostCall* call, uint32_t site, uint32_t firstThread, uint32_t lanes, uint32_t varying);
  alignas(64) uint64_t operands[kCheckOperandCount][32];
};

}  // namespace pka::dialect

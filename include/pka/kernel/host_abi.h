// What a host object and the host plugin agree on. Bundles outlive releases, so these structs only grow at their end.
#pragma once

#include <stdint.h>

namespace pka::dialect {

// The value of the object's symbol `pkaHostObjectVersion`.
inline constexpr uint32_t kHostObjectVersion = 2;
inline constexpr uint32_t kHostSharedBytes = 256 * 1024;
inline constexpr uint32_t kHostStackBytes = 256 * 1024;

// How far static shared memory may reach below HostCall::shared. A variable has one place for all kernels that use it,
// so there can be gaps between one kernel's variables.
inline constexpr uint32_t kHostStaticSharedSpan = 2 * kHostSharedBytes;
// Vector code may read this far beyond either end of shared memory, and ignores what it finds there.
inline constexpr uint32_t kHostSharedMargin = 4096;
// The alignment of HostCall::shared and HostCall::frames.
inline constexpr uint32_t kHostMemoryAlignment = 4096;

struct HostCall;
struct HostChecker;

struct HostExchange {
  uint64_t value;   // of the lane that was asked for, or the caller's own if that lane took no part
  uint32_t ballot;  // the lanes whose value is not zero
  uint32_t lanes;   // the lanes that took part
};

// `thread` is the caller's linear index in its block. Other threads of the block run during these calls. Vector code
// calls only the last three.
struct HostServices {
  // Waits for all live threads, and returns how many of them voted.
  uint32_t (*barrier)(const HostCall* call, uint32_t thread, uint32_t vote);
  // Waits for the live lanes of `mask`.
  HostExchange (*exchange)(const HostCall* call, uint32_t thread, uint32_t mask, uint64_t value, uint32_t sourceLane);
  // Waits until the warp can go no further, and returns the lanes that stopped at this `site`. A loop that may
  // wait for another thread passes UINT32_MAX now and then.
  uint32_t (*converge)(const HostCall* call, uint32_t thread, uint32_t site);
  // Ends the launch, and never returns.
  void (*trap)(const HostCall* call, uint32_t thread, const char* reason);
  // Since version 2. Ends the launch, and never returns.
  void (*failAssertion)(const HostCall* call, uint32_t thread, const char* text, const char* file, uint32_t line);
  // Since version 2. Stops the whole block until each other block has called this too, or has ended.
  void (*waitForGrid)(const HostCall* call, uint32_t thread);
};

// A scalar entry runs a box of one block's threads, x fastest. A thread that calls a service is the call's last: the
// plugin starts the remaining ones itself, each on a stack of its own.
//
// A vector entry runs whole blocks, from `blockIdx` to just before `endBlockX`. It sets blockIdx[0] before a service.
// Code for the shapes OneRow and Any runs each row only up to endThread[0].
struct HostCall {
  const HostServices* services;
  void* const* params;
  uint32_t gridDim[3];
  uint32_t blockDim[3];
  uint32_t blockIdx[3];
  uint32_t firstThread[3];
  uint32_t endThread[3];
  // Since version 2.
  uint32_t endBlockX;
  void* shared;  // dynamic shared memory starts here, and static shared memory ends here
  void* frames;  // HostVectorCode::frameBytes for each warp of a block
  // For checked code alone; see host_checks.h.
  HostChecker* checker;
  uint32_t isCooperative;  // 1 if all blocks run at once
};
using HostEntry = void (*)(HostCall* call);

struct HostParam {
  uint32_t size;
  uint32_t kind;  // PKA_PARAM_*
};

// The start of a kernel's record.
//
// In version 2 the record is the symbol __pka_kernel_<the kernel's symbol>. It goes on with a HostEngines, the vector
// codes, the parameters, and a text that says how the kernel runs.
//
// In version 1 it is the static variable `pkaKernel` inside the kernel's function. It goes on with the parameters, and
// a text that holds their names, separated by commas.
struct HostKernel {
  HostEntry entry;  // the scalar entry
  uint32_t paramCount;
  uint32_t textBytes;
  uint32_t maxThreads;  // 0 for no limit
  uint32_t staticSharedBytes;
};

enum HostKernelFlags : uint32_t {
  kHostUsesSharedMemory = 1,
  kHostNeedsFibers = 2,  // the scalar entry may call a service that waits
  kHostPolls = 4,        // a thread may loop until another one, perhaps of another block, has written to memory
  kHostVectorsNeedSmallGrid = 8,  // vector code is right only if gridDim.x * blockDim.x is at most 2^31
  // A thread needs nothing of its block, and its place along x only as blockIdx.x * blockDim.x + threadIdx.x. So the
  // same threads may be cut into blocks of another width.
  kHostIgnoresBlockWidth = 16,
  kHostReadsGridWidth = 32,  // it reads gridDim.x, as a grid-stride loop does
};

struct HostEngines {
  uint32_t flags;  // HostKernelFlags
  uint32_t vectorCodeCount;
};

// Within one architecture, each includes the one before it.
enum class HostInstructionSet : uint32_t {
  Baseline,
  Avx2,    // x86-64-v3
  Avx512,  // x86-64-v4
  Neon,    // AArch64 with the atomics of Armv8.1 and the 16-bit floats of Armv8.2
};

// The blocks that one vector code can run. A row is the threads that differ only in threadIdx.x.
enum class HostBlockShape : uint32_t {
  WholeWarps,  // blockDim.x is a multiple of 32
  RowsOf16,    // blockDim.x is 16, and blockDim.y is even
  RowsOf8,     // blockDim.x is 8, and blockDim.y is a multiple of 4
  OneRow,      // blockDim.y and blockDim.z are 1
  Any,         // each row starts a new warp, so only a kernel that cannot observe warps has such code
};

// A kernel's vector codes are listed best first.
struct HostVectorCode {
  HostEntry entry;
  HostInstructionSet instructionSet;
  HostBlockShape shape;
  uint64_t frameBytes;
};

}  // namespace pka::dialect

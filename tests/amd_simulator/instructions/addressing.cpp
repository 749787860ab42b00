#include "amd_simulator/instructions/addressing.h"

namespace pka::amd_simulator {
namespace {

// A GPU would let most of these accesses pass, with a wrong result.
[[noreturn]] void outOfRange(const char* memory, u32 address, size_t size) {
  throw KernelError("address " + std::to_string(address) + " is outside the " + std::to_string(size) + " bytes of " +
                    memory);
}

u8* inLds(Wave& wave, u32 address, u32 bytes) {
  if (u64{address} + bytes > wave.lds.size()) outOfRange("the block's shared memory", address, wave.lds.size());
  return &wave.lds[address];
}

u8* inScratch(Wave& wave, u32 lane, u32 address, u32 bytes) {
  if (u64{address} + bytes > wave.scratchPerLane) outOfRange("the thread's stack", address, wave.scratchPerLane);
  return &wave.scratch[size_t{lane} * wave.scratchPerLane + address];
}

}  // namespace

u8* Address::resolve(Wave& wave, u32 lane, u32 bytes) const {
  const u64 own = perLane.read(wave, lane) + offset;
  if (space == kScratchBuffer) {
    if (wave.scalars[descriptor.index + 1] != kScratchDescriptor) throw KernelError("only scratch memory has a buffer");
    // The lanes' stacks are interleaved on a GPU, so the uniform offset counts the bytes of all of them.
    return inScratch(wave, lane, own + (wave.scalars[descriptor.index] + uniform.read(wave)) / wave.lanes, bytes);
  }
  const u64 address = own + uniform.read(wave);
  const u64 window = space == kFlat ? address & ~kWindowLimit : 0;
  if (space == kLds || window == kLdsWindow) return inLds(wave, address, bytes);
  if (space == kScratch || window == kScratchWindow) return inScratch(wave, lane, address, bytes);
  return wave.memory->at(address, bytes);
}

}  // namespace pka::amd_simulator

// A kernel launch, and the state in which it starts each wave. LLVM's "User Guide for AMDGPU Backend" specifies both.
#pragma once

#include <hsa/hsa.h>

#include "amd_simulator/processor/wave.h"

namespace pka::amd_simulator {

using Triple = std::array<u32, 3>;

struct Launch {
  const hsa_kernel_dispatch_packet_t& packet;
  u64 queueAddress;
  u64 number;

  Triple gridInBlocks() const;
  // The last block of an axis may be short.
  Triple sizeOfBlock(const Triple& block) const;
  u32 wavesInBlock(const Triple& block) const;
  // Stops the process if a GPU could not start this launch.
  void check(const Model& model) const;
  void startWave(Wave& wave, const Model& model, const Triple& block, u32 waveInBlock) const;
};

}  // namespace pka::amd_simulator

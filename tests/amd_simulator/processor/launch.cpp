#include "amd_simulator/processor/launch.h"

#include <algorithm>

namespace pka::amd_simulator {
namespace {

struct KernelDescriptor {
  u32 ldsBytes;
  u32 scratchBytes;
  u32 argumentBytes;
  u32 reserved;
  u64 entryOffset;
  u32 reservedToo[5];
  u32 resources3, resources1, resources2;
  u16 properties;
  u16 preload;

  u32 lanes() const { return bitAt(properties, 10) ? 32 : 64; }
  u32 preloadedWords() const { return bitField(preload, 0, 7); }
};

// Fills what a kernel must not read before it writes it.
constexpr u32 kPoison = 0xcdcdcdcd;

const KernelDescriptor& kernelOf(const Launch& launch) {
  return *reinterpret_cast<const KernelDescriptor*>(launch.packet.kernel_object);
}

Triple gridInThreads(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z};
}

Triple fullBlock(const hsa_kernel_dispatch_packet_t& packet) {
  return {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
}

u32 volume(const Triple& size) { return size[0] * size[1] * size[2]; }

// Scratch memory belongs to the simulator, so each address and offset of it that a wave receives is zero.
void setScalars(Wave& wave, const Launch& launch, const Model& model, const Triple& block, u32 waveInBlock) {
  const KernelDescriptor& kernel = kernelOf(launch);
  const auto* arguments = static_cast<const u32*>(launch.packet.kernarg_address);
  wave.scalars.fill(kPoison);
  wave.scalars[kScc] = 0;
  u32 next = 0;
  const auto passIf = [&](u32 property, u64 value) {
    if (!bitAt(kernel.properties, property)) return;
    wave.scalars[next++] = value;
    wave.scalars[next++] = value >> 32;
  };
  passIf(0, join(0, kScratchDescriptor));
  passIf(0, 0);
  passIf(1, reinterpret_cast<u64>(&launch.packet));
  passIf(2, launch.queueAddress);
  passIf(3, reinterpret_cast<u64>(arguments));
  passIf(4, launch.number);
  passIf(5, 0);
  if (bitAt(kernel.properties, 6)) wave.scalars[next++] = launch.packet.private_segment_size;
  std::copy_n(arguments + (kernel.preload >> 7), kernel.preloadedWords(), &wave.scalars[next]);

  next = bitField(kernel.resources2, 1, 5);
  if (model.generation() >= 12) {
    wave.scalars[kTrapRegisters + 7] = block[2] << 16 | block[1];
    wave.scalars[kTrapRegisters + 8] = waveInBlock << 25;
    wave.scalars[kTrapRegisters + 9] = block[0];
    return;
  }
  for (u32 axis = 0; axis < 3; ++axis) {
    if (bitAt(kernel.resources2, 7 + axis)) wave.scalars[next++] = block[axis];
  }
  if (bitAt(kernel.resources2, 10))
    wave.scalars[next++] = (waveInBlock == 0 ? 1U << 31 : 0) | launch.wavesInBlock(block);
  if (bitAt(kernel.resources2, 0)) wave.scalars[next] = 0;
}

void setThreadIndices(Wave& wave, const KernelDescriptor& kernel, const Model& model, const Triple& size, u32 first) {
  const bool inOneRegister = model.generation() == 9 ? model.version >= 90010 : model.generation() >= 11;
  const u32 axes = bitField(kernel.resources2, 11, 2) + 1;
  const u32 threads = std::min(wave.lanes, volume(size) - first);
  wave.setMask(kExec, lowBits(threads));
  for (u32 lane = 0; lane < threads; ++lane) {
    const u32 thread = first + lane;
    const Triple index{thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]};
    wave.vectors[0][lane] = 0;
    for (u32 axis = 0; axis < axes; ++axis) {
      if (inOneRegister) {
        wave.vectors[0][lane] |= index[axis] << 10 * axis;
      } else {
        wave.vectors[axis][lane] = index[axis];
      }
    }
  }
}

}  // namespace

Triple Launch::gridInBlocks() const {
  Triple blocks = gridInThreads(packet);
  const Triple size = fullBlock(packet);
  for (u32 axis = 0; axis < 3; ++axis) blocks[axis] = (u64{blocks[axis]} + size[axis] - 1) / size[axis];
  return blocks;
}

Triple Launch::sizeOfBlock(const Triple& block) const {
  Triple size = fullBlock(packet);
  const Triple grid = gridInThreads(packet);
  for (u32 axis = 0; axis < 3; ++axis) size[axis] = std::min(size[axis], grid[axis] - block[axis] * size[axis]);
  return size;
}

u32 Launch::wavesInBlock(const Triple& block) const {
  const u32 lanes = kernelOf(*this).lanes();
  return (volume(sizeOfBlock(block)) + lanes - 1) / lanes;
}

void Launch::check(const Model& model) const {
  const KernelDescriptor& kernel = kernelOf(*this);
  const u32 threads = volume(fullBlock(packet));
  if (threads == 0 || threads > 1024) stop("a block has " + std::to_string(threads) + " threads, not 1 to 1024");
  if (kernel.lanes() < model.waveSize()) stop(std::string(model.name) + " has no waves of 32 threads");
  if (packet.group_segment_size < kernel.ldsBytes || packet.group_segment_size > kLdsBytes) {
    stop("a launch has " + std::to_string(packet.group_segment_size) + " bytes of shared memory, not " +
         std::to_string(kernel.ldsBytes) + " to " + std::to_string(kLdsBytes));
  }
}

void Launch::startWave(Wave& wave, const Model& model, const Triple& block, u32 waveInBlock) const {
  // A kernel whose arguments are preloaded begins with code that loads them, for GPUs that cannot.
  constexpr u32 kPreloaderBytes = 256;
  const KernelDescriptor& kernel = kernelOf(*this);
  wave.lanes = kernel.lanes();
  wave.state = Wave::State::kRunning;
  wave.pc = packet.kernel_object + kernel.entryOffset + (kernel.preloadedWords() != 0 ? kPreloaderBytes : 0);
  wave.mode = bitField(kernel.resources1, 12, 8);
  wave.indexedOperands = 0;
  wave.scratchPerLane = (packet.private_segment_size + 15) & ~15U;
  wave.scratch.resize(std::max(wave.scratch.size(), size_t{wave.scratchPerLane} * wave.lanes),
                      static_cast<u8>(kPoison));
  setScalars(wave, *this, model, block, waveInBlock);
  setThreadIndices(wave, kernel, model, sizeOfBlock(block), waveInBlock * wave.lanes);
}

}  // namespace pka::amd_simulator

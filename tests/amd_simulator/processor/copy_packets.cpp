#include "amd_simulator/processor/copy_packets.h"

#include <algorithm>
#include <cstring>

#include "amd_simulator/driver/events.h"
#include "amd_simulator/driver/memory.h"

namespace pka::amd_simulator {
namespace {

enum Command : u32 {
  kPadding = 0,
  kCopy = 1,
  kStore = 5,
  kInterrupt = 6,
  kPoll = 8,
  kAdd = 10,
  kFill = 11,
  kTimestamp = 13,
  kFlushCaches = 17,
};
enum CopyShape : u32 { kLinear = 0, kBox = 4 };

struct Packet {
  const u32* words;

  u64 field(u32 word, u32 shift, u32 bits) const { return bitField(words[word], shift, bits); }
  u64 pair(u32 word) const { return join(words[word], words[word + 1]); }
};

// Sizes and pitches are stored less one. Generation 12 widened the fields.
void copyBox(const Packet& packet, const Gpu& gpu, AddressSpace& memory) {
  const bool wide = gpu.model.generation() >= 12;
  const u32 planeBits = wide ? 16 : 14;
  const u32 depthBits = wide ? 14 : 11;
  const u64 element = u64{1} << packet.field(0, 29, 3);
  const u64 rowBytes = element * (packet.field(11, 0, planeBits) + 1);
  const auto row = [&](u32 side, u64 y, u64 z) {
    const u64 rowPitch = (packet.words[side + 3] >> (wide ? 16 : 13)) + 1;
    const u64 slicePitch = u64{packet.words[side + 4]} + 1;
    const u64 index = packet.field(side + 2, 0, planeBits) + (packet.field(side + 2, 16, planeBits) + y) * rowPitch +
                      (packet.field(side + 3, 0, depthBits) + z) * slicePitch;
    return memory.at(packet.pair(side) + element * index, rowBytes);
  };
  for (u64 z = 0; z <= packet.field(12, 0, depthBits); ++z) {
    for (u64 y = 0; y <= packet.field(11, 16, planeBits); ++y) std::memmove(row(6, y, z), row(1, y, z), rowBytes);
  }
}

// Returns the packet's length in words.
u64 run(const Packet& packet, const Queue& queue) {
  AddressSpace memory(queue.gpu);
  const u64 shape = packet.field(0, 8, 8);
  switch (packet.field(0, 0, 8)) {
    case kPadding:
      return 1 + packet.field(0, 16, 14);
    case kCopy:
      if (shape == kLinear) {
        const u64 bytes = packet.field(1, 0, 30) + 1;
        std::memmove(memory.at(packet.pair(5), bytes), memory.at(packet.pair(3), bytes), bytes);
        return 7;
      }
      if (shape != kBox) break;
      copyBox(packet, queue.gpu, memory);
      return 13;
    case kStore:
      shared<u32>(packet.pair(1)) = packet.words[3];
      return 4;
    case kInterrupt:
      interrupt(packet.field(1, 0, 28));
      return 2;
    case kPoll:
      // Without this bit, the packet writes a register that flushes a cache.
      if (bitAt(packet.words[0], 31)) {
        queue.waitUntil([&] { return (shared<u32>(packet.pair(1)) & packet.words[4]) == packet.words[3]; });
      }
      return 6;
    case kAdd:
      shared<u64>(packet.pair(1)) += packet.pair(3);
      return 8;
    case kFill: {
      const u64 count = packet.field(4, 0, 22) / sizeof(u32) + 1;
      std::fill_n(reinterpret_cast<u32*>(memory.at(packet.pair(1), count * sizeof(u32))), count, packet.words[3]);
      return 5;
    }
    case kTimestamp:
      shared<u64>(packet.pair(1)) = realTimeTicks();
      return 3;
    case kFlushCaches:
      return 5;
    default:
      break;
  }
  stop("unknown packet " + hex(packet.words[0]) + " in a copy queue");
}

}  // namespace

void runCopyPacket(const Queue& queue) {
  const u64 position = queue.waitForPacket();
  const Packet packet{reinterpret_cast<const u32*>(queue.ring + position % queue.ringBytes)};
  shared<u64>(queue.readPositionAddress) = position + sizeof(u32) * run(packet, queue);
}

}  // namespace pka::amd_simulator

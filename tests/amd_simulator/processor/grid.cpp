#include "amd_simulator/processor/grid.h"

#include <sched.h>

#include <cstdio>
#include <cstdlib>
#include <list>

#include "amd_simulator/instructions/decoder.h"

namespace pka::amd_simulator {
namespace {

// Waves and blocks take turns, so that one can wait for another.
constexpr u32 kInstructionsPerTurn = 500;
constexpr u32 kRoundsPerBlockTurn = 64;
constexpr u32 kLdsGranule = 512;

struct Block {
  std::vector<u8> lds;
  std::list<Wave> waves;
};

// A wave's registers take over 100 KiB, so a queue's thread reuses them.
thread_local std::list<Wave> spareWaves;

class Grid {
 public:
  Grid(const Launch& launch, const Queue& queue)
      : launch_(launch), queue_(queue), memory_(queue.gpu), code_(queue.gpu, memory_) {}

  // Blocks start in order. A block gets company only if it outlasts its turn.
  void run() {
    const Triple size = launch_.gridInBlocks();
    for (u32 z = 0; z < size[2]; ++z) {
      for (u32 y = 0; y < size[1]; ++y) {
        for (u32 x = 0; x < size[0]; ++x) {
          while (residentWaves_ + launch_.wavesInBlock({x, y, z}) > kResidentWaves) runResidentBlocks();
          if (runTurn(start({x, y, z}))) resident_.pop_back();
        }
      }
    }
    while (!resident_.empty()) runResidentBlocks();
  }

 private:
  Block& start(const Triple& index) {
    Block& block = resident_.emplace_back();
    block.lds.assign((launch_.packet.group_segment_size + kLdsGranule - 1) & ~(kLdsGranule - 1), 0xa5);
    for (u32 i = 0, count = launch_.wavesInBlock(index); i < count; ++i) {
      if (spareWaves.empty()) spareWaves.emplace_back();
      block.waves.splice(block.waves.end(), spareWaves, spareWaves.begin());
      Wave& wave = block.waves.back();
      wave.memory = &memory_;
      wave.lds = block.lds;
      launch_.startWave(wave, queue_.gpu.model, index, i);
      ++residentWaves_;
    }
    return block;
  }

  void runResidentBlocks() {
    for (auto block = resident_.begin(); block != resident_.end();) {
      block = runTurn(*block) ? resident_.erase(block) : std::next(block);
    }
    sched_yield();  // They may be waiting for the host, or for another queue.
  }

  // Returns whether the block has ended.
  bool runTurn(Block& block) {
    using enum Wave::State;
    queue_.throwIfDestroyed();
    for (u32 round = 0; round < kRoundsPerBlockTurn; ++round) {
      std::array<u32, 4> counts{};
      const auto wavesThatAre = [&](Wave::State state) -> u32& { return counts[static_cast<u32>(state)]; };
      for (Wave& wave : block.waves) {
        if (wave.state == kAsleep) wave.state = kRunning;
        runTurn(wave);
        ++wavesThatAre(wave.state);
      }
      if (wavesThatAre(kRunning) != 0) continue;
      if (wavesThatAre(kAsleep) != 0) return false;
      if (wavesThatAre(kAtBarrier) == 0) {
        residentWaves_ -= block.waves.size();
        spareWaves.splice(spareWaves.begin(), block.waves);
        return true;
      }
      for (Wave& wave : block.waves) {
        if (wave.state == kAtBarrier) wave.state = kRunning;
      }
    }
    return false;
  }

  void runTurn(Wave& wave) {
    for (u32 count = 0; count < kInstructionsPerTurn && wave.state == Wave::State::kRunning; ++count) {
      const Instruction& instruction = code_.at(wave.pc);
      if (tracing_) trace(wave, instruction);
      wave.pc += instruction.bytes;
      try {
        instruction.run(wave);
      } catch (const KernelError& error) {
        stop(std::string(error.what()) + ", in " + instruction.text);
      } catch (const MemoryFault&) {
        trace(wave, instruction);
        throw;
      }
    }
  }

  static void trace(const Wave& wave, const Instruction& instruction) {
    std::fprintf(stderr, "wave %p, lanes %s: %s\n", static_cast<const void*>(&wave), hex(wave.activeLanes()).c_str(),
                 instruction.text.c_str());
  }

  const Launch& launch_;
  const Queue& queue_;
  AddressSpace memory_;
  Code code_;
  std::list<Block> resident_;
  size_t residentWaves_ = 0;
  const bool tracing_ = std::getenv("AMD_SIMULATOR_TRACE") != nullptr;
};

}  // namespace

void runGrid(const Launch& launch, const Queue& queue) {
  launch.check(queue.gpu.model);
  Grid(launch, queue).run();
}

}  // namespace pka::amd_simulator

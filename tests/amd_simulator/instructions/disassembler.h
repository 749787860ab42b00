// LLVM's disassembler, which knows how each generation of GPUs encodes its instructions.
#pragma once

#include <span>
#include <string>

#include "amd_simulator/machine.h"

namespace pka::amd_simulator {

struct Disassembly {
  std::string text;
  u32 bytes;  // 0 if the code starts with no valid instruction
};

// Not thread-safe.
Disassembly disassemble(const Gpu& gpu, std::span<u8> code);

}  // namespace pka::amd_simulator

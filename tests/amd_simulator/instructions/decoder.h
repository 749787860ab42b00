// Turns machine code into functions that run it. Each distinct instruction is decoded once in a process.
#pragma once

#include <unordered_map>

#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {

struct Instruction {
  std::string text;
  u32 bytes;
  Action run;
};

// The instructions that one launch has reached, by address. It does not outlive the launch, since other code may be
// loaded at the same addresses.
class Code {
 public:
  Code(const Gpu& gpu, AddressSpace& memory) : gpu_(gpu), memory_(memory) {}

  // Stops the process at an instruction that is not known.
  const Instruction& at(u64 address) {
    if (address / kPageBytes != pageNumber_) {
      pageNumber_ = address / kPageBytes;
      page_ = &pages_[pageNumber_];
    }
    const Instruction*& instruction = (*page_)[address % kPageBytes / sizeof(u32)];
    if (instruction == nullptr) instruction = &fetch(address);
    return *instruction;
  }

 private:
  static constexpr u64 kPageBytes = 1024;
  using Page = std::array<const Instruction*, kPageBytes / sizeof(u32)>;

  const Instruction& fetch(u64 address);

  const Gpu& gpu_;
  AddressSpace& memory_;
  std::unordered_map<u64, Page> pages_;
  u64 pageNumber_ = ~u64{0};
  Page* page_ = nullptr;
};

}  // namespace pka::amd_simulator

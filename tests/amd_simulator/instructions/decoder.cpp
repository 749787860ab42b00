#include "amd_simulator/instructions/decoder.h"

#include <cstring>
#include <mutex>

#include "amd_simulator/instructions/disassembler.h"

namespace pka::amd_simulator {
namespace {

constexpr u32 kLongestInstruction = 12;

Action actionFor(Syntax syntax) {
  for (const auto family : {decodeControl, decodeHardwareState, decodeLaneExchange, decodeMemory, decodeArithmetic}) {
    if (Action action = family(syntax)) {
      syntax.requireModifiersUsed();
      return action;
    }
  }
  throw KernelError("its name is in no table");
}

Instruction decode(const Gpu& gpu, std::span<u8> code) {
  u32 firstWord = 0;
  std::memcpy(&firstWord, code.data(), sizeof firstWord);
  const auto [text, bytes] = disassemble(gpu, code);
  if (bytes == 0) stop(hex(firstWord) + " starts no instruction of " + gpu.model.name);
  try {
    return {text, bytes, actionFor(Syntax(text, firstWord, gpu.model.generation()))};
  } catch (const KernelError& error) {
    stop("unknown instruction " + text + " on " + gpu.model.name + ": " + error.what());
  }
}

}  // namespace

const Instruction& Code::fetch(u64 address) {
  static auto& mutex = *new std::mutex;
  static auto& decoded = *new std::array<std::unordered_map<std::string, Instruction>, kMaxGpus>;
  u8* code = memory_.at(address, kLongestInstruction);
  const auto encoding = [&](u32 bytes) { return std::string(reinterpret_cast<const char*>(code), bytes); };

  const std::lock_guard lock(mutex);
  auto& byEncoding = decoded[gpu_.index];
  // No instruction is the beginning of a longer one.
  for (u32 bytes = sizeof(u32); bytes <= kLongestInstruction; bytes += sizeof(u32)) {
    if (const auto found = byEncoding.find(encoding(bytes)); found != byEncoding.end()) return found->second;
  }
  Instruction instruction = decode(gpu_, {code, kLongestInstruction});
  const std::string key = encoding(instruction.bytes);
  return byEncoding[key] = std::move(instruction);
}

}  // namespace pka::amd_simulator

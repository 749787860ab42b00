// Loads, stores and atomics, in every address space.
#include <cstring>

#include "amd_simulator/instructions/addressing.h"
#include "amd_simulator/instructions/atomics.h"
#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {
namespace {

constexpr std::pair<std::string_view, Address::Space> kSpaces[] = {{"global", Address::kGlobal},
                                                                   {"flat", Address::kFlat},
                                                                   {"ds", Address::kLds},
                                                                   {"scratch", Address::kScratch},
                                                                   {"buffer", Address::kScratchBuffer}};
constexpr std::pair<std::string_view, u32> kWidths[] = {{"byte ubyte sbyte b8 u8 i8", 1},
                                                        {"short ushort sshort b16 u16 i16", 2},
                                                        {"dword b32", 4},
                                                        {"dwordx2 b64", 8},
                                                        {"dwordx3 b96", 12},
                                                        {"dwordx4 b128", 16},
                                                        {"dwordx8 b256", 32},
                                                        {"dwordx16 b512", 64}};
constexpr std::string_view kCacheHints = "glc slc dlc scc sc0 sc1 nt nv th scope";

// What moves between memory and the registers of one lane.
struct Transfer {
  u32 bytes = 0;
  bool isSigned = false;
  Part part;

  Transfer(std::string_view width, Part half) : isSigned(isAmong(width, "sbyte sshort i8 i16")), part(half) {
    for (const auto& [names, size] : kWidths) {
      if (isAmong(width, names)) bytes = size;
    }
    if (bytes == 0) throw KernelError("'" + std::string(width) + "' is not modelled");
  }

  u32 words() const { return (bytes + 3) / 4; }

  // Other threads see an aligned value of 4 or 8 bytes change at once, as they would on a GPU.
  void copy(void* to, const void* from) const {
    if (bytes == 4) {
      std::memcpy(to, from, 4);
    } else if (bytes == 8) {
      std::memcpy(to, from, 8);
    } else {
      std::memcpy(to, from, bytes);
    }
  }

  void read(u32* values, const u8* place) const {
    values[0] = 0;
    copy(values, place);
    if (isSigned) values[0] = signExtend(values[0], 8 * bytes);
  }

  void load(Wave& wave, u32 first, u32 lane, const u8* place) const {
    std::array<u32, 4> values;
    read(values.data(), place);
    if (part.bits != 0) values[0] = withPart(wave.vectors[first][lane], part, values[0]);
    for (u32 i = 0; i < words(); ++i) wave.vectors[first + i][lane] = values[i];
  }

  void store(const Wave& wave, u32 first, u32 lane, u8* place) const {
    std::array<u32, 4> values{};
    for (u32 i = 0; i < words(); ++i) values[i] = wave.vectors[first + i][lane] >> part.shift;
    copy(place, values.data());
  }
};

// The operands are: a result if any, the lanes' addresses, data if any, and a uniform address if the space has one.
// A buffer instruction has its result or data first, and a descriptor before the uniform offset.
Address decodeAddress(Syntax& syntax, Address::Space space, bool hasResult) {
  Address address{.space = space, .offset = syntax.takeInteger("offset")};
  const size_t last = syntax.operandCount() - 1;
  if (space == Address::kScratchBuffer) {
    syntax.ignore("offen");
    address.descriptor = syntax.operand(2);
  }
  if (space != Address::kFlat && space != Address::kLds) {
    address.uniform = syntax.operand(last, space == Address::kGlobal ? kDoubleWord : kWord);
  }
  const bool wide = space == Address::kFlat || (space == Address::kGlobal && address.uniform.kind == Operand::kAbsent);
  address.perLane = syntax.operand(hasResult || space == Address::kScratchBuffer ? 1 : 0, wide ? kDoubleWord : kWord);
  return address;
}

Action decodeScalarLoad(Syntax& syntax, const Transfer& transfer) {
  return [transfer, first = syntax.operand(0).index, base = syntax.operand(1, kDoubleWord), step = syntax.operand(2),
          offset = syntax.takeInteger("offset")](Wave& wave) {
    const u64 address = (base.read(wave) + step.read(wave) + offset) & ~u64{std::min(transfer.bytes, 4U) - 1};
    transfer.read(&wave.scalars[first], wave.memory->at(address, transfer.bytes));
  };
}

Action decodeTransfer(Syntax& syntax, Address::Space space, bool loads, const Transfer& transfer) {
  const Address address = decodeAddress(syntax, space, loads);
  const u32 data = syntax.operand(loads || space == Address::kScratchBuffer ? 0 : 1).index;
  return [=](Wave& wave) {
    forEachLane(wave.activeLanes(), [&](u32 lane) {
      u8* place = address.resolve(wave, lane, transfer.bytes);
      loads ? transfer.load(wave, data, lane, place) : transfer.store(wave, data, lane, place);
    });
  };
}

// ds_read2 and its kin move two values, at two offsets from one address.
Action decodeTwoTransfers(Syntax& syntax, bool loads, const Transfer& transfer, u64 stride) {
  std::array<Address, 2> addresses;
  addresses.fill(decodeAddress(syntax, Address::kLds, loads));
  addresses[0].offset = syntax.takeInteger("offset0") * stride * transfer.bytes;
  addresses[1].offset = syntax.takeInteger("offset1") * stride * transfer.bytes;
  const u32 first = syntax.operand(loads ? 0 : 1).index;
  const std::array<u32, 2> data{first, loads ? first + transfer.words() : syntax.operand(2).index};
  return [=](Wave& wave) {
    forEachLane(wave.activeLanes(), [&](u32 lane) {
      const std::array places{addresses[0].resolve(wave, lane, transfer.bytes),
                              addresses[1].resolve(wave, lane, transfer.bytes)};
      for (u32 i = 0; i < 2; ++i) {
        loads ? transfer.load(wave, data[i], lane, places[i]) : transfer.store(wave, data[i], lane, places[i]);
      }
    });
  };
}

Action decodeAtomic(Syntax& syntax, Address::Space space, std::string name) {
  replace(name, "atomic_");
  const bool returns =
      space == Address::kLds ? replace(name, "_rtn") : syntax.operandCount() == (space == Address::kFlat ? 3 : 4);
  const Atomic* atomic = findAtomic(name);
  if (atomic == nullptr || space == Address::kScratchBuffer) return {};
  const Type type = atomic->bytes == 8 ? kDoubleWord : kWord;
  const Address address = decodeAddress(syntax, space, returns);
  const Operand result = returns ? syntax.operand(0, type) : Operand{};
  const Operand first = syntax.operand(returns ? 2 : 1, type);
  Operand second = first;
  if (atomic->takesSecond) {
    second.index = space == Address::kLds ? syntax.operand(returns ? 3 : 2).index : first.index + atomic->bytes / 4;
  }
  return [=](Wave& wave) {
    forEachLane(wave.activeLanes(), [&](u32 lane) {
      u8* place = address.resolve(wave, lane, atomic->bytes);
      result.write(wave, atomic->apply(place, first.read(wave, lane), second.read(wave, lane)), lane);
    });
  };
}

// `name` is what follows the address space, such as "load_ubyte_d16_hi".
Action decodeIn(Address::Space space, std::string name, Syntax& syntax) {
  Part half;
  if (replace(name, "_d16")) half = halfOfRegister(replace(name, "_hi"));
  const size_t end = name.rfind('_');
  const std::string verb = name.substr(0, end);
  const auto transfer = [&] { return Transfer(name.substr(end + 1), half); };
  const bool loads = verb.starts_with("load") || verb.starts_with("read");
  if (isAmong(verb, "load read store write")) return decodeTransfer(syntax, space, loads, transfer());
  if (isAmong(verb, "read2 write2 load_2addr store_2addr")) return decodeTwoTransfers(syntax, loads, transfer(), 1);
  if (isAmong(verb, "read2st64 write2st64 load_2addr_stride64 store_2addr_stride64")) {
    return decodeTwoTransfers(syntax, loads, transfer(), 64);
  }
  return decodeAtomic(syntax, space, name);
}

}  // namespace

Action decodeMemory(Syntax& syntax) {
  syntax.ignore(kCacheHints);
  std::string name = syntax.name;
  if (name.starts_with("s_load_")) return decodeScalarLoad(syntax, Transfer(name.substr(name.rfind('_') + 1), {}));
  const size_t end = name.find('_');
  for (const auto& [prefix, space] : kSpaces) {
    if (name.substr(0, end) == prefix) return decodeIn(space, name.substr(end + 1), syntax);
  }
  return {};
}

}  // namespace pka::amd_simulator

#include "amd_simulator/instructions/operand.h"

#include <charconv>

namespace pka::amd_simulator {
namespace {

using Name = std::pair<std::string_view, u64>;

constexpr Name kNamedRegisters[] = {{"vcc", kVcc},
                                    {"vcc_lo", kVcc},
                                    {"vcc_hi", kVcc + 1},
                                    {"exec", kExec},
                                    {"exec_lo", kExec},
                                    {"exec_hi", kExec + 1},
                                    {"m0", kM0},
                                    {"src_scc", kScc},
                                    {"flat_scratch", kFlatScratch},
                                    {"flat_scratch_lo", kFlatScratch},
                                    {"flat_scratch_hi", kFlatScratch + 1}};
constexpr Name kNamedConstants[] = {{"src_shared_base", kLdsWindow},
                                    {"src_shared_limit", kLdsWindow + kWindowLimit},
                                    {"src_private_base", kScratchWindow},
                                    {"src_private_limit", kScratchWindow + kWindowLimit}};

struct RegisterFile {
  std::string_view prefix;
  Operand::Kind kind;
  u32 first;
};
constexpr RegisterFile kRegisterFiles[] = {{"v", Operand::kVector, 0},
                                           {"a", Operand::kVector, kFirstAccumulator},
                                           {"s", Operand::kScalar, 0},
                                           {"ttmp", Operand::kScalar, kTrapRegisters}};

bool startsWithDigit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

bool unwrap(std::string_view& text, std::string_view before, std::string_view after = "") {
  if (!text.starts_with(before) || !text.ends_with(after)) return false;
  text = text.substr(before.size(), text.size() - before.size() - after.size());
  return true;
}

u64 constantBits(std::string_view text, Type type) {
  if (text.find('.') != std::string_view::npos) {
    f64 value = 0;
    std::from_chars(text.begin(), text.end(), value);
    if (type.bits == 64) return toBits(value);
    const bool half = type == Type{Type::kReal, 16} || type.kind == Type::kTwoHalves;
    return half ? toBits(static_cast<f16>(value)) : toBits(static_cast<f32>(value));
  }
  const u64 value = parseInteger(text);
  // The code has room for 32 bits of a constant, which LLVM prints in hexadecimal. Of a double, they are the top half.
  if (type.bits != 64 || !text.starts_with("0x") || value >> 32 != 0) return value;
  if (type.kind == Type::kReal) return value << 32;
  return type.kind == Type::kSigned ? signExtend(value, 32) : value;
}

void parsePlace(Operand& operand, std::string_view text) {
  if (text == "null" || text == "off") return;
  for (const auto& [name, index] : kNamedRegisters) {
    if (text != name) continue;
    operand.kind = Operand::kScalar;
    operand.index = index;
    return;
  }
  for (const auto& [prefix, kind, first] : kRegisterFiles) {
    std::string_view number = text;
    if (!unwrap(number, prefix)) continue;
    if (unwrap(number, "[", "]")) number = number.substr(0, number.find(':'));
    if (!startsWithDigit(number)) continue;
    operand.kind = kind;
    operand.index = first + parseInteger(number);
    return;
  }
  operand.kind = Operand::kConstant;
  for (const auto& [name, value] : kNamedConstants) {
    if (text != name) continue;
    operand.constant = value;
    return;
  }
  operand.constant = constantBits(text, operand.type);
}

}  // namespace

Operand Operand::parse(std::string_view text, Type type) {
  Operand operand{.type = type};
  operand.negated = unwrap(text, "neg(", ")") || (!startsWithDigit(text.substr(1)) && unwrap(text, "-"));
  operand.absolute = unwrap(text, "|", "|") || unwrap(text, "abs(", ")");
  operand.signExtends = unwrap(text, "sext(", ")");
  unwrap(text, "lit(", ")");
  if (unwrap(text, "", ".l")) operand.part = halfOfRegister(false);
  if (unwrap(text, "", ".h")) operand.part = halfOfRegister(true);
  parsePlace(operand, text);
  return operand;
}

u64 parseInteger(std::string_view text) {
  std::string_view digits = text;
  const bool negative = unwrap(digits, "-");
  const int base = unwrap(digits, "0x") ? 16 : 10;
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc() || end != digits.end()) throw KernelError("'" + std::string(text) + "' is not modelled");
  return negative ? -value : value;
}

}  // namespace pka::amd_simulator

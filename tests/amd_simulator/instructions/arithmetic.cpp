// Matches the operands and modifiers of an arithmetic instruction to its entry in the table of operations.
#include "amd_simulator/instructions/calculation.h"
#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {
namespace {

constexpr std::pair<std::string_view, u32> kConditions[] = {
    {"f", 0},
    {"lt", kLess},
    {"eq", kEqual},
    {"le", kLess | kEqual},
    {"gt", kGreater},
    {"lg ne", kLess | kGreater},
    {"ge", kGreater | kEqual},
    {"o", kLess | kEqual | kGreater},
    {"u", kUnordered},
    {"nge", kUnordered | kLess},
    {"nlg", kUnordered | kEqual},
    {"ngt", kUnordered | kLess | kEqual},
    {"nle", kUnordered | kGreater},
    {"neq", kUnordered | kLess | kGreater},
    {"nlt", kUnordered | kGreater | kEqual},
    {"t tru", kUnordered | kLess | kEqual | kGreater},
};

// Generation 9 clears the other half of a register that receives 16 bits, except in these. Later ones never do.
constexpr std::string_view kKeepOtherHalf =
    "v_fma_f16 v_div_fixup_f16 v_mad_u16 v_mad_i16 v_add_i16 v_sub_i16 v_min3_f16 v_min3_i16 v_min3_u16 v_max3_f16 "
    "v_max3_i16 v_max3_u16 v_med3_f16 v_med3_i16 v_med3_u16";

// Turns a name such as v_cmp_lt_f32 into an operation, and its condition into a last operand.
const Operation* findComparison(Syntax& syntax) {
  const std::vector<std::string> words = split(syntax.name, '_');
  if (words.size() != 4 || !isAmong(words[1], "cmp cmpx cmpk")) return nullptr;
  if (words[2] == "class") return Operations::find("class_" + words[3]);
  for (const auto& [names, outcomes] : kConditions) {
    if (!isAmong(words[2], names)) continue;
    syntax.appendOperand(std::to_string(outcomes));
    return Operations::find((words[1] == "cmpk" ? "compare_constant_" : "compare_") + words[3]);
  }
  return nullptr;
}

const Operation* findOperation(Syntax& syntax) {
  if (isAmong(syntax.name, "v_dot4_i32_iu8 v_dot8_i32_iu4")) {
    return Operations::find(syntax.name + "_" + std::to_string(syntax.takeBits("neg_lo")));
  }
  const Operation* operation = Operations::find(syntax.name);
  return operation != nullptr ? operation : findComparison(syntax);
}

// The operands are: the result if any, the mask for a vector instruction's flags if any, and the sources.
Calculation bindOperands(Syntax& syntax, const Operation& operation) {
  Calculation calculation{&operation, syntax.name.starts_with("s_") || syntax.name.starts_with("v_s_")};
  size_t next = 0;
  if (operation.result.kind != Type::kNothing) calculation.result = syntax.operand(next++, operation.result);
  calculation.flagsBecomeActiveLanes = syntax.name.starts_with("v_cmpx");
  if (operation.setsFlag && !(calculation.flagsBecomeActiveLanes && syntax.generation >= 10)) {
    calculation.flags = calculation.isScalar ? Operand::scalar(kScc, kWord) : syntax.operand(next++);
  }
  for (u32 i = 0; i < 3 && operation.sources[i].kind != Type::kNothing; ++i) {
    const Type type = operation.sources[i];
    if (next < syntax.operandCount()) {
      calculation.sources[i] = syntax.operand(next++, type);
    } else if (type.kind == Type::kMaskBit) {
      calculation.sources[i] = Operand::scalar(calculation.isScalar ? kScc : kVcc, type);
    } else {
      calculation.sources[i] = syntax.operand(0, type);
    }
  }
  if (next != syntax.operandCount()) throw KernelError("it has too many operands");
  return calculation;
}

void takeResultModifiers(Syntax& syntax, Calculation& calculation) {
  const bool isReal = calculation.operation->result.kind == Type::kReal;
  if (isReal || calculation.operation->isExact) calculation.clamps = syntax.take("clamp").has_value();
  if (isReal) {
    calculation.scale = static_cast<f32>(syntax.takeInteger("mul", 1)) / static_cast<f32>(syntax.takeInteger("div", 1));
  }
}

// Sub-dword addressing (SDWA), as in src0_sel:BYTE_1. Returns whether the instruction has the modifier.
bool takePart(Syntax& syntax, std::string_view modifier, Operand& operand) {
  const auto name = syntax.take(modifier);
  if (name && *name != "DWORD") {
    const u8 bits = name->starts_with("BYTE") ? 8 : 16;
    operand.part = {static_cast<u8>(bits * (name->back() - '0')), bits};
  }
  return name.has_value();
}

void takeParts(Syntax& syntax, Calculation& calculation) {
  Operand& result = calculation.result;
  takePart(syntax, "src0_sel", calculation.sources[0]);
  takePart(syntax, "src1_sel", calculation.sources[1]);
  if (takePart(syntax, "dst_sel", result)) {
    const auto rest = syntax.take("dst_unused");
    if (rest == "UNUSED_SEXT") throw KernelError("'UNUSED_SEXT' is not modelled");
    calculation.keepsRest = rest == "UNUSED_PRESERVE";
    return;
  }
  // One number for each source, and then one for the result.
  const std::vector<u32> highHalves = syntax.takeList("op_sel");
  for (size_t i = 0; i < highHalves.size(); ++i) {
    if (highHalves[i] != 0) (i + 1 < highHalves.size() ? calculation.sources[i] : result).part = halfOfRegister(true);
  }
  if (result.type.bits == 16 && result.part.bits == 0 &&
      (syntax.generation >= 10 || isAmong(syntax.name, kKeepOtherHalf))) {
    result.part = halfOfRegister(false);
  }
}

// Each source of v_fma_mix is a float, or either half of a register.
void takeMixedPrecision(Syntax& syntax, Calculation& calculation) {
  const u32 isHalf = syntax.takeBits("op_sel_hi");
  const u32 isHigh = syntax.takeBits("op_sel");
  for (u32 i = 0; i < 3; ++i) {
    if (!bitAt(isHalf, i)) continue;
    calculation.sources[i] = syntax.operand(i + 1, kTypeOf<f16>);
    calculation.sources[i].part = halfOfRegister(bitAt(isHigh, i));
  }
  if (calculation.result.type.bits == 16) calculation.result.part = halfOfRegister(syntax.name == "v_fma_mixhi_f16");
}

std::optional<Calculation> decodeSingle(Syntax& syntax) {
  const Operation* operation = findOperation(syntax);
  if (operation == nullptr) return std::nullopt;
  Calculation calculation = bindOperands(syntax, *operation);
  takeResultModifiers(syntax, calculation);
  syntax.name.starts_with("v_fma_mix") ? takeMixedPrecision(syntax, calculation) : takeParts(syntax, calculation);
  calculation.pattern = LanePattern::decode(syntax);
  return calculation;
}

using Pair = std::array<Calculation, 2>;

Action together(const Pair& pair) {
  return [pair](Wave& wave) {
    std::array<Calculation::Results, 2> results;
    for (u32 i = 0; i < 2; ++i) pair[i].compute(wave, results[i]);
    for (u32 i = 0; i < 2; ++i) pair[i].store(wave, results[i]);
  };
}

// A packed operand holds two elements: the halves of a register, or two registers.
void chooseElement(Operand& operand, u32 elementBits, bool high) {
  if (elementBits == 16) {
    operand.part = halfOfRegister(high);
  } else if (high) {
    ++operand.index;
    operand.constant >>= 32;
  }
}

// v_pk_add_f16 is v_add_f16 on each of two elements, and so on.
Action decodePacked(Syntax& syntax, const Operation& operation) {
  Calculation whole = bindOperands(syntax, operation);
  takeResultModifiers(syntax, whole);
  const std::array takesHigh{syntax.takeBits("op_sel"),
                             syntax.takeBits("op_sel_hi", 7) | (syntax.operandCount() < 4 ? 4 : 0)};
  const std::array negates{syntax.takeBits("neg_lo"), syntax.takeBits("neg_hi")};
  Pair pair{whole, whole};
  for (u32 element = 0; element < 2; ++element) {
    chooseElement(pair[element].result, operation.result.bits, element == 1);
    for (u32 i = 0; i < 3; ++i) {
      chooseElement(pair[element].sources[i], operation.result.bits, bitAt(takesHigh[element], i));
      pair[element].sources[i].negated = bitAt(negates[element], i);
    }
  }
  return together(pair);
}

Calculation move(const Operand& to, const Operand& from) {
  return {.operation = Operations::find("v_mov_b32"), .sources = {from}, .result = to};
}

// Each element of the result comes from a source of its own.
Action decodePackedMove(Syntax& syntax) {
  const u32 takesHigh = syntax.takeBits("op_sel");
  syntax.ignore("op_sel_hi");
  Pair pair;
  for (u32 element = 0; element < 2; ++element) {
    pair[element] = move(syntax.operand(0), syntax.operand(element + 1));
    chooseElement(pair[element].result, 32, element == 1);
    chooseElement(pair[element].sources[0], 32, bitAt(takesHigh, element));
  }
  return together(pair);
}

}  // namespace

Action decodeArithmetic(Syntax& syntax) {
  if (syntax.name == "v_pk_mov_b32") return decodePackedMove(syntax);
  if (isAmong(syntax.name, "v_swap_b32 v_swap_b16")) {
    return together({move(syntax.operand(0), syntax.operand(1)), move(syntax.operand(1), syntax.operand(0))});
  }
  if (std::string name = syntax.name; replace(name, "v_pk_", "v_")) {
    const Operation* operation = Operations::find(name);
    return operation != nullptr ? decodePacked(syntax, *operation) : Action();
  }
  const std::optional<Calculation> first = decodeSingle(syntax);
  if (!first) return {};
  if (syntax.partner.empty()) return [calculation = *first](Wave& wave) { calculation.run(wave); };
  Syntax partner(syntax.partner, 0, syntax.generation);
  const std::optional<Calculation> second = decodeSingle(partner);
  return second ? together({*first, *second}) : Action();
}

}  // namespace pka::amd_simulator

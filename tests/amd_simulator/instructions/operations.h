// The table of what arithmetic instructions compute. Each entry is a function of one lane's values, and the types in
// its signature say how the operands are read and written.
#pragma once

#include <string>
#include <unordered_map>
#include <utility>

#include "amd_simulator/instructions/number_rules.h"
#include "amd_simulator/instructions/operand.h"

namespace pka::amd_simulator {

// A parameter of type bool is the lane's bit of a mask, or SCC for a scalar instruction. A result of type bool goes to
// the same places. A parameter that the instruction does not name is that bit of VCC or SCC, the old value of its
// result, or this:
struct LaneIndex {
  u32 value;
};

// A result with such a bit, which is a carry for example.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

// An integer result, which is saturated to T if the instruction says "clamp", and otherwise wraps around.
template <typename T>
struct Exact {
  i64 value;
};

using Lanes = std::array<u64, kMaxLanes>;

struct Operation {
  Type result;
  bool setsFlag = false;
  bool isExact = false;
  std::array<Type, 3> sources;
  // Returns the flags of the lanes.
  u64 (*apply)(const std::array<Lanes, 3>& sources, Lanes& results, u64 lanes) = nullptr;
};

template <typename T>
constexpr Type kTypeOf{kIsReal<T>            ? Type::kReal
                       : std::is_signed_v<T> ? Type::kSigned
                                             : Type::kUnsigned,
                       kBits<T>};
template <>
inline constexpr Type kTypeOf<bool>{Type::kMaskBit, 64};
template <>
inline constexpr Type kTypeOf<LaneIndex>{Type::kLaneIndex, 32};
template <>
inline constexpr Type kTypeOf<TwoHalves>{Type::kTwoHalves, 32};

template <typename T>
struct ResultRules {
  static constexpr Operation kShape{kTypeOf<T>};
  static Flagged<u64> unpack(T result) { return {toBits(result), false}; }
};
template <>
struct ResultRules<bool> {
  static constexpr Operation kShape{.setsFlag = true};
  static Flagged<u64> unpack(bool result) { return {0, result}; }
};
template <typename T>
struct ResultRules<Flagged<T>> {
  static constexpr Operation kShape{.result = kTypeOf<T>, .setsFlag = true};
  static Flagged<u64> unpack(Flagged<T> result) { return {toBits(result.value), result.flag}; }
};
template <typename T>
struct ResultRules<Exact<T>> {
  static constexpr Operation kShape{.result = kTypeOf<T>, .isExact = true};
  static Flagged<u64> unpack(Exact<T> result) { return {toBits(result.value), false}; }
};

class Operations {
 public:
  // `names` are separated by spaces. In each, '#' stands for the last text given to setSuffix.
  template <typename Function>
  void add(std::string_view names, Function) {
    insert(names, describe(&Function::operator()));
  }
  void setSuffix(std::string suffix) { suffix_ = std::move(suffix); }
  // Null if there is none.
  static const Operation* find(const std::string& name);

 private:
  template <typename Function, typename Result, typename... Sources>
  static Operation describe(Result (Function::*)(Sources...) const) {
    Operation operation = ResultRules<Result>::kShape;
    operation.sources = {kTypeOf<Sources>...};
    operation.apply = applier<Function, Result, Sources...>(std::index_sequence_for<Sources...>());
    return operation;
  }

  template <typename Function, typename Result, typename... Sources, size_t... kIndex>
  static auto applier(std::index_sequence<kIndex...>) {
    return +[](const std::array<Lanes, 3>& sources, Lanes& results, u64 lanes) {
      u64 flags = 0;
      for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        Result result = Function{}(fromBits<Sources>(sources[kIndex][lane])...);
        if constexpr (kIsReal<Result>) {
          // A NaN that a GPU makes is positive, and one that x86 makes is negative.
          if (isNan(result) && !(isNan(fromBits<Sources>(sources[kIndex][lane])) || ...)) {
            result = fromBits<Result>(magnitudeBits(result));
          }
        }
        const auto [value, flag] = ResultRules<Result>::unpack(result);
        results[lane] = value;
        flags |= u64{flag} << lane;
      }
      return flags;
    };
  }

  void insert(std::string_view names, const Operation& operation);

  std::unordered_map<std::string, Operation> byName_;
  std::string suffix_;
};

void addBitOperations(Operations& table);
void addComparisons(Operations& table);
void addConversions(Operations& table);
void addIntegerOperations(Operations& table);
void addRealOperations(Operations& table);

// The outcomes of a comparison. The table's "compare_<type>" takes a set of them as its third source.
enum Outcome : u32 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

}  // namespace pka::amd_simulator

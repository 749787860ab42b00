// Comparisons, minima and maxima, of every type.
#include "amd_simulator/instructions/operations.h"

namespace pka::amd_simulator {
namespace {

template <typename T>
u32 outcome(T a, T b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}

// The bit of v_cmp_class's mask that stands for this value.
template <typename T>
u32 classOf(T value) {
  if (isNan(value)) return isSignalling(value) ? 0 : 1;
  const u64 size = magnitudeBits(value);
  const u32 stepsFromZero = size == 0 ? 0 : size <= lowBits(kFractionBits<T>) ? 1 : size < kInfinityBits<T> ? 2 : 3;
  return hasSign(value) ? 5 - stepsFromZero : 6 + stepsFromZero;
}

// The instructions differ in which NaNs win over a number.
enum class Nans { kNone, kSignalling, kAll };

template <Nans kWinners, bool kWantsLess, typename T>
T pick(T a, T b) {
  for (const T value : {a, b}) {
    if (kWinners == Nans::kAll ? isNan(value) : kWinners == Nans::kSignalling && isSignalling(value)) {
      return quiet(value);
    }
  }
  return extreme<kWantsLess>(a, b);
}

template <typename T, Nans kWinners>
struct Extremes {
  static T min(T a, T b) { return pick<kWinners, true>(a, b); }
  static T max(T a, T b) { return pick<kWinners, false>(a, b); }

  static void add(Operations& table, const std::string& type) {
    const bool spelledOut = kWinners == Nans::kAll;
    const std::string least = spelledOut ? "minimum" : "min";
    const std::string most = spelledOut ? "maximum" : "max";
    const auto named = [&](const std::string& what) {
      return "v_" + what + "_" + type + (kIsReal<T> ? " s_" + what + "_" + type : "");
    };
    table.add(named(least), [](T a, T b) { return min(a, b); });
    table.add(named(most), [](T a, T b) { return max(a, b); });
    if constexpr (sizeof(T) < 8) {
      table.add(named(least + "3"), [](T a, T b, T c) { return min(min(a, b), c); });
      table.add(named(most + "3"), [](T a, T b, T c) { return max(max(a, b), c); });
      table.add(named(least + most), [](T a, T b, T c) { return max(min(a, b), c); });
      table.add(named(most + least), [](T a, T b, T c) { return min(max(a, b), c); });
      if constexpr (kWinners != Nans::kAll) {
        table.add(named("med3"), [](T a, T b, T c) {
          return isNan(a) || isNan(b) || isNan(c) ? min(min(a, b), c) : max(min(a, b), min(max(a, b), c));
        });
      }
    }
  }
};

template <typename T>
void addType(Operations& table, const std::string& type) {
  table.setSuffix(type);
  table.add("compare_#", [](T a, T b, u32 wanted) { return (outcome(a, b) & wanted) != 0; });
  if constexpr (kIsReal<T>) {
    table.add("class_#", [](T a, u32 classes) { return bitAt(classes, classOf(a)); });
    Extremes<T, Nans::kSignalling>::add(table, type);
    Extremes<T, Nans::kNone>::add(table, "num_" + type);
    Extremes<T, Nans::kAll>::add(table, type);
  } else if constexpr (sizeof(T) < 8) {
    Extremes<T, Nans::kNone>::add(table, type);
  }
}

template <typename T, typename Constant>
void addScalarForms(Operations& table, const char* type) {
  table.setSuffix(type);
  table.add("compare_constant_#", [](T a, Constant b, u32 wanted) { return (outcome<T>(a, b) & wanted) != 0; });
  table.add("s_min_#", [](T a, T b) { return Flagged<T>{lesser(a, b), a < b}; });
  table.add("s_max_#", [](T a, T b) { return Flagged<T>{greater(a, b), a > b}; });
}

}  // namespace

void addComparisons(Operations& table) {
  addType<u16>(table, "u16");
  addType<u32>(table, "u32");
  addType<u64>(table, "u64");
  addType<i16>(table, "i16");
  addType<i32>(table, "i32");
  addType<i64>(table, "i64");
  addType<f16>(table, "f16");
  addType<f32>(table, "f32");
  addType<f64>(table, "f64");
  addScalarForms<u32, u16>(table, "u32");
  addScalarForms<i32, i16>(table, "i32");
}

}  // namespace pka::amd_simulator

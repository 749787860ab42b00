#include "amd_simulator/instructions/atomics.h"

#include <atomic>
#include <map>

#include "amd_simulator/instructions/number_rules.h"
#include "amd_simulator/instructions/syntax.h"

namespace pka::amd_simulator {
namespace {

using Table = std::map<std::string, Atomic>;

// In `names`, '#' stands for the width in bits, and '*' for the "_x2" with which older GPUs mark 64 bits.
template <typename T, typename Update>
void add(Table& table, std::string_view names, Update) {
  constexpr bool kTakesSecond = std::is_invocable_v<Update, T, T, T>;
  const auto update = [](u64 old, u64 first, [[maybe_unused]] u64 second) {
    if constexpr (kTakesSecond) {
      return toBits<T>(Update{}(fromBits<T>(old), fromBits<T>(first), fromBits<T>(second)));
    } else {
      return toBits<T>(Update{}(fromBits<T>(old), fromBits<T>(first)));
    }
  };
  for (std::string& name : split(names)) {
    replace(name, "#", std::to_string(kBits<T>));
    replace(name, "*", sizeof(T) == 8 ? "_x2" : "");
    table[name] = {sizeof(T), update, kTakesSecond};
  }
}

template <typename U, typename S, typename R>
void addWidth(Table& table) {
  add<U>(table, "swap* swap_b# wrxchg_b# storexchg_b#", [](U, U value) { return value; });
  add<U>(table, "cmpswap* cmpswap_b# cmpstore_b#",
         [](U old, U value, U wanted) { return old == wanted ? value : old; });
  add<U>(table, "cmpst_b#", [](U old, U wanted, U value) { return old == wanted ? value : old; });
  add<U>(table, "add* add_u#", [](U old, U value) { return old + value; });
  add<U>(table, "sub* sub_u#", [](U old, U value) { return old - value; });
  add<U>(table, "rsub_u#", [](U old, U value) { return value - old; });
  add<U>(table, "csub* csub_u# sub_clamp_u#", [](U old, U value) { return old < value ? 0 : old - value; });
  add<U>(table, "cond_sub_u#", [](U old, U value) { return old < value ? old : old - value; });
  add<U>(table, "inc* inc_u#", [](U old, U limit) { return old >= limit ? 0 : old + 1; });
  add<U>(table, "dec* dec_u#", [](U old, U limit) { return old == 0 || old > limit ? limit : old - 1; });
  add<U>(table, "and* and_b#", [](U old, U value) { return old & value; });
  add<U>(table, "or* or_b#", [](U old, U value) { return old | value; });
  add<U>(table, "xor* xor_b#", [](U old, U value) { return old ^ value; });
  add<U>(table, "mskor_b#", [](U old, U cleared, U value) { return (old & ~cleared) | value; });
  add<U>(table, "umin* min_u#", [](U old, U value) { return lesser(old, value); });
  add<U>(table, "umax* max_u#", [](U old, U value) { return greater(old, value); });
  add<S>(table, "smin* min_i#", [](S old, S value) { return lesser(old, value); });
  add<S>(table, "smax* max_i#", [](S old, S value) { return greater(old, value); });
  add<R>(table, "add_f#", [](R old, R value) { return old + value; });
  add<R>(table, "fmin* min_f# min_num_f#", [](R old, R value) { return lesser(old, value); });
  add<R>(table, "fmax* max_f# max_num_f#", [](R old, R value) { return greater(old, value); });
}

Table makeTable() {
  Table table;
  addWidth<u32, i32, f32>(table);
  addWidth<u64, i64, f64>(table);
  add<TwoHalves>(table, "pk_add_f16", [](TwoHalves old, TwoHalves value) {
    return TwoHalves{static_cast<f16>(old.low + value.low), static_cast<f16>(old.high + value.high)};
  });
  add<u32>(table, "pk_add_bf16", [](u32 old, u32 value) {
    const auto sum = [&](u32 shift) -> u32 { return toBfloat(fromBfloat(old >> shift) + fromBfloat(value >> shift)); };
    return sum(16) << 16 | sum(0);
  });
  return table;
}

template <typename T>
u64 applyTo(const Atomic& atomic, u8* place, u64 first, u64 second) {
  const std::atomic_ref<T> value(*reinterpret_cast<T*>(place));
  T old = value;
  while (!value.compare_exchange_weak(old, atomic.update(old, first, second))) {
  }
  return old;
}

}  // namespace

u64 Atomic::apply(u8* place, u64 first, u64 second) const {
  if (reinterpret_cast<u64>(place) % bytes != 0) throw KernelError("an atomic's address is not aligned");
  return bytes == 8 ? applyTo<u64>(*this, place, first, second) : applyTo<u32>(*this, place, first, second);
}

const Atomic* findAtomic(const std::string& name) {
  static const auto& table = *new Table(makeTable());
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace pka::amd_simulator

// Instructions that decide what runs next, and in which lanes.
#include <atomic>
#include <utility>

#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {
namespace {

// Each instruction finishes before the next starts, so waits and hints have nothing to do.
constexpr std::string_view kHints =
    "s_nop v_nop ds_nop s_clause s_delay_alu s_setprio s_inst_prefetch s_set_inst_prefetch_distance s_icache_inv "
    "s_prefetch_inst s_prefetch_inst_pc_rel s_prefetch_data s_prefetch_data_pc_rel s_wakeup s_barrier_signal";
constexpr std::string_view kCacheControls =
    "s_dcache_wb s_dcache_inv s_dcache_inv_vol s_dcache_wb_vol s_gl1_inv buffer_gl0_inv buffer_gl1_inv buffer_inv "
    "buffer_invl2 buffer_wbl2 buffer_wbinvl1 buffer_wbinvl1_vol global_inv global_wb global_wbinv";

constexpr std::pair<std::string_view, Wave::State> kStateChanges[] = {
    {"s_endpgm", Wave::State::kEnded},
    {"s_barrier s_barrier_wait", Wave::State::kAtBarrier},
    {"s_sleep s_sleep_var", Wave::State::kAsleep},
};

constexpr std::pair<std::string_view, bool (*)(const Wave&)> kBranches[] = {
    {"s_branch", [](const Wave&) { return true; }},
    {"s_cbranch_scc0", [](const Wave& wave) { return wave.scalars[kScc] == 0; }},
    {"s_cbranch_scc1", [](const Wave& wave) { return wave.scalars[kScc] != 0; }},
    {"s_cbranch_vccz", [](const Wave& wave) { return wave.mask(kVcc) == 0; }},
    {"s_cbranch_vccnz", [](const Wave& wave) { return wave.mask(kVcc) != 0; }},
    {"s_cbranch_execz", [](const Wave& wave) { return wave.activeLanes() == 0; }},
    {"s_cbranch_execnz", [](const Wave& wave) { return wave.activeLanes() != 0; }},
};

constexpr std::pair<std::string_view, u64 (*)(u64, u64)> kMaskChanges[] = {
    {"s_and", [](u64 given, u64 active) { return given & active; }},
    {"s_or", [](u64 given, u64 active) { return given | active; }},
    {"s_xor", [](u64 given, u64 active) { return given ^ active; }},
    {"s_nand", [](u64 given, u64 active) { return ~(given & active); }},
    {"s_nor", [](u64 given, u64 active) { return ~(given | active); }},
    {"s_xnor", [](u64 given, u64 active) { return ~(given ^ active); }},
    {"s_andn1 s_and_not0", [](u64 given, u64 active) { return ~given & active; }},
    {"s_andn2 s_and_not1", [](u64 given, u64 active) { return given & ~active; }},
    {"s_orn1 s_or_not0", [](u64 given, u64 active) { return ~given | active; }},
    {"s_orn2 s_or_not1", [](u64 given, u64 active) { return given | ~active; }},
};

// s_and_saveexec_b64 and its kin change the active lanes, and return the old mask. The wrexec forms return the new one.
Action decodeMaskChange(const Syntax& syntax) {
  std::string name = syntax.name;
  const bool returnsOld = replace(name, "_saveexec");
  if (!returnsOld && !replace(name, "_wrexec")) return {};
  const Type type = name.ends_with("_b64") ? kDoubleWord : kWord;
  for (const auto& [names, change] : kMaskChanges) {
    if (!isAmong(name.substr(0, name.rfind('_')), names)) continue;
    return
        [change = change, returnsOld, result = syntax.operand(0, type), given = syntax.operand(1, type)](Wave& wave) {
          const Operand active = Operand::scalar(kExec, given.type);
          const u64 old = active.read(wave);
          active.write(wave, change(given.read(wave), old));
          result.write(wave, returnsOld ? old : active.read(wave));
          wave.scalars[kScc] = active.read(wave) != 0;
        };
  }
  return {};
}

Action decodeJump(const Syntax& syntax) {
  const u64 distance = 4 * signExtend(syntax.lowBitsOfCode, 16);
  for (const auto& [name, isTaken] : kBranches) {
    if (syntax.name != name) continue;
    return [isTaken = isTaken, distance](Wave& wave) { wave.pc += isTaken(wave) ? distance : 0; };
  }
  if (!isAmong(syntax.name, "s_getpc_b64 s_setpc_b64 s_swappc_b64 s_call_b64")) return {};
  const Operand first = syntax.operand(0, kDoubleWord);
  if (syntax.name == "s_setpc_b64") return [first](Wave& wave) { wave.pc = first.read(wave); };
  if (syntax.name == "s_swappc_b64") {
    return [first, target = syntax.operand(1, kDoubleWord)](Wave& wave) {
      first.write(wave, std::exchange(wave.pc, target.read(wave)));
    };
  }
  return [first, step = syntax.name == "s_call_b64" ? distance : 0](Wave& wave) {
    first.write(wave, std::exchange(wave.pc, wave.pc + step));
  };
}

// The barrier of a whole grid (GWS), which has one user: the queue for cooperative launches. Both instructions are
// given the number of waves that will arrive, less one.
Action decodeGridBarrier(Syntax& syntax) {
  constexpr u32 kInstructionBytes = 8;
  thread_local u32 missing = 0;
  thread_local u64 round = 0;
  syntax.ignore("gds");
  return [initialises = syntax.name == "ds_gws_init", count = syntax.operand(0)](Wave& wave) {
    if (initialises) {
      missing = count.read(wave, wave.firstActiveLane());
      return;
    }
    if (!wave.gridBarrierRound) {
      wave.gridBarrierRound = round;
      if (missing == 0) ++round;
      missing = missing == 0 ? count.read(wave, wave.firstActiveLane()) : missing - 1;
    }
    if (wave.gridBarrierRound != round) {
      wave.gridBarrierRound.reset();
    } else {
      wave.pc -= kInstructionBytes;
      wave.state = Wave::State::kAsleep;
    }
  };
}

}  // namespace

Action decodeControl(Syntax& syntax) {
  constexpr u16 kDebuggerTrap = 3;  // ignored when no debugger is attached
  const bool traps = syntax.name == "s_trap";
  if (traps && syntax.lowBitsOfCode != kDebuggerTrap) return [](Wave&) { throw Trap{}; };
  if (traps || syntax.name.starts_with("s_wait") || isAmong(syntax.name, kHints)) {
    syntax.ignoreAllModifiers();
    return [](Wave&) {};
  }
  if (isAmong(syntax.name, kCacheControls)) {
    syntax.ignoreAllModifiers();
    return [](Wave&) { std::atomic_thread_fence(std::memory_order_seq_cst); };
  }
  for (const auto& [names, state] : kStateChanges) {
    if (isAmong(syntax.name, names)) return [state = state](Wave& wave) { wave.state = state; };
  }
  if (isAmong(syntax.name, "ds_gws_init ds_gws_barrier")) return decodeGridBarrier(syntax);
  if (Action jump = decodeJump(syntax)) return jump;
  return decodeMaskChange(syntax);
}

}  // namespace pka::amd_simulator

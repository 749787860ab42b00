// The steps of the state machines that passes/state_machine.h makes. All threads of a block call a step together, even
// those that have exited, so its barriers are valid in OpenCL.
#pragma once

#include "primitives.h"
#include "verdict.h"

namespace pka::compiler::spirv {

PKA_INTRINSIC unsigned linearThreadIndex() {
  return __pka_thread_index(0) +
         __pka_block_size(0) * (__pka_thread_index(1) + __pka_block_size(1) * __pka_thread_index(2));
}

enum class State : unsigned char { Released, Exited, AtBarrier, AtMeeting, AtShuffle, AtBallot, AtSync };

// What one thread waits for.
struct Slot {
  State state;
  unsigned char source;  // the lane that a shuffle reads
  unsigned key;          // the mask, or the meeting point; once the thread is released, its answer
  unsigned value;
};

// Shared memory is volatile here, because PoCL otherwise repeats a load after a later barrier.
PKA_INTRINSIC volatile Slot* slots() {
  __shared__ Slot all[1024];
  return all;
}

PKA_INTRINSIC void request(State state, unsigned key, unsigned value, unsigned source = 0) {
  volatile Slot& slot = slots()[linearThreadIndex()];
  slot.state = state;
  slot.source = source;
  slot.key = key;
  slot.value = value;
}

// Those of `lanes` that wait for the same thing as the lane `model`.
PKA_INTRINSIC unsigned lanesLike(const volatile Slot* warp, unsigned lanes, unsigned model) {
  const State state = warp[model].state;
  const unsigned key = warp[model].key;
  unsigned alike = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = __builtin_ctz(lanes);
    if (warp[lane].state == state && warp[lane].key == key) alike |= 1U << lane;
  }
  return alike;
}

PKA_INTRINSIC void release(volatile Slot* warp, unsigned group) {
  const bool isShuffle = warp[__builtin_ctz(group)].state == State::AtShuffle;
  unsigned votes = 0;
  for (unsigned lanes = isShuffle ? 0 : group; lanes != 0; lanes &= lanes - 1) {
    votes |= warp[__builtin_ctz(lanes)].value << __builtin_ctz(lanes);
  }
  for (unsigned lanes = group; lanes != 0; lanes &= lanes - 1) {
    volatile Slot& slot = warp[__builtin_ctz(lanes)];
    const unsigned source = slot.source;
    slot.key = isShuffle && (group >> source & 1) != 0 ? warp[source].value : votes;
    slot.state = State::Released;
  }
}

// Lets some lanes of a warp go on, unless all are at a barrier or have exited. Such lanes are not waited for.
PKA_INTRINSIC bool advanceWarp(volatile Slot* warp, unsigned size) {
  unsigned waiting = 0;
  unsigned withMask = 0;
  unsigned leftOut = 0;  // of their own masks
  unsigned namedByThose = 0;
  unsigned first = 0;  // the lane to release if no mask is complete: the one at the lowest meeting point, if any
  unsigned lowestPoint = ~0U;
  for (unsigned lane = 0; lane < size; ++lane) {
    const State state = warp[lane].state;
    if (state < State::AtMeeting) continue;
    if (waiting == 0) first = lane;
    waiting |= 1U << lane;
    if (state != State::AtMeeting) {
      withMask |= 1U << lane;
      if (const unsigned mask = warp[lane].key; (mask >> lane & 1) == 0) {
        leftOut |= 1U << lane;
        namedByThose |= mask;
      }
    } else if (warp[lane].key <= lowestPoint) {
      lowestPoint = warp[lane].key;
      first = lane;
    }
  }
  if (waiting == 0) return false;

  // Such lanes belong together if they name only each other, though their masks differ.
  bool released = leftOut != 0 && (namedByThose & waiting & ~leftOut) == 0;
  if (released) {
    release(warp, leftOut);
    withMask &= ~leftOut;
  }
  while (withMask != 0) {
    const unsigned group = lanesLike(warp, withMask, __builtin_ctz(withMask));
    withMask &= ~group;
    if ((warp[__builtin_ctz(group)].key & waiting & ~group) != 0) continue;
    release(warp, group);
    released = true;
  }
  if (!released) release(warp, lanesLike(warp, waiting, first));
  return true;
}

// Returns false once all threads have exited.
PKA_INTRINSIC bool advanceBlock() {
  const unsigned threads = __pka_block_size(0) * __pka_block_size(1) * __pka_block_size(2);
  bool advanced = false;
  for (unsigned first = 0; first < threads; first += 32) {
    advanced |= advanceWarp(slots() + first, threads - first < 32 ? threads - first : 32);
  }
  if (advanced) return true;
  for (unsigned thread = 0; thread < threads; ++thread) {
    if (slots()[thread].state != State::AtBarrier) continue;
    slots()[thread].state = State::Released;
    advanced = true;
  }
  return advanced;
}

extern "C" {

// For a kernel that waits only at barriers. What an earlier block left in `lastAlive` can only add an empty round.
__device__ Verdict __pka_step(bool hasExited, unsigned round) {
  __shared__ volatile unsigned lastAlive[2];
  if (!hasExited) lastAlive[round % 2] = round;
  __pka_barrier();
  return lastAlive[round % 2] == round ? Verdict::GoOn : Verdict::AllHaveExited;
}

// Each thread has made one of the requests below. This runs on CPUs, so nothing is lost when one thread serves all.
__device__ Verdict __pka_step_with_warps(bool hasExited, unsigned /*round*/) {
  __shared__ volatile bool isAlive;
  if (hasExited) slots()[linearThreadIndex()].state = State::Exited;
  __pka_barrier();
  if (linearThreadIndex() == 0) isAlive = advanceBlock();
  __pka_barrier();
  if (!isAlive) return Verdict::AllHaveExited;
  return slots()[linearThreadIndex()].state == State::Released ? Verdict::GoOn : Verdict::Wait;
}

__device__ void __pka_request_barrier() { slots()[linearThreadIndex()].state = State::AtBarrier; }
__device__ void __pka_request_meet(unsigned point) { request(State::AtMeeting, point, 1); }
__device__ void __pka_request_shuffle(unsigned mask, unsigned value, unsigned lane) {
  request(State::AtShuffle, mask, value, lane);
}
__device__ void __pka_request_ballot(unsigned mask, bool vote) { request(State::AtBallot, mask, vote); }
__device__ void __pka_request_sync_warp(unsigned mask) { request(State::AtSync, mask, 0); }
__device__ unsigned __pka_answer() { return slots()[linearThreadIndex()].key; }
}

}  // namespace pka::compiler::spirv

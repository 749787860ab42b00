// The step of the state machines that the pass pairWaitsAcrossBranches makes. All lanes of a wavefront call it
// together, even those that have exited.
#pragma once

#include "target_amd.h"
#include "verdict.h"

namespace pka::compiler::amd {

enum class Wait : unsigned { Barrier, Shuffle, Ballot };

struct Request {
  Wait wait;
  unsigned mask;
  unsigned value;  // once the lane goes on, its answer
  unsigned source;
};

// The lanes of the caller's warp that are asking, and ask for the same as it does.
PKA_INTRINSIC unsigned lanesAlike(const Request& request, bool isAsking) {
  unsigned alike = 0;
  for (unsigned left = __pka_ballot(~0U, isAsking); library::ballotOfWave(left != 0) != 0;) {
    const unsigned model = left != 0 ? __builtin_ctz(left) : 0;
    const auto wait = static_cast<unsigned>(request.wait);
    const bool isSame = (__pka_shuffle(~0U, request.mask, model) == request.mask) &
                        (__pka_shuffle(~0U, wait, model) == wait) & (left >> __pka_lane() & 1);
    const unsigned group = __pka_ballot(~0U, isSame);
    if (isSame) alike = group;
    left &= ~group;
  }
  return alike;
}

// The same, except that lanes whose masks name each other but not themselves also belong together.
PKA_INTRINSIC unsigned partnersOf(const Request& request, bool isAsking, bool hasExited) {
  const unsigned alike = lanesAlike(request, isAsking);
  const bool isLeftOut = isAsking & ((request.mask >> __pka_lane() & 1) == 0);
  const unsigned leftOut = __pka_ballot(~0U, isLeftOut);
  const unsigned otherNamed = __pka_ballot(request.mask, !hasExited) & ~leftOut;
  const bool nameOnlyEachOther = __pka_ballot(leftOut, otherNamed != 0) == 0;
  return isLeftOut && nameOnlyEachOther ? leftOut : alike;
}

extern "C" {

__device__ Verdict __pka_step(bool hasExited, unsigned /*round*/, Request& request) {
  if (library::ballotOfWave(!hasExited) == 0) return Verdict::AllHaveExited;
  const bool isAsking = !hasExited && request.wait != Wait::Barrier;
  if (library::ballotOfWave(isAsking) == 0) {
    __pka_barrier();
    return Verdict::GoOn;
  }
  __pka_sync_warp(~0U);
  const unsigned group = partnersOf(request, isAsking, hasExited);
  const bool isComplete = isAsking & ((__pka_ballot(request.mask, !hasExited) & ~group) == 0);
  // Masks that can never be complete are the source's mistake, and no reason to hang.
  const bool goesOn = library::ballotOfWave(isComplete) != 0 ? isComplete : isAsking;
  const unsigned shuffled = __pka_shuffle(~0U, request.value, request.source);
  const unsigned votes = __pka_ballot(group, request.value != 0);
  if (goesOn) request.value = request.wait == Wait::Shuffle ? shuffled : votes;
  return goesOn ? Verdict::GoOn : Verdict::Wait;
}

__device__ void __pka_barrier_request(Request& request) { request.wait = Wait::Barrier; }
__device__ void __pka_shuffle_request(Request& request, unsigned mask, unsigned value, unsigned lane) {
  request = {Wait::Shuffle, mask, value, lane};
}
__device__ void __pka_ballot_request(Request& request, unsigned mask, bool vote) {
  request = {Wait::Ballot, mask, vote, 0};
}
__device__ void __pka_sync_warp_request(Request& request, unsigned mask) { request = {Wait::Ballot, mask, 0, 0}; }
__device__ unsigned __pka_answer(const Request& request) { return request.value; }
}

}  // namespace pka::compiler::amd

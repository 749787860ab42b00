// In a warp that is one vector, a shuffle is a permutation, a vote is a mask, and the lanes never wait for each other.
#include <llvm/IR/IntrinsicsX86.h>

#include "compiler/host/check/check.h"
#include "compiler/host/passes.h"
#include "compiler/host/vector/prefetch.h"
#include "compiler/host/vector/primitives.h"
#include "compiler/host/vector/schedule.h"
#include "compiler/host/vector/warp_builder.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::Value;

Value* permuteByAvx512(WarpBuilder& builder, Value* values, Value* lanes) {
  constexpr unsigned kHalf = kWarpSize / 2;
  Value* low = builder.slice(values, 0, kHalf);
  Value* high = builder.slice(values, kHalf, kHalf);
  Values halves;
  for (const unsigned first : {0U, kHalf}) {
    halves.push_back(builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_vpermi2var_d_512,
                                             {low, builder.slice(lanes, first, kHalf), high}));
  }
  return builder.concatenate(halves);
}

// Each quarter of the result is permuted from all four quarters, and the lane number's upper bits choose among those.
Value* permuteByAvx2(WarpBuilder& builder, Value* values, Value* lanes) {
  constexpr unsigned kQuarter = kWarpSize / 4;
  Values quarters;
  for (unsigned first = 0; first < kWarpSize; first += kQuarter) {
    Value* wanted = builder.slice(lanes, first, kQuarter);
    Values from;
    for (unsigned source = 0; source < kWarpSize; source += kQuarter) {
      from.push_back(
          builder.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permd, {builder.slice(values, source, kQuarter), wanted}));
    }
    Value* isOdd = builder.CreateIsNeg(builder.CreateShl(wanted, 28));
    Value* isUpper = builder.CreateIsNeg(builder.CreateShl(wanted, 27));
    Value* lower = builder.CreateSelect(isOdd, from[1], from[0]);
    quarters.push_back(builder.CreateSelect(isUpper, builder.CreateSelect(isOdd, from[3], from[2]), lower));
  }
  return builder.concatenate(quarters);
}

Value* permute(WarpBuilder& builder, Value* values, Value* lanes) {
  if (auto* known = llvm::dyn_cast<llvm::Constant>(lanes)) {
    return builder.CreateShuffleVector(values, llvm::PoisonValue::get(values->getType()), known);
  }
  if (builder.variant.isAvx512()) return permuteByAvx512(builder, values, lanes);
  if (builder.variant.isAvx2()) return permuteByAvx2(builder, values, lanes);
  Value* result = values;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    result = builder.CreateInsertElement(
        result, builder.CreateExtractElement(values, builder.CreateExtractElement(lanes, lane)), lane);
  }
  return result;
}

// As in scalar code, a lane that asks for one that takes no part gets its own value.
void widenShuffle(WarpBuilder& builder, llvm::CallInst& call) {
  Value* value = call.getArgOperand(1);
  Value* source = call.getArgOperand(2);
  if (builder.isUniform(value)) return builder.setBases(&call, {builder.scalarOf(value)});
  Value* values = builder.vectorOf(value);
  if (builder.isUniform(source)) {
    Value* lane = builder.CreateAnd(builder.scalarOf(source), kWarpSize - 1);
    if (!builder.isFull()) {
      Value* isActive =
          builder.CreateTrunc(builder.CreateLShr(builder.toBits(builder.mask), lane), builder.getInt1Ty());
      lane = builder.CreateSelect(isActive, lane, builder.firstActiveLane());
    }
    return builder.setBases(&call, {builder.CreateExtractElement(values, lane)});
  }
  Value* lanes = builder.CreateAnd(builder.vectorOf(source), kWarpSize - 1);
  Value* present = builder.splat(builder.toBits(builder.mask));
  // Lanes that pass the same mask all take part, even those that it leaves out.
  if (Value* named = call.getArgOperand(0); !builder.isUniform(named)) {
    present = builder.CreateAnd(present, builder.vectorOf(named));
  }
  Value* result = permute(builder, values, lanes);
  if (const auto* known = llvm::dyn_cast<llvm::Constant>(present); known == nullptr || !known->isAllOnesValue()) {
    result = builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(builder.CreateLShr(present, lanes), 1)),
                                  result, values);
  }
  builder.setVector(&call, result);
}

Value* votesFor(WarpBuilder& builder, Value* vote) {
  return builder.CreateFreeze(builder.toBits(builder.activeAnd(builder.vectorOf(vote))));
}

void widenBallot(WarpBuilder& builder, llvm::CallInst& call) {
  Value* named = call.getArgOperand(0);
  Value* votes = votesFor(builder, call.getArgOperand(1));
  if (builder.isUniform(named)) return builder.setBases(&call, {builder.CreateAnd(votes, builder.scalarOf(named))});
  builder.setVector(&call, builder.CreateAnd(builder.vectorOf(named), builder.splat(votes)));
}

void widenBarrier(WarpBuilder& builder, llvm::CallInst& call) {
  if (call.arg_size() != 0) {
    Value* count = builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, votesFor(builder, call.getArgOperand(0)));
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(count->getType(), builder.warp.votes), count),
                        builder.warp.votes);
  }
  callByName(builder, kSuspend, builder.getVoidTy(), {});
  // The copy keeps this round's count for later rounds.
  if (call.arg_size() != 0) builder.setBases(&call, {builder.CreateFreeze(builder.warp.previousVotes)});
}

// The linear index in its block of lane 0's thread.
Value* firstThread(WarpBuilder& builder) {
  const WarpContext& warp = builder.warp;
  Value* thread = warp.threadIdx[2];
  for (const unsigned axis : {1, 0}) {
    thread = builder.CreateAdd(builder.CreateMul(thread, warp.blockDim.at(axis)), warp.threadIdx.at(axis));
  }
  return thread;
}

void widenCheck(WarpBuilder& builder, llvm::CallInst& call) {
  callChecker(builder, call, builder.warp.call, firstThread(builder), builder.toBits(builder.mask),
              [&](Value* operand) {
                return builder.isUniform(operand) ? builder.scalarOf(operand) : builder.vectorOf(operand);
              });
}

// Tells the plugin which block is about to call a service, and returns the first active lane's thread.
Value* prepareService(WarpBuilder& builder) {
  const WarpContext& warp = builder.warp;
  builder.CreateStore(warp.blockIdx[0], fieldAddress(builder, warp.call, offsetof(dialect::HostCall, blockIdx)));
  return builder.CreateAdd(firstThread(builder), builder.firstActiveLane());
}

// The first active lane ends the launch.
void widenFault(WarpBuilder& builder, llvm::CallInst& call) {
  Value* lane = builder.firstActiveLane();
  Values arguments;
  for (Value* argument : call.args()) {
    arguments.push_back(builder.isUniform(argument) ? builder.scalarOf(argument)
                                                    : builder.CreateExtractElement(builder.vectorOf(argument), lane));
  }
  reportFault(builder, calleeName(call), builder.warp.call, prepareService(builder), arguments);
}

Value* inOneLane(WarpBuilder& builder, Value* value) {
  return builder.CreateFreeze(builder.patternOf(value).isRegular()
                                  ? builder.laneOf(value, 0)
                                  : builder.CreateExtractElement(builder.vectorOf(value), builder.firstActiveLane()));
}

Value* baseOfIndex(WarpBuilder& builder, llvm::CallInst& call) {
  const WarpContext& warp = builder.warp;
  const llvm::StringRef name = calleeName(call);
  if (name == "__pka_lane") return builder.getInt32(0);
  if (name == "__pka_meet") return builder.toBits(builder.mask);
  if (name == "__pka_launch_is_cooperative") return isCooperative(builder, warp.call);
  if (name == kSharedMemory) return warp.shared;
  if (name == kRoundsAhead) return warp.roundsAhead;
  if (name == kInOneLane) return inOneLane(builder, call.getArgOperand(0));
  if (name == kWarpMemory) return warp.frame;
  const std::uint64_t axis = llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue();
  if (name == "__pka_thread_index") return warp.threadIdx.at(axis);
  if (name == "__pka_block_index") return warp.blockIdx.at(axis);
  return name == "__pka_block_size" ? warp.blockDim.at(axis) : warp.gridDim.at(axis);
}

}  // namespace

void widenPrimitive(WarpBuilder& builder, llvm::CallInst& call) {
  const llvm::StringRef name = calleeName(call);
  if (name == "__pka_sync_warp") return;
  if (name == kYield) return static_cast<void>(builder.insertCopy(call, {}));
  if (name == "__pka_shuffle") return widenShuffle(builder, call);
  if (name == "__pka_ballot") return widenBallot(builder, call);
  if (isBarrier(call)) return widenBarrier(builder, call);
  if (name == "__pka_wait_for_grid")
    return static_cast<void>(waitForGrid(builder, builder.warp.call, prepareService(builder)));
  if (name == kCheck) return widenCheck(builder, call);
  if (isFault(name)) return widenFault(builder, call);
  builder.setBases(&call, {baseOfIndex(builder, call)});
}

}  // namespace pka::compiler::host

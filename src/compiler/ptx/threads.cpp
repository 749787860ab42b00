// What involves other threads or the thread itself: special registers, warp instructions, barriers, and ending.
#include "compiler/ptx/across_calls.h"
#include "compiler/ptx/instruction.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

// The forms without .sync are for the lanes that happen to be active.
Value* takeLanes(Instruction& in, std::size_t index) {
  return in.take("sync") ? in.read(index, kB32) : in.call("__activemask", in.ir.getInt32Ty());
}

void shuffle(Instruction& in) {
  const std::string function = concat("__pka_shfl_", in.takeOne("idx up down bfly"));
  const Type type = in.takeType("b32");
  Value* lanes = takeLanes(in, 4);
  Value* value = in.read(1, type);
  Value* lane = in.read(2, kB32);
  Value* limits = in.read(3, kB32);
  const auto [target, inRange] = in.pair(0);
  in.write(target, in.call(function, value->getType(), {lanes, value, lane, limits}));
  in.write(inRange, in.call(function + "_in_range", in.ir.getInt1Ty(), {lane, limits}));
}

void vote(Instruction& in) {
  auto& ir = in.ir;
  const std::string_view mode = in.takeOne("all any uni ballot");
  in.takeType(mode == "ballot" ? "b32" : "pred");
  Value* result = in.call(concat("__", mode, "_sync"), ir.getInt32Ty(),
                          {takeLanes(in, 2), ir.CreateZExt(in.read(1, kPredicate), ir.getInt32Ty())});
  in.write(0, mode == "ballot" ? result : ir.CreateIsNotNull(result));
}

void match(Instruction& in) {
  const std::string_view mode = in.takeOne("any all");
  const Type type = in.takeType("b32 b64");
  Value* lanes =
      in.call(concat("__pka_match_", mode, '_', type.bits), in.ir.getInt32Ty(), {takeLanes(in, 2), in.read(1, type)});
  if (mode == "any") return in.write(0, lanes);
  const auto [target, allMatch] = in.pair(0);
  in.write(target, lanes);
  in.write(allMatch, in.ir.CreateIsNotNull(lanes));
}

void reduce(Instruction& in) {
  const std::string_view operation = in.takeOne("add min max and or xor");
  const Type type = in.takeType("b32 u32 s32");
  const char* sign = operation.starts_with('m') && !type.isSigned() ? "u" : "";
  in.write(0,
           in.call(concat("__pka_redux_", sign, operation), in.ir.getInt32Ty(), {takeLanes(in, 2), in.read(1, type)}));
}

void activeMask(Instruction& in) {
  in.takeType("b32");
  in.write(0, in.call("__activemask", in.ir.getInt32Ty()));
}

// All threads of the block take part, so it does not matter which of the sixteen barriers they use.
void barrier(Instruction& in) {
  auto& ir = in.ir;
  if (in.take("warp")) {
    in.call("__syncwarp", ir.getVoidTy(), {takeLanes(in, 0)});
    return;
  }
  in.take("cta");
  in.take("aligned");
  const std::string_view mode = in.takeOne("sync red arrive");
  if (mode == "arrive" || in.operandCount() == (mode == "sync" ? 2 : 4)) {
    throw Error("a barrier for a given number of threads is not supported");
  }
  in.read(mode == "sync" ? 0 : 1, kB32);
  if (mode == "sync") {
    in.call("__pka_barrier", ir.getVoidTy());
    return;
  }
  const std::string_view operation = in.takeOne("popc and or");
  in.takeType(operation == "popc" ? "u32" : "pred");
  Value* holds = in.read(2, kPredicate);
  Value* count = in.call("__pka_barrier_count", ir.getInt32Ty(), {operation == "and" ? ir.CreateNot(holds) : holds});
  in.write(0, operation == "popc" ? count : operation == "and" ? ir.CreateIsNull(count) : ir.CreateIsNotNull(count));
}

void sleep(Instruction& in) { in.call("__pka_sleep", in.ir.getVoidTy(), {in.read(0, in.takeType("u32"))}); }

void end(Instruction& in) { in.call(in.opcode() == "exit" ? kExit : "__pka_trap", in.ir.getVoidTy()); }

// The same intrinsics as clang makes for threadIdx and the rest, so that later passes see one form.
Value* readIntrinsic(Instruction& in, std::string_view name) {
  const std::string intrinsic = concat("llvm.nvvm.read.ptx.sreg.", name);
  return in.ir.CreateIntrinsic(llvm::Intrinsic::lookupIntrinsicID(intrinsic), {});
}

Value* indexOfWarp(Instruction& in) {
  Value* thread = readIntrinsic(in, "tid.z");
  for (const char axis : {'y', 'x'}) {
    thread = in.ir.CreateMul(thread, readIntrinsic(in, concat("ntid.", axis)));
    thread = in.ir.CreateAdd(thread, readIntrinsic(in, concat("tid.", axis)));
  }
  return in.ir.CreateLShr(thread, 5);
}

}  // namespace

Value* readSpecialRegister(Instruction& in, const Operand& source) {
  auto& ir = in.ir;
  llvm::StringRef name = llvm::StringRef(source.name).drop_front();
  if (!source.suffix.empty()) {
    const bool isIndex = positionIn("tid ntid ctaid nctaid", name) && positionIn("x y z", source.suffix);
    return isIndex ? readIntrinsic(in, concat(name.str(), '.', source.suffix)) : nullptr;
  }
  if (name == "laneid") return readIntrinsic(in, name);
  if (name.consume_front("lanemask_")) {
    return positionIn("eq lt le gt ge", name) ? readIntrinsic(in, "lanemask." + name.str()) : nullptr;
  }
  if (name == "warpid") return indexOfWarp(in);
  // A limit on %warpid, and a device that counts as one multiprocessor.
  if (const auto position = positionIn("smid nsmid nwarpid", name)) return ir.getInt32(*position == 2 ? 32 : *position);
  if (!positionIn("clock clock64 clock_hi globaltimer globaltimer_lo globaltimer_hi", name)) return nullptr;
  Value* time = in.call(name.starts_with("clock") ? "__pka_clock" : "__pka_nanoseconds", ir.getInt64Ty());
  return name == "clock64" || name == "globaltimer" ? time : in.extract(time, name.ends_with("_hi") ? 32 : 0, 32);
}

std::span<const Rule> threadRules() {
  static constexpr Rule kRules[] = {
      {"shfl", shuffle},          {"vote", vote},           {"match", match},     {"redux", reduce},
      {"activemask", activeMask}, {"bar barrier", barrier}, {"nanosleep", sleep}, {"trap exit", end}};
  return kRules;
}

}  // namespace pka::compiler::ptx

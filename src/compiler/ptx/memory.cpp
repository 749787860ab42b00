// Loads, stores, atomics and fences. Global, constant and local addresses are the same as generic ones, and shared
// addresses are those of __pka_shared_address.
#include "compiler/ptx/float_formats.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

constexpr std::string_view kSpaces = "global const local shared shared::cta shared::cluster";

bool takeSpaceIsShared(Instruction& in) { return in.takeAny(kSpaces).starts_with("shared"); }

// No launch has clusters, so the device's scope is wide enough for one.
llvm::SyncScope::ID takeScope(Instruction& in) {
  const std::string_view scope = in.takeAny("cta cluster gpu gl sys");
  if (scope == "sys") return llvm::SyncScope::System;
  return in.ir.getContext().getOrInsertSyncScopeID(scope == "cta" ? "block" : "device");
}

AtomicOrdering takeOrdering(Instruction& in, std::string_view choices, AtomicOrdering byDefault) {
  constexpr AtomicOrdering kOrderings[] = {AtomicOrdering::Monotonic, AtomicOrdering::Acquire, AtomicOrdering::Release,
                                           AtomicOrdering::AcquireRelease, AtomicOrdering::SequentiallyConsistent};
  const std::optional<unsigned> position = positionIn("relaxed acquire release acq_rel sc", in.takeAny(choices));
  return position ? kOrderings[*position] : byDefault;
}

// These change only the speed.
void takeCacheHints(Instruction& in) {
  constexpr std::string_view kHints =
      "ca cs lu nc wb weak L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "
      "L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B";
  while (!in.takeAny(kHints).empty()) {
  }
}

// A cache policy is the last operand. Returns how many others there are.
std::size_t takeCachePolicy(Instruction& in, std::size_t leastOperands) {
  if (!in.take("L2::cache_hint") || in.operandCount() <= leastOperands) return in.operandCount();
  in.read(in.operandCount() - 1, kB64);
  return in.operandCount() - 1;
}

unsigned takeVectorSize(Instruction& in) {
  const std::string_view vector = in.takeAny("v2 v4 v8");
  return vector.empty() ? 1 : vector[1] - '0';
}

// A load or a store. Threads publish a flag together with its value in one vector, so an access that other threads may
// watch stays in one piece. It is atomic where every target has atomics of that size, and otherwise volatile.
class Access {
 public:
  Access(Instruction& in, std::size_t addressIndex, std::string_view orderings)
      : type(in.takeType("b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64")), count(takeVectorSize(in)), in_(in) {
    in.allowWiderRegisters();
    const std::string_view space = in.takeAny(kSpaces);
    pointer_ = in.pointerAt(addressIndex, space.starts_with("shared"));
    const bool skipsFirstCache = !in.takeAny("cg cv wt").empty() && space != "local";
    ordering_ = takeOrdering(in, orderings, skipsFirstCache ? AtomicOrdering::Monotonic : AtomicOrdering::NotAtomic);
    scope_ = takeScope(in);
    const bool isOrdered = ordering_ != AtomicOrdering::NotAtomic;
    isVolatile_ = !in.takeAny("volatile mmio").empty() || (isOrdered && bits() != 32 && bits() != 64);
    isWhole_ = isVolatile_ || isOrdered;
    takeCacheHints(in);
    takeCachePolicy(in, 2);
  }

  llvm::SmallVector<Value*> load() {
    auto& ir = in_.ir;
    llvm::SmallVector<Value*> parts;
    llvm::LoadInst* whole = isWhole_ ? ir.CreateAlignedLoad(wholeType(), pointer_, alignment(0), isVolatile_) : nullptr;
    if (isWhole_) order(*whole);
    for (unsigned i = 0; i < count; ++i) {
      if (!isWhole_) {
        parts.push_back(ir.CreateAlignedLoad(ir.getIntNTy(type.bits), partPointer(i), alignment(i)));
      } else {
        parts.push_back(bits() > 64 ? ir.CreateExtractElement(whole, i) : in_.extract(whole, i * type.bits, type.bits));
      }
    }
    if (isVolatile_ && ordering_ == AtomicOrdering::Acquire) ir.CreateFence(ordering_, scope_);
    return parts;
  }

  void store(llvm::ArrayRef<Value*> parts) {
    auto& ir = in_.ir;
    if (isVolatile_ && ordering_ == AtomicOrdering::Release) ir.CreateFence(ordering_, scope_);
    Value* whole = llvm::Constant::getNullValue(wholeType());
    for (unsigned i = 0; i < count; ++i) {
      if (!isWhole_) {
        ir.CreateAlignedStore(parts[i], partPointer(i), alignment(i));
      } else {
        whole = bits() > 64 ? ir.CreateInsertElement(whole, parts[i], i) : in_.insert(whole, parts[i], i * type.bits);
      }
    }
    if (isWhole_) order(*ir.CreateAlignedStore(whole, pointer_, alignment(0), isVolatile_));
  }

  const Type type;
  const unsigned count;

 private:
  unsigned bits() const { return type.bits * count; }
  llvm::Type* wholeType() const {
    if (bits() > 64) return llvm::FixedVectorType::get(in_.ir.getIntNTy(type.bits), count);
    return in_.ir.getIntNTy(bits());
  }
  llvm::Align alignment(unsigned part) const {
    return llvm::commonAlignment(llvm::Align(bits() / 8), part * type.bits / 8);
  }
  Value* partPointer(unsigned part) const {
    return in_.ir.CreatePtrAdd(pointer_, in_.ir.getInt64(part * type.bits / 8));
  }
  template <typename LoadOrStore>
  void order(LoadOrStore& access) const {
    if (!isVolatile_) access.setAtomic(ordering_, scope_);
  }

  Instruction& in_;
  Value* pointer_;
  AtomicOrdering ordering_;
  llvm::SyncScope::ID scope_;
  bool isVolatile_, isWhole_;
};

void load(Instruction& in) {
  Access access(in, 1, "relaxed acquire");
  for (const auto& [target, value] : llvm::zip(in.vector(0, access.count), access.load())) {
    in.write(target, value, access.type.isSigned());
  }
}

void store(Instruction& in) {
  Access access(in, 0, "relaxed release");
  llvm::SmallVector<Value*> parts;
  for (const Operand& source : in.vector(1, access.count)) parts.push_back(in.read(source, access.type));
  access.store(parts);
}

AtomicRMWInst::BinOp updateNamed(std::string_view name, Type type) {
  if (type.isFloat()) return AtomicRMWInst::FAdd;
  if (type.isSigned() && name.starts_with('m')) return name == "min" ? AtomicRMWInst::Min : AtomicRMWInst::Max;
  constexpr AtomicRMWInst::BinOp kUpdates[] = {AtomicRMWInst::Add,  AtomicRMWInst::And,      AtomicRMWInst::Or,
                                               AtomicRMWInst::Xor,  AtomicRMWInst::Xchg,     AtomicRMWInst::UMin,
                                               AtomicRMWInst::UMax, AtomicRMWInst::UIncWrap, AtomicRMWInst::UDecWrap};
  return kUpdates[*positionIn("add and or xor exch min max inc dec", name)];
}

// atom and red. Each part of a vector is updated by itself.
void update(Instruction& in) {
  auto& ir = in.ir;
  const bool hasResult = in.opcode() == "atom";
  const std::string_view name =
      in.takeOne(hasResult ? "add and or xor min max inc dec exch cas" : "add and or xor min max inc dec");
  const Type type = in.takeType(name == "add"   ? "u32 u64 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2"
                                : name == "cas" ? "b16 b32 b64 u32 u64 s32 s64"
                                                : "b32 b64 u32 u64 s32 s64");
  // The library's sums of 16-bit floats are relaxed, and keep subnormal numbers.
  const bool addsHalves = type.isFloat() && type.bits == 16;
  if (addsHalves) in.takeOne("noftz");
  const AtomicOrdering ordering =
      takeOrdering(in, addsHalves ? "relaxed" : "relaxed acquire release acq_rel", AtomicOrdering::Monotonic);
  const llvm::SyncScope::ID scope = takeScope(in);
  const unsigned count = type.isFloat() ? takeVectorSize(in) : 1;
  const std::size_t sourceIndex = hasResult ? 2 : 1;
  Value* pointer = in.pointerAt(sourceIndex - 1, takeSpaceIsShared(in));
  const llvm::Align alignment(type.totalBits() / 8);
  if (name == "cas") {
    Value* expected = in.read(2, type);
    Value* outcome = ir.CreateAtomicCmpXchg(pointer, expected, in.read(3, type), alignment, ordering,
                                            llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
    return in.write(0, ir.CreateExtractValue(outcome, 0));
  }
  takeCachePolicy(in, sourceIndex + 1);
  llvm::SmallVector<Value*> olds;
  for (const Operand& source : in.vector(sourceIndex, count)) {
    Value* value = in.read(source, type);
    Value* part = ir.CreatePtrAdd(pointer, ir.getInt64(olds.size() * alignment.value()));
    if (addsHalves) {
      olds.push_back(in.call(concat("__pka_", formatName(type), type.parts == 2 ? "2" : "", "_atomic_add"),
                             value->getType(), {part, value}));
      continue;
    }
    if (type.isFloat()) value = decode(in, value, type, false);
    Value* old = ir.CreateAtomicRMW(updateNamed(name, type), part, value, alignment, ordering, scope);
    olds.push_back(ir.CreateBitCast(old, ir.getIntNTy(type.bits)));
  }
  if (!hasResult) return;
  for (const auto& [target, old] : llvm::zip(in.vector(0, count), olds)) in.write(target, old);
}

void fence(Instruction& in) {
  const AtomicOrdering ordering = in.opcode() == "membar"
                                      ? AtomicOrdering::SequentiallyConsistent
                                      : takeOrdering(in, "acquire release acq_rel sc", AtomicOrdering::AcquireRelease);
  in.ir.CreateFence(ordering, takeScope(in));
}

void convertAddress(Instruction& in) {
  auto& ir = in.ir;
  const bool isFromGeneric = in.take("to"), isShared = in.takeOne(kSpaces).starts_with("shared");
  in.takeType("u64");
  Value* pointer = in.pointer(in.operand(1), isShared && !isFromGeneric);
  if (!isShared || !isFromGeneric) return in.write(0, ir.CreatePtrToInt(pointer, ir.getInt64Ty()));
  in.write(0, ir.CreateZExt(in.call("__pka_shared_address", ir.getInt32Ty(), {pointer}), ir.getInt64Ty()));
}

void testSpace(Instruction& in) {
  const std::string_view space = in.takeOne("global local shared shared::cta shared::cluster");
  const char* test = space == "global" ? "__isGlobal" : space == "local" ? "__isLocal" : "__isShared";
  in.write(0, in.ir.CreateIsNotNull(in.call(test, in.ir.getInt32Ty(), {in.pointer(in.operand(1), false)})));
}

void prefetch(Instruction& in) {
  in.takeOne("L1 L2 L2::evict_last L2::evict_normal");
  in.pointerAt(0, takeSpaceIsShared(in));
}

// Nothing looks at a policy, so any value will do.
void createPolicy(Instruction& in) {
  in.takeOne("fractional");
  in.takeType("b64");
  takeCacheHints(in);
  in.take("L2::evict_unchanged");
  if (in.operandCount() > 1) in.read(1, kF32);
  in.write(0, in.ir.getInt64(0));
}

// The copy is done at once, which leaves nothing to wait for.
void copyAsync(Instruction& in) {
  auto& ir = in.ir;
  in.takeOne("async");
  if (const std::string_view step = in.takeAny("commit_group wait_group wait_all"); !step.empty()) {
    if (step == "wait_group") in.immediate(0);
    return;
  }
  in.takeOne("ca cg");
  in.takeOne("shared shared::cta");
  in.takeOne("global");
  takeCacheHints(in);
  const std::uint64_t bytes = in.immediate(2);
  if (bytes != 4 && bytes != 8 && bytes != 16) throw Error(concat("the size is ", bytes, ", not 4, 8 or 16"));
  Value* toRead = ir.getInt32(bytes);
  if (takeCachePolicy(in, 3) > 3) {
    toRead = in.isPredicate(3) ? ir.CreateSelect(in.read(3, kPredicate), ir.getInt32(0), toRead) : in.read(3, kB32);
  }
  in.call("__pka_copy_async", ir.getVoidTy(),
          {in.pointerAt(0, true), in.pointerAt(1, false), ir.getInt32(bytes), toRead});
}

}  // namespace

std::span<const Rule> memoryRules() {
  static constexpr Rule kRules[] = {{"ld ldu", load},
                                    {"st", store},
                                    {"atom red", update},
                                    {"fence membar", fence},
                                    {"cvta", convertAddress},
                                    {"isspacep", testSpace},
                                    {"prefetch prefetchu", prefetch},
                                    {"createpolicy", createPolicy},
                                    {"cp", copyAsync}};
  return kRules;
}

}  // namespace pka::compiler::ptx

// The lanes are divided into equal runs, and each run's elements lie in one short stretch of memory. Adjacent addresses
// give one stretch for the warp, `tile[threadIdx.y][k]` gives one element for each row, and the members of a float4
// give a stretch four times as long as the run.
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/host/vector/access.h"

namespace pka::compiler::host {
namespace {

using llvm::Value;
using Indices = llvm::SmallVector<int, kWarpSize>;

// A gather is faster than a stretch with more unused elements than this for each lane.
constexpr std::int64_t kMostElementsPerLane = 4;

struct Stretch {
  unsigned firstLane;
  unsigned lanes;
  std::int64_t start;  // in bytes from the base of the lanes' group
  unsigned length;
  Indices places;  // the element of each lane for the first distance, then for the second, and so on
  Indices owners;  // for each element, a position in `places`, or -1
  bool hasRepeats = false;
};

std::optional<Stretch> stretchOf(const Access& access, const Pattern& pattern, unsigned firstLane, unsigned lanes) {
  llvm::SmallVector<std::int64_t> offsets;
  for (const std::int64_t distance : access.distances) {
    for (unsigned lane = 0; lane < lanes; ++lane) offsets.push_back(pattern.offsets[firstLane + lane] + distance);
  }
  const auto [least, most] = std::ranges::minmax(offsets);
  const std::int64_t length = (most - least) / access.bytes + 1;
  if (length > std::max<std::int64_t>(kMostElementsPerLane, std::ssize(access.distances)) * lanes) return std::nullopt;
  Stretch stretch{firstLane, lanes, least, static_cast<unsigned>(length), {}, Indices(length, -1)};
  for (const std::int64_t offset : offsets) {
    if ((offset - least) % access.bytes != 0) return std::nullopt;
    const auto element = static_cast<int>((offset - least) / access.bytes);
    stretch.hasRepeats |= stretch.owners[element] >= 0;
    stretch.owners[element] = static_cast<int>(stretch.places.size());
    stretch.places.push_back(element);
  }
  return stretch;
}

// Shared memory has a margin, and no other core uses it. So anything near an active lane's address may be read, and
// written back as it was.
bool mayTouchNeighbours(const Access& access, const Pattern& pattern) {
  const auto [least, most] = std::ranges::minmax(pattern.offsets);
  return access.isShared && pattern.groups() == 1 && most - least < dialect::kHostSharedMargin / 2;
}

// Whether a load may also read elements that no active lane asks for. Between the addresses of two active lanes that is
// safe, since no page fits there.
bool mayReadAll(const WarpBuilder& builder, const Access& access, const Pattern& pattern) {
  return !access.isStore() && (builder.isFull() || mayTouchNeighbours(access, pattern));
}

// The cheapest division of the lanes into runs, or none.
std::vector<Stretch> plan(const WarpBuilder& builder, const Access& access, const Pattern& pattern) {
  const bool readsAll = mayReadAll(builder, access, pattern);
  const std::int64_t registerBytes = builder.variant.registerBytes();
  std::vector<Stretch> best;
  std::int64_t bestCost = INT64_MAX;
  for (unsigned lanes = pattern.groupLanes; lanes >= kSmallestGroup; lanes /= 2) {
    std::vector<Stretch> stretches;
    std::int64_t cost = 0;
    for (unsigned first = 0; first < kWarpSize; first += lanes) {
      std::optional<Stretch> stretch = stretchOf(access, pattern, first, lanes);
      if (!stretch || (stretch->hasRepeats && !readsAll && (access.isStore() || stretch->length > 1))) break;
      const bool needsShuffle =
          stretch->length > 1 && !llvm::equal(stretch->places, llvm::seq(static_cast<int>(lanes)));
      cost += (stretch->length * access.bytes + registerBytes - 1) / registerBytes + static_cast<int>(needsShuffle);
      stretches.push_back(*std::move(stretch));
    }
    if (stretches.size() * lanes == kWarpSize && cost < bestCost) {
      best = std::move(stretches);
      bestCost = cost;
    }
  }
  return best;
}

class Mover {
 public:
  Mover(WarpBuilder& builder, const Access& access, const Pattern& pattern, const Values& bases)
      : builder_(builder), access_(access), pattern_(pattern), bases_(bases) {}

  Values run() {
    std::vector<Values> parts(access_.isStore() ? 0 : access_.distances.size());
    for (const Stretch& stretch : plan(builder_, access_, pattern_)) {
      Value* address = builder_.addOffset(bases_[stretch.firstLane / pattern_.groupLanes], stretch.start);
      if (access_.isStore()) {
        store(stretch, address);
        continue;
      }
      Value* elements = load(stretch, address);
      for (auto [index, member] : llvm::enumerate(parts)) {
        member.push_back(builder_.CreateShuffleVector(
            elements, llvm::ArrayRef(stretch.places).slice(index * stretch.lanes, stretch.lanes)));
      }
    }
    Values loaded;
    for (const Values& member : parts) loaded.push_back(builder_.concatenate(member));
    return loaded;
  }

 private:
  // Masked moves work on whole registers.
  static unsigned paddedLength(const Stretch& stretch) { return llvm::PowerOf2Ceil(stretch.length); }

  Value* maskOf(const Stretch& stretch) {
    Indices lanes(paddedLength(stretch), kWarpSize);
    for (const auto [element, owner] : llvm::enumerate(stretch.owners)) {
      if (owner >= 0) lanes[element] = static_cast<int>(stretch.firstLane + owner % stretch.lanes);
    }
    return builder_.CreateShuffleVector(builder_.mask, builder_.noLanes(), lanes);
  }

  Value* load(const Stretch& stretch, Value* address) {
    if (!mayReadAll(builder_, access_, pattern_)) {
      if (stretch.length > 1) {
        auto* type = llvm::FixedVectorType::get(access_.type, paddedLength(stretch));
        return builder_.CreateMaskedLoad(type, address, llvm::Align(1), maskOf(stretch),
                                         llvm::Constant::getNullValue(type));
      }
      // If none of these lanes is active, any valid address will do.
      Value* isWanted = builder_.isAny(builder_.slice(builder_.mask, stretch.firstLane, stretch.lanes));
      address = builder_.CreateSelect(isWanted, address,
                                      builder_.CreateAddrSpaceCast(builder_.warp.call, address->getType()));
    }
    if (stretch.length == 1)
      return builder_.CreateVectorSplat(1, builder_.CreateAlignedLoad(access_.type, address, llvm::Align(1)));
    const unsigned length = access_.isShared ? paddedLength(stretch) : stretch.length;
    return builder_.CreateAlignedLoad(llvm::FixedVectorType::get(access_.type, length), address, llvm::Align(1));
  }

  void store(const Stretch& stretch, Value* address) {
    Values members;
    for (Value* vector : access_.stored) members.push_back(builder_.slice(vector, stretch.firstLane, stretch.lanes));
    Value* all = builder_.concatenate(members);
    if (builder_.isFull() && !llvm::is_contained(stretch.owners, -1)) {
      builder_.CreateAlignedStore(builder_.CreateShuffleVector(all, stretch.owners), address, llvm::Align(1));
      return;
    }
    Indices owners = stretch.owners;
    owners.resize(paddedLength(stretch), -1);
    Value* elements = builder_.CreateShuffleVector(all, owners);
    if (builder_.variant.hasMaskedMoves(access_.bytes) || !mayTouchNeighbours(access_, pattern_)) {
      builder_.CreateMaskedStore(elements, address, llvm::Align(1), maskOf(stretch));
      return;
    }
    Value* old = builder_.CreateAlignedLoad(elements->getType(), address, llvm::Align(1));
    builder_.CreateAlignedStore(builder_.CreateSelect(maskOf(stretch), elements, old), address, llvm::Align(1));
  }

  WarpBuilder& builder_;
  const Access& access_;
  const Pattern& pattern_;
  const Values& bases_;
};

}  // namespace

bool formsStretches(const WarpBuilder& builder, const Access& access, const Pattern& pattern) {
  return !plan(builder, access, pattern).empty();
}

Values accessStretches(WarpBuilder& builder, const Access& access, const Pattern& pattern, const Values& bases) {
  Mover mover(builder, access, pattern, bases);
  if (builder.isFull() || mayTouchNeighbours(access, pattern) || builder.variant.hasMaskedMoves(access.bytes))
    return mover.run();
  // LLVM would make a masked move of 32 branches.
  const auto withAllLanes = [&] {
    const llvm::SaveAndRestore<Value*> full(builder.mask, builder.allLanes());
    return mover.run();
  };
  return builder.ifElse(builder.isAll(builder.mask), withAllLanes, [&] { return accessScattered(builder, access); });
}

}  // namespace pka::compiler::host

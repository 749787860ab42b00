// Spreads a loop over the machine's cores.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

namespace pka::host {

struct Range {
  std::uint64_t begin;
  std::uint64_t end;
};

// Hands one thread its share of a loop, a range at a time.
class Ranges {
 public:
  virtual std::optional<Range> take() noexcept = 0;
  // The work calls this now and then while it spins for another range's. Returns false if that can no longer come.
  virtual bool keepWaiting() noexcept { return true; }

 protected:
  ~Ranges() = default;
};

class OneRange final : public Ranges {
 public:
  explicit OneRange(Range range) : left_(range) {}
  std::optional<Range> take() noexcept override { return std::exchange(left_, std::nullopt); }

 private:
  std::optional<Range> left_;
};

// Cuts ranges into ranges of one.
class OneAtATime {
 public:
  explicit OneAtATime(Ranges& source) : source_(source) {}

  std::optional<Range> peek() noexcept {
    if (left_.begin == left_.end) left_ = source_.take().value_or(left_);
    return left_.begin != left_.end ? std::optional(Range{left_.begin, left_.begin + 1}) : std::nullopt;
  }

  std::optional<Range> take() noexcept {
    const std::optional<Range> next = peek();
    if (next) ++left_.begin;
    return next;
  }

 private:
  Ranges& source_;
  Range left_{};
};

enum class Order {
  // Each core starts on its own part, which is the same in every loop of this length. So it tends to find the part's
  // data in its cache and on its NUMA node. When it has finished, it helps its neighbours.
  Any,
  AnyInLongRanges,  // the same, for work that gains from adjacent items being done together
  Ascending,        // a range starts only after all earlier ones have
  OneByOne,         // the same, with ranges of one
};

// Calls `work` on several threads, whose ranges together cover [0, count). The calling thread is one of them, so the
// loop advances even while other loops occupy all of the pool's threads. If `work` throws, the remaining ranges are
// dropped, and the exception is thrown again here.
void shareWork(std::uint64_t count, Order order, const std::function<void(Ranges&)>& work);

// The same in any order, with one call for each range.
void parallelFor(std::uint64_t count, const std::function<void(std::uint64_t begin, std::uint64_t end)>& body);

}  // namespace pka::host

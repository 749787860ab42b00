// Writes records as the events of a Chrome trace.
#include <unistd.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/queue/trace/destination.h"
#include "core/queue/trace/output.h"

namespace pka::trace {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr std::size_t kMaxTracks = 65536;
// Viewers read a time as a double, which holds about three months of nanoseconds. So times count from the latest
// multiple of this period since 1970. All processes on all nodes agree on that, and PyTorch's profiler does the same.
using Quarters = std::chrono::duration<std::int64_t, std::ratio<7889238>>;
// Perfetto drops a slice that overlaps the one before, and its rounding may lengthen a slice by a nanosecond.
constexpr nanoseconds kSmallestGap = 4ns;

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(nanoseconds time) {
  const std::int64_t count = std::max<std::int64_t>(time.count(), 0);
  return concat(count / 1000, '.', std::to_string(1000 + count % 1000).substr(1));
}

std::string argumentsOf(const Record& record) {
  if (record.category != Category::Kernel) {
    return record.bytes != 0 ? concat(R"(,"args":{"bytes":)", record.bytes, '}') : "";
  }
  const auto& [grid, block, cluster, sharedBytes] = record.shape;
  return concat(R"(,"args":{"grid":[)", join(grid, ","), R"(],"block":[)", join(block, ","), ']',
                cluster[0] != 0 ? concat(R"(,"cluster":[)", join(cluster, ","), ']') : "", R"(,"sharedBytes":)",
                sharedBytes, '}');
}

class ChromeTrace final : public Output {
 public:
  ChromeTrace(std::string_view pattern, std::optional<std::uint32_t> rank) {
    const nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    const nanoseconds base = std::chrono::floor<Quarters>(now);
    zero_ = Clock::now() - (now - base);
    const std::string title = concat(R"({"ph":"M","name":"process_name","pid":)", pid_, R"(,"args":{"name":"pka)",
                                     rank ? concat(" rank ", *rank) : "", "\"}}");
    writer_ = openDestination(pattern, rank, {"", base.count(), title});
  }

  void add(const Record& record) override {
    Track& track = trackOf(record);
    Clock::time_point start = record.start;
    // A queue's commands never overlap, but their measured times may.
    if (record.category != Category::Range) {
      start = std::max(start, track.busyUntil + kSmallestGap);
      track.busyUntil = start + record.duration;
    }
    writer_->add(concat(R"({"ph":"X","name":)", quoted(record.name), R"(,"cat":")", nameOf(record.category),
                        R"(","pid":)", pid_, R"(,"tid":)", track.number, R"(,"ts":)", microseconds(start - zero_),
                        R"(,"dur":)", microseconds(record.duration), argumentsOf(record), '}'));
  }

  void save(std::uint64_t untimed) override { writer_->save(untimed); }
  void finish(std::uint64_t untimed) override { writer_->finish(untimed); }

 private:
  struct Track {
    std::uint64_t number;
    Clock::time_point busyUntil;
  };

  Track& trackOf(const Record& record) {
    if (tracks_.size() == kMaxTracks) tracks_.clear();
    const auto [track, isNew] = tracks_.try_emplace({record.device, record.track}, Track{trackCount_ + 1, zero_});
    if (isNew) {
      ++trackCount_;
      const std::string name =
          record.device.empty() ? concat("thread ", record.track) : concat(record.device, " queue ", ++queueCount_);
      writer_->add(concat(R"({"ph":"M","name":"thread_name","pid":)", pid_, R"(,"tid":)", trackCount_,
                          R"(,"args":{"name":)", quoted(name), "}}"));
    }
    return track->second;
  }

  const pid_t pid_ = getpid();
  Clock::time_point zero_;
  std::unique_ptr<Writer> writer_;
  std::map<std::pair<std::string, std::uint64_t>, Track> tracks_;
  std::uint64_t trackCount_ = 0;
  std::uint64_t queueCount_ = 0;
};

}  // namespace

std::unique_ptr<Output> openChromeTrace(std::string_view pattern, std::optional<std::uint32_t> rank) {
  return std::make_unique<ChromeTrace>(pattern, rank);
}

}  // namespace pka::trace

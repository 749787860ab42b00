#include "core/trace_output.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "core/rank.h"
#include "support/error.h"

namespace pka::trace {
namespace {

const char* nameOf(Category category) {
  static constexpr std::array kNames{"kernel", "copy", "fill", "host", "range"};
  return kNames[static_cast<std::size_t>(category)];
}

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string decimal(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, 3).ptr};
}

std::string expandPath(std::string_view pattern) {
  std::string path;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view code = pattern.substr(i, 2);
    if (code == "%r" || code == "%p" || code == "%%") {
      path += code == "%r"   ? std::to_string(worldRank().value_or(0))
              : code == "%p" ? std::to_string(getpid())
                             : "%";
      ++i;
    } else {
      path += pattern[i];
    }
  }
  return path;
}

// Buffers by itself, because a forked child would flush a FILE a second time.
class ChromeTrace final : public Output {
 public:
  explicit ChromeTrace(std::string path)
      : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
    if (file_ < 0) fail(PKA_ERROR_INVALID_VALUE, "PKA_TRACE: cannot create ", path_, ": ", std::strerror(errno));
    const auto rank = worldRank();
    buffer_ = concat("{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":", pid_,
                     R"(,"args":{"name":"pka)", rank ? concat(" rank ", *rank) : "", "\"}}");
  }
  ChromeTrace(const ChromeTrace&) = delete;
  ChromeTrace& operator=(const ChromeTrace&) = delete;
  ~ChromeTrace() override { close(file_); }

  void add(const Record& record) override {
    const std::uint64_t track = trackOf(record);
    buffer_ += concat(",\n{\"ph\":\"X\",\"name\":", quoted(record.name), R"(,"cat":")", nameOf(record.category),
                      R"(","pid":)", pid_, ",\"tid\":", track, ",\"ts\":", decimal(record.startMicroseconds),
                      ",\"dur\":", decimal(record.microseconds),
                      record.bytes != 0 ? concat(R"(,"args":{"bytes":)", record.bytes, '}') : "", '}');
    if (buffer_.size() >= kBufferBytes) flush();
  }

  void finish(std::uint64_t missed) override {
    buffer_ += concat("\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"untimedCommands\":", missed, "}}\n");
    flush();
    if (error_ != 0)
      std::fprintf(stderr, "pka: the trace %s is incomplete: %s\n", path_.c_str(), std::strerror(error_));
  }

 private:
  static constexpr std::size_t kBufferBytes = 65536;
  static constexpr std::size_t kMaxTracks = 65536;

  std::uint64_t trackOf(const Record& record) {
    if (tracks_.size() == kMaxTracks) tracks_.clear();
    const auto [track, isNew] = tracks_.try_emplace({record.device, record.track}, trackCount_ + 1);
    if (isNew) {
      ++trackCount_;
      const std::string name =
          record.device.empty() ? concat("thread ", record.track) : concat(record.device, " queue ", ++queueCount_);
      buffer_ += concat(",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":", pid_, ",\"tid\":", track->second,
                        R"(,"args":{"name":)", quoted(name), "}}");
    }
    return track->second;
  }

  void flush() {
    for (std::string_view rest = buffer_; !rest.empty() && error_ == 0;) {
      const ssize_t written = ::write(file_, rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno != EINTR) {
        error_ = errno;
      }
    }
    buffer_.clear();
  }

  std::string path_;
  int file_;
  int error_ = 0;
  const pid_t pid_ = getpid();
  std::string buffer_;
  std::map<std::pair<std::string, std::uint64_t>, std::uint64_t> tracks_;
  std::uint64_t trackCount_ = 0;
  std::uint64_t queueCount_ = 0;
};

class Summary final : public Output {
 public:
  void add(const Record& record) override {
    Key key{record.category, record.name};
    if (rows_.size() >= kMaxRows && !rows_.contains(key)) key.second = "(others)";
    Row& row = rows_[key];
    ++row.calls;
    row.bytes += record.bytes;
    row.microseconds += record.microseconds;
    row.longest = std::max(row.longest, record.microseconds);
  }

  // In one write, so that the tables of several ranks do not mix.
  void finish(std::uint64_t missed) override {
    std::vector<std::pair<Key, Row>> rows(rows_.begin(), rows_.end());
    std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.microseconds; });
    const auto rank = worldRank();
    std::string table = concat("pka summary", rank ? concat(" of rank ", *rank) : "", "\n",
                               "    total ms      calls      mean us       max us       GB/s  kind    name\n");
    for (auto& [key, row] : rows) {
      std::array<char, 128> numbers{};
      const bool hasRate = row.bytes != 0 && row.microseconds > 0;
      const std::string rate = hasRate ? decimal(static_cast<double>(row.bytes) / row.microseconds / 1e3) : "";
      std::snprintf(numbers.data(), numbers.size(), "%12.3f %10" PRIu64 " %12.3f %12.3f %10s  %-7s ",
                    row.microseconds / 1e3, row.calls, row.microseconds / static_cast<double>(row.calls), row.longest,
                    rate.c_str(), nameOf(key.first));
      std::ranges::replace_if(key.second, [](unsigned char character) { return character < ' '; }, '?');
      table += concat(numbers.data(), key.second, '\n');
    }
    if (missed != 0) table += concat(missed, " commands could not be timed\n");
    std::fputs(table.c_str(), stderr);
  }

 private:
  static constexpr std::size_t kMaxRows = 4096;
  using Key = std::pair<Category, std::string>;
  struct Row {
    std::uint64_t calls = 0;
    std::uint64_t bytes = 0;
    double microseconds = 0;
    double longest = 0;
  };
  std::map<Key, Row> rows_;
};

}  // namespace

std::unique_ptr<Output> openOutput(std::string_view setting) {
  if (setting == "summary") return std::make_unique<Summary>();
  return std::make_unique<ChromeTrace>(expandPath(setting));
}

}  // namespace pka::trace

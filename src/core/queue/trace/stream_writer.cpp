// Writes a trace to a pipe. A pipe cannot be rewritten, so this uses the format's other form, a bare JSON array, which
// may be cut off after any event. The program waits for the pipe's reader only at exit.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstring>
#include <deque>

#include "core/queue/trace/writer.h"

namespace pka::trace {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostPieces = (16 << 20) / PIPE_BUF;
constexpr auto kPatienceWithStalledReader = 2s;
constexpr auto kPatienceWithSlowReader = 30s;

class StreamWriter final : public Writer {
 public:
  StreamWriter(Descriptor stream, const Opening& opening)
      : stream_(std::move(stream)), opening_(opening), pieces_{"[\n" + opening.firstEvent} {}

  void add(std::string_view event) override {
    if (broken_) return;
    if (pieces_.size() < kMostPieces) {
      append(concat(kSeparator, event));
    } else if (dropped_++ == 0) {
      reportIncomplete(opening_.path, "its reader is too slow, so some events are dropped");
    }
  }

  void save(std::uint64_t /*untimed*/) override { send(); }

  void finish(std::uint64_t untimed) override {
    if (broken_) return;
    append(concat(kSeparator, R"({"ph":"M","name":"otherData","pid":)", getpid(), R"(,"args":{"baseTimeNanoseconds":)",
                  opening_.baseTimeNanoseconds, R"(,"untimedCommands":)", untimed + dropped_, "}}\n]\n"));
    const auto start = std::chrono::steady_clock::now();
    for (auto lastProgress = start; !pieces_.empty();) {
      pollfd room{stream_.get(), POLLOUT, 0};
      poll(&room, 1, 20);
      const auto now = std::chrono::steady_clock::now();
      if (send()) lastProgress = now;
      if (!pieces_.empty() &&
          (now - lastProgress > kPatienceWithStalledReader || now - start > kPatienceWithSlowReader)) {
        giveUp(stream_ ? "its reader has not taken the rest" : "nothing reads the pipe");
      }
    }
  }

 private:
  void append(const std::string& text) {
    if (!pieces_.empty() && pieces_.back().size() + text.size() > PIPE_BUF) {
      send();
      if (!pieces_.empty()) pieces_.emplace_back();
    }
    if (!broken_) (pieces_.empty() ? pieces_.emplace_back() : pieces_.back()) += text;
  }

  // Writes as much as the pipe takes now. Returns whether anything was written.
  bool send() {
    if (pieces_.empty() || !connect()) return false;
    const WriteSignalsIgnored ignored;
    bool sent = false;
    while (!pieces_.empty()) {
      const ssize_t written = write(stream_.get(), pieces_.front().data(), pieces_.front().size());
      if (written < 0 && errno != EAGAIN && errno != EINTR) giveUp(std::strerror(errno));
      if (written <= 0) break;
      sent = true;
      if (pieces_.front().erase(0, static_cast<std::size_t>(written)).empty()) pieces_.pop_front();
    }
    return sent;
  }

  bool connect() {
    if (stream_.isOpen()) return true;
    constexpr int kFlags = O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    if (!stream_) {
      stream_ = Descriptor(open(opening_.path.c_str(), kFlags));
      stream_.moveAside();
    } else if (!stream_.reopen(opening_.path, kFlags)) {
      giveUp(kClosedByProgram);
    }
    if (stream_ && !tryToLock(stream_)) giveUp("another process writes to the pipe");
    return static_cast<bool>(stream_);
  }

  void giveUp(std::string_view reason) {
    reportIncomplete(opening_.path, reason);
    broken_ = true;
    pieces_.clear();
    stream_ = {};
  }

  Descriptor stream_;
  const Opening opening_;
  // Each piece holds whole events and at most PIPE_BUF bytes, so a pipe takes it entirely or not at all.
  std::deque<std::string> pieces_;
  std::uint64_t dropped_ = 0;
  bool broken_ = false;
};

}  // namespace

std::unique_ptr<Writer> writeToStream(Descriptor stream, const Opening& opening) {
  return std::make_unique<StreamWriter>(std::move(stream), opening);
}

}  // namespace pka::trace

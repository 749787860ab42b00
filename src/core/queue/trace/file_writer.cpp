// Writes a trace to a regular file, which holds a complete JSON object at all times: a header, the events, padding
// spaces, and the closing brackets. New events overwrite the padding. A fatal signal can cut a write short, but only at
// a page boundary, so no event is placed across one. A full disk only stops the file from growing, which also leaves it
// valid.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/queue/trace/writer.h"
#include "support/error.h"

namespace pka::trace {
namespace {

constexpr std::uint64_t kPageBytes = 4096;
constexpr std::size_t kBufferBytes = 16 << 10;
constexpr std::uint64_t kMostSpareBytes = 1 << 20;
constexpr std::string_view kTail = "\n]}\n";

// Pads the number to a fixed length, so that it can be rewritten in place.
std::string counter(std::uint64_t number) {
  std::string text = std::to_string(number);
  text.resize(20, ' ');
  return text;
}

class FileWriter final : public Writer {
 public:
  FileWriter(Descriptor file, const Opening& opening, std::string_view marks)
      : file_(std::move(file)), path_(opening.path) {
    std::string page = concat(R"({"displayTimeUnit":"ns","baseTimeNanoseconds":)", opening.baseTimeNanoseconds,
                              R"(,"otherData":{)", marks, R"(,"untimedCommands":)");
    counterOffset_ = page.size();
    page += concat(counter(0), "},\"traceEvents\":[\n", opening.firstEvent);
    eventsEnd_ = page.size();
    page.resize(size_ - kTail.size(), ' ');
    page += kTail;
    const int error = cutTo(0) ? writeAt(file_, page, 0) : errno;
    if (error != 0) fail(PKA_ERROR_INVALID_VALUE, "cannot write ", path_, ": ", std::strerror(error));
  }

  void add(std::string_view event) override {
    const std::uint64_t leftInPage = kPageBytes - (eventsEnd_ + buffer_.size()) % kPageBytes;
    if (kSeparator.size() + event.size() > leftInPage) buffer_.append(leftInPage, ' ');
    buffer_ += concat(kSeparator, event);
    if (buffer_.size() >= kBufferBytes) writeBuffer();
  }

  void save(std::uint64_t untimed) override {
    writeBuffer();
    if (untimed + dropped_ == savedCount_ || !reachFile()) return;
    savedCount_ = untimed + dropped_;
    writeAt(file_, counter(savedCount_), counterOffset_);
  }

  void finish(std::uint64_t untimed) override {
    save(untimed);
    if (reachFile() && writeAt(file_, kTail, eventsEnd_) == 0) cutTo(eventsEnd_ + kTail.size());
  }

 private:
  bool cutTo(std::uint64_t size) { return ftruncate(file_.get(), static_cast<off_t>(size)) == 0; }

  // Returns false if the application has closed the file, and it is no longer at its path.
  bool reachFile() {
    if (file_.isOpen() || (file_.reopen(path_, O_RDWR) && tryToLock(file_))) return true;
    file_ = {};
    if (std::exchange(error_, EBADF) == 0) reportIncomplete(path_, kClosedByProgram);
    return false;
  }

  void writeBuffer() {
    if (buffer_.empty()) return;
    if (error_ == 0 && reachFile()) {
      const std::uint64_t needed = eventsEnd_ + buffer_.size() + kTail.size();
      if (needed > size_ && grow(needed + std::min(needed / 4, kMostSpareBytes)) != 0) error_ = grow(needed);
      if (error_ == 0) error_ = writeAt(file_, buffer_, eventsEnd_);
      if (error_ != 0) reportIncomplete(path_, std::strerror(error_));
    }
    if (error_ == 0) {
      eventsEnd_ += buffer_.size();
    } else {
      dropped_ += static_cast<std::uint64_t>(std::ranges::count(buffer_, '\n'));
    }
    buffer_.clear();
  }

  // Returns 0 or an errno. Between the last two writes the file has its closing brackets twice, and Perfetto ignores
  // the second set.
  int grow(std::uint64_t atLeast) {
    const std::uint64_t size = (atLeast + kPageBytes - 1) / kPageBytes * kPageBytes;
    int error = writeAt(file_, std::string(size - size_, ' '), size_);
    if (error == 0) error = writeAt(file_, kTail, size - kTail.size());
    if (error == 0) error = writeAt(file_, std::string(kTail.size(), ' '), size_ - kTail.size());
    if (error == 0) {
      size_ = size;
    } else {
      cutTo(size_);
    }
    return error;
  }

  Descriptor file_;
  const std::string path_;
  std::uint64_t size_ = kPageBytes;
  std::uint64_t counterOffset_ = 0;
  std::uint64_t eventsEnd_ = 0;
  std::string buffer_;
  std::uint64_t dropped_ = 0;
  std::uint64_t savedCount_ = 0;
  int error_ = 0;
};

}  // namespace

std::unique_ptr<Writer> writeToFile(Descriptor file, const Opening& opening, std::string_view marks) {
  return std::make_unique<FileWriter>(std::move(file), opening, marks);
}

}  // namespace pka::trace

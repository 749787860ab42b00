// Counts a stand-in's calls, and picks the one that a test wants to fail. Not thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace pka::stand_in {

enum class CallKind { Ordinary, CleanUp, ThreadState };

struct Failure {
  std::string name;  // empty for any call
  std::uint64_t callsLeft = 0;
  int code = 0;
  const char* failed = nullptr;
  void (*hook)() = nullptr;
};

class CallLog {
 public:
  Failure failure;

  // `name` lasts as long as the process.
  bool countAndDecideFailure(const char* name, CallKind kind) {
    ++counts_[name];
    if (kind != CallKind::ThreadState) ++total_;
    const bool matches = failure.name.empty() ? kind != CallKind::ThreadState : failure.name == name;
    if (!matches || failure.callsLeft == 0) return false;
    if (--failure.callsLeft != 0) return false;
    failure.failed = name;
    return true;
  }

  [[nodiscard]] std::uint64_t count(const char* name) const {
    if (name == nullptr) return total_;
    const auto found = counts_.find(name);
    return found != counts_.end() ? found->second : 0;
  }

 private:
  std::map<std::string_view, std::uint64_t> counts_;
  std::uint64_t total_ = 0;
};

}  // namespace pka::stand_in

#include "core/base/counting_lock.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <ctime>

#include "core/base/spin.h"

namespace pka {

static_assert(std::endian::native == std::endian::little, "the futex is the low half of the word");

void CountingLock::lockContended() noexcept {
  constexpr timespec kLongestSleep{0, 1'000'000};
  // A holder is usually in one driver call of a few microseconds, and waking from sleep takes dozens.
  if (spinUntil([&] { return try_lock(); }, std::chrono::microseconds(30))) return;
  while (!try_lock()) {
    ++sleepers_;
    const auto seen = static_cast<std::uint32_t>(word_.load());
    if ((seen & 1U) != 0) syscall(SYS_futex, &word_, FUTEX_WAIT_PRIVATE, seen, &kLongestSleep, nullptr, 0);
    --sleepers_;
  }
}

void CountingLock::wakeOne() noexcept { syscall(SYS_futex, &word_, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0); }

}  // namespace pka

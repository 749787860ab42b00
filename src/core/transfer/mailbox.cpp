#include "core/transfer/mailbox.h"

#include <algorithm>
#include <cstring>

#include "core/base/log.h"
#include "core/base/spin.h"
#include "core/device/discovery.h"
#include "core/launch/arguments.h"
#include "core/launch/program.h"
#include "core/queue/batch/batcher.h"
#include "core/queue/timeline_registry.h"
#include "kernels/posted_word.h"

namespace pka {
namespace {

// Loading the kernel takes as long as hundreds of reads, so a program must first show that it makes many.
constexpr std::uint64_t kReadsBeforeOpening = 64;
constexpr std::uint64_t kReadsBetweenSweeps = 256;
// After this long the driver does the waiting. It also finds out if a fault has kept the kernel from running.
constexpr std::chrono::microseconds kPatience{1000};

bool hasArrived(std::uint64_t& word) { return std::atomic_ref(word).load(std::memory_order_acquire) != 0; }

}  // namespace

// A driver may wait for the whole device when it loads a kernel, and other queues may be waiting for this read's
// result.
bool Mailbox::open(Timeline& queue) {
  if (triedToOpen_ || reads_ % kReadsBeforeOpening != 0 || !timelines::othersAreIdle(queue)) return false;
  queue.synchronize();
  triedToOpen_ = true;
  return attempt("preparing for small reads", [&] {
    const auto file = image::readFile(ownPluginFolder() + "/post.pka");
    program_ = Program::load(device_, image::openContainer(file), {});
    kernel_ = &program_->kernel(program_->indexOfKernel("pka_post"));
    memory_ = std::make_unique<Allocation>(device_, PKA_MEMORY_PINNED, kPostedWords * sizeof(std::uint64_t));
  });
}

void Mailbox::post(Submission& submission, const void* src, std::size_t bytes) const {
  const std::array args{pkaArgPointer(memory_->pointer()), pkaArgPointer(src),
                        pkaArgU32(static_cast<std::uint32_t>(bytes))};
  pkaPluginLaunch_t launch{sizeof launch, 0, kernel_->native(), {1, 1, 1}, {kPostedWords, 1, 1}};
  BoundArguments bound;
  bound.bind(launch, *kernel_, args);
  if (Batcher* const batcher = submission.timeline().batcher()) {
    batcher->launch(launch, kernel_->layout());  // so that it joins the graph of the launches before it
    batcher->flush();
  } else {
    submission.target().launch(launch);
  }
}

bool Mailbox::tryRead(Submission& submission, void* dst, const void* src, std::size_t bytes) {
  Timeline& queue = submission.timeline();
  // Unlike a copy, a kernel must wait for room on the device. That costs nothing only behind another kernel. And the
  // driver has to see a wait if it is to print, or if another library may ask it whether the queue is idle.
  if (bytes > std::size_t{kPostedWords} * kBytesInPostedWord || !queue.hasUnfinishedLaunch() || device_.printing() ||
      queue.foreign() || submission.watchesLaunches()) {
    return false;
  }
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  if (++reads_ % kReadsBetweenSweeps == 0) posts_.poll();  // lets go of destroyed queues
  if (!memory_ && !open(queue)) return false;

  const std::span words(reinterpret_cast<std::uint64_t*>(memory_->pointer()),
                        (bytes + kBytesInPostedWord - 1) / kBytesInPostedWord);
  std::ranges::fill(words, 0);
  posts_.add(submission.sharedTimeline());
  submission.enqueueOrWait(true, [&] { post(submission, src, bytes); });
  const auto allHaveArrived = [&] { return std::ranges::all_of(words, hasArrived); };
  if (spinUntil(allHaveArrived, kPatience)) {
    queue.markEnding();
  } else {
    queue.synchronize();
    if (!allHaveArrived()) return false;  // a launch that was held back has failed
    submission.markAllFinished();
  }
  for (std::size_t at = 0; at < bytes; at += kBytesInPostedWord) {
    std::memcpy(static_cast<std::byte*>(dst) + at, &words[at / kBytesInPostedWord],
                std::min<std::size_t>(kBytesInPostedWord, bytes - at));
  }
  return true;
}

void Mailbox::trim() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !posts_.poll()) return;
  memory_.reset();
  program_.reset();
  reads_ = 0;
  triedToOpen_ = false;
}

}  // namespace pka

// How a checked copy or fill reaches its queue, or that queue's capture.
#pragma once

#include "core/queue/submission.h"
#include "core/transfer/endpoint.h"

namespace pka {

// Whether a transfer has its submission to itself, or shares it with the other commands of a graph.
enum class Submitted : std::uint8_t { Alone, InGraph };
// How far a transfer has got when its `submit` returns. Finished holds for the queue's earlier work too.
enum class Progress : std::uint8_t { Enqueued, Finished };

// `Transfer` is a CopyCommand or a FillCommand.
template <typename Transfer>
class CapturedTransfer final : public Command {
 public:
  explicit CapturedTransfer(Transfer transfer) : Command(Type::Transfer), transfer_(std::move(transfer)) {}
  void replay(Submission& submission) const override { transfer_.submit(submission, Submitted::InGraph); }
  void record(CommandTarget& recorder) const override { transfer_.enqueue(recorder); }

  [[nodiscard]] bool recordsTheSameAs(const Command& other) const override {
    const auto* twin = dynamic_cast<const CapturedTransfer*>(&other);
    if (twin == nullptr) return false;
    const Transfer& theirs = twin->transfer_;
    if (transfer_.extent != theirs.extent || !isSame(transfer_.dst, theirs.dst)) return false;
    if constexpr (kIsCopy) {
      return isSame(transfer_.src, theirs.src);
    } else {
      return transfer_.pattern.size == theirs.pattern.size && transfer_.pattern.bytes == theirs.pattern.bytes;
    }
  }
  [[nodiscard]] Description describe() const override {
    return {kIsCopy ? "copy" : "fill", concat(volume(transfer_.extent), " bytes")};
  }

 private:
  static constexpr bool kIsCopy = requires(Transfer transfer) { transfer.src; };

  static bool isSame(const Endpoint& a, const Endpoint& b) {
    return a.region.pointer == b.region.pointer && a.region.rowPitch == b.region.rowPitch &&
           a.region.slicePitch == b.region.slicePitch && a.region.memory == b.region.memory;
  }

  Transfer transfer_;
};

// `flags` are PKA_TRANSFER_*. `ifBlocking` names the call in the error for a blocking transfer during a capture.
template <typename Transfer>
void submitTransfer(Transfer transfer, std::uint32_t flags, const char* ifBlocking, Queue& queue) {
  const bool blocks = (flags & PKA_TRANSFER_BLOCKING) != 0;
  Submission submission(queue);
  if (blocks) submission.refuseAnyCapture(ifBlocking);
  if (isEmpty(transfer.extent)) return submission.finish(blocks);
  if (submission.capturing())
    return submission.capture(CommandList::of<CapturedTransfer<Transfer>>(std::move(transfer)));
  Progress progress = Progress::Enqueued;
  submission.enqueueOrWait(blocks, [&] { progress = transfer.submit(submission, Submitted::Alone); });
  if (!blocks || progress == Progress::Enqueued) return submission.finish(blocks);
  submission.finishAfterOwnWait();
}

}  // namespace pka

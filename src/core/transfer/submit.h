// How a checked copy or fill reaches its queue, or that queue's capture.
#pragma once

#include "core/queue/submission.h"
#include "core/transfer/box.h"

namespace pka {

// `Transfer` is a CopyCommand or a FillCommand.
template <typename Transfer>
class CapturedTransfer final : public Command {
 public:
  explicit CapturedTransfer(Transfer transfer) : Command(Type::Transfer), transfer_(std::move(transfer)) {}
  void replay(Submission& submission) const override { transfer_.submit(submission); }
  void record(CommandTarget& recorder) const override { transfer_.enqueue(recorder); }

 private:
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
  submission.enqueueAndFinish(blocks, [&] { transfer.submit(submission); });
}

}  // namespace pka

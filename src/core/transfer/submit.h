// How a checked copy or fill reaches its queue, or that queue's capture.
#pragma once

#include "core/recording.h"

namespace pka {

// `Transfer` is a CopyCommand or a FillCommand, `flags` are PKA_TRANSFER_*, and `ifBlocking` names it in a refusal.
template <typename Transfer>
void submitTransfer(Transfer transfer, std::uint32_t flags, const char* ifBlocking, Queue& queue) {
  const bool blocks = (flags & PKA_TRANSFER_BLOCKING) != 0;
  Submission submission(queue);
  if (blocks) submission.refuseAnyCapture(ifBlocking);
  if (isEmpty(transfer.extent)) return submission.finish(blocks);
  if (Recording* recording = submission.recording()) {
    recording->commands.emplace_back(std::move(transfer));
    return;
  }
  submission.enqueueAndFinish(blocks, [&] { transfer.submit(submission); });
}

}  // namespace pka

#include "core/transfer/advice.h"

#include "core/queue/submission.h"
#include "core/transfer/endpoint.h"

namespace pka {

void advise(const pkaRegion_t& range, std::size_t bytes, std::uint32_t advice, Queue& queue) {
  if (advice < PKA_ADVICE_MOVE_TO_DEVICE || advice > PKA_ADVICE_UNMAP_ON_HOST) {
    fail(PKA_ERROR_INVALID_VALUE, advice, " is not one of the PKA_ADVICE_ values");
  }
  const Device& device = queue.device();
  const pkaPluginRegion_t region = resolve(range, {bytes, 1, 1}, device, "the advice").region;
  const bool mayBeManaged = region.memory == PKA_MEMORY_MANAGED || region.memory == PKA_MEMORY_UNKNOWN;
  Submission submission(queue);
  if (bytes != 0 && mayBeManaged && device.api().memoryAdvise != nullptr && !submission.capturing() &&
      !submission.capturedByOthers()) {
    submission.enqueue([pointer = region.pointer, bytes, advice](CommandTarget& target) {
      target.device.check(target.device.api().memoryAdvise(target.queue, pointer, bytes, advice));
    });
  }
  submission.finish();
}

}  // namespace pka

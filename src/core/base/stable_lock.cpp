#include "core/base/stable_lock.h"

namespace pka {
namespace {
constinit CountingLock spareLock;
StableLock::Node* spare = nullptr;
}  // namespace

StableLock::StableLock() {
  const std::lock_guard lock(spareLock);
  node_ = spare != nullptr ? std::exchange(spare, spare->next) : new Node;
}

StableLock::~StableLock() {
  const std::lock_guard lock(spareLock);
  node_->next = std::exchange(spare, node_);
}

}  // namespace pka

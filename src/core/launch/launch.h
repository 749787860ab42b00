// The ways to launch a kernel.
#pragma once

#include "core/launch/prepared_launch.h"

namespace pka {

// The fast path: it allocates nothing, takes only the queue's lock, and writes no memory that other queues share.
void launchKernel(Handle kernel, const pkaLaunchConfig_t* config, std::span<const pkaArg_t> args, Handle queue);
void launchKernelRaw(Handle kernel, const pkaLaunchConfig_t* config, std::span<const std::byte> block, Queue& queue);

class Launch final : public Object {
 public:
  static constexpr Kind kKind = Kind::Launch;
  using FastPathValue = CountingLock;

  Launch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t* config, std::span<const pkaArg_t> args);
  ~Launch() override { const std::lock_guard waitForSubmits(*lock_); }

  [[nodiscard]] Device& device() const override { return prepared_.kernel().device(); }
  [[nodiscard]] FastPathEntry<CountingLock> fastPathEntry() const { return {&device(), &*lock_}; }

  void setArg(std::uint32_t index, const pkaArg_t* arg);
  void setConfig(const pkaLaunchConfig_t* config);
  static void submit(Handle launch, Handle queue);

 private:
  StableLock lock_;  // taken after a queue's lock
  PreparedLaunch prepared_;
};

}  // namespace pka

// A checked launch that keeps its kernel and its arguments alive. Launch handles and graphs hold these.
#pragma once

#include "core/launch/arguments.h"
#include "core/launch/module.h"
#include "core/launch/shape.h"
#include "core/queue/submission.h"

namespace pka {

class PreparedLaunch {
 public:
  PreparedLaunch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t& config, std::span<const pkaArg_t> args);
  PreparedLaunch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t& config, std::span<const std::byte> rawBlock);
  PreparedLaunch(const PreparedLaunch& other);
  PreparedLaunch& operator=(const PreparedLaunch&) = delete;

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const pkaPluginLaunch_t& native() const { return launch_; }
  [[nodiscard]] const char* label() const { return label_ ? label_->c_str() : kernel_.name(); }

  // If these throw, the launch is unchanged.
  void setArg(std::uint32_t index, const pkaArg_t* arg);
  void setConfig(const pkaLaunchConfig_t& config);

  [[gnu::always_inline]] void enqueue(Submission& submission) const {
    if (hasBlocks(launch_))
      submission.launch(launch_, kernel_.name(), label_ ? label_->c_str() : nullptr, shape_.sharedBytes,
                        kernel_.layout());
  }

 private:
  // Owns what an argument refers to: a buffer, or a copy of the caller's bytes. The stored pkaArg_t holds its address.
  struct Referent {
    Ref<Buffer> buffer;
    std::vector<std::byte> bytes;
  };

  Referent adopt(std::size_t index, pkaArg_t& arg) const;
  void rebind(pkaPluginLaunch_t shape);

  const Kernel& kernel_;
  pkaPluginLaunch_t launch_{};
  std::optional<std::string> label_;
  Ref<KernelHandle> keepsKernelLoaded_;
  pkaPluginLaunch_t shape_{};
  std::vector<pkaArg_t> args_;
  std::vector<Referent> referents_;
  std::optional<std::vector<std::byte>> rawBlock_;
  std::vector<void*> params_;
  std::vector<std::uint64_t> localSizes_;
};

}  // namespace pka

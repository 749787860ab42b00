// A kernel launch as a command of a graph.
#pragma once

#include "core/launch/prepared_launch.h"

namespace pka {

class CapturedLaunch final : public Command {
 public:
  // Takes what PreparedLaunch's constructors take.
  template <typename... Args>
  explicit CapturedLaunch(Args&&... args) : Command(Type::Launch), launch_(std::forward<Args>(args)...) {}

  [[nodiscard]] const pkaPluginLaunch_t& native() const { return launch_.native(); }

  void replay(Submission& submission) const override { launch_.enqueue(submission); }
  void record(CommandTarget& recorder) const override {
    if (hasBlocks(native())) recorder.launch(native());
  }

  [[nodiscard]] bool recordsTheSameAs(const Command& other) const override;
  [[nodiscard]] Description describe() const override;
  // Whether the plugin's graphSetLaunch can turn this launch into `other`.
  [[nodiscard]] bool canBecome(const CapturedLaunch& other) const;

  // Returns a copy that `change` has been applied to.
  [[nodiscard]] std::shared_ptr<const CapturedLaunch> changed(
      const std::function<void(PreparedLaunch&)>& change) const {
    auto copy = std::make_shared<CapturedLaunch>(launch_);
    change(copy->launch_);
    return copy;
  }

 private:
  PreparedLaunch launch_;
};

}  // namespace pka

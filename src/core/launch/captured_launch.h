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

  // A copy with one argument replaced.
  [[nodiscard]] std::shared_ptr<const CapturedLaunch> cloneWith(std::uint32_t index, const pkaArg_t* arg) const {
    auto clone = std::make_shared<CapturedLaunch>(launch_);
    clone->launch_.setArg(index, arg);
    return clone;
  }

 private:
  PreparedLaunch launch_;
};

}  // namespace pka

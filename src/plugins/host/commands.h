// The commands that a host queue holds, and the code with which the queue's thread runs them.
#pragma once

#include <pka/plugin.h>

#include <memory>
#include <variant>
#include <vector>

#include "plugins/host/device.h"
#include "plugins/host/engine.h"
#include "plugins/host/event.h"

namespace pka::host {

Launch withoutArguments(const pkaPluginLaunch_t& launch);

struct RunKernel {
  Launch launch;          // without its params
  std::size_t arguments;  // the offset of the arguments in the batch's storage
};
struct RecordEvent {
  std::shared_ptr<Event> event;
};
struct WaitForEvent {
  std::shared_ptr<Event> event;
};
struct CallHost {
  pkaHostFunction_t function;
  void* userData;
};
using Command = std::variant<RunKernel, pkaPluginCopy_t, pkaPluginFill_t, RecordEvent, WaitForEvent, CallHost>;

// A list of commands. It keeps its memory when cleared, so that a queue in steady use allocates nothing.
class Batch {
 public:
  void add(Command command) { commands_.push_back(std::move(command)); }
  // Copies the arguments and reserves the launch's memory. A lack of memory therefore throws PKA_ERROR_OUT_OF_MEMORY
  // here, and not later when the launch runs.
  void add(const pkaPluginLaunch_t& launch);
  void clear() noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return commands_.size(); }
  [[nodiscard]] bool isRecord(std::size_t index) const { return std::holds_alternative<RecordEvent>(commands_[index]); }
  // A failure marks the device as lost. From then on only event records and host calls are carried out.
  void run(std::size_t index, Device& device) noexcept;

 private:
  void runKernel(const RunKernel& command);

  std::vector<Command> commands_;
  std::vector<std::byte> arguments_;
  std::vector<void*> addresses_;  // of the running kernel's arguments
};

}  // namespace pka::host

// What a queue can be asked to do, and how its thread does it.
#pragma once

#include <pka/plugin.h>

#include <memory>
#include <variant>
#include <vector>

#include "plugins/host/device.h"
#include "plugins/host/engine.h"
#include "plugins/host/event.h"

namespace pka::host {

struct RunKernel {
  Launch launch;          // without its params
  std::size_t arguments;  // where they start in the batch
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

// Commands in order. It keeps its memory when cleared, so that a warm queue allocates nothing.
class Batch {
 public:
  void add(Command command) { commands_.push_back(std::move(command)); }
  // Copies the arguments. Throws PKA_ERROR_OUT_OF_MEMORY now, where running the launch later would lack memory.
  void add(const pkaPluginLaunch_t& launch);
  void clear() noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return commands_.size(); }
  [[nodiscard]] bool isRecord(std::size_t index) const { return std::holds_alternative<RecordEvent>(commands_[index]); }
  // A failure loses the device. From then on only events and host calls are carried out.
  void run(std::size_t index, Device& device) noexcept;

 private:
  void runKernel(const RunKernel& command);

  std::vector<Command> commands_;
  std::vector<std::byte> arguments_;
  std::vector<void*> addresses_;  // of the running kernel's arguments
};

}  // namespace pka::host

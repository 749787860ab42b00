// The stand-in's immediate command lists. Each has a thread, which runs the newest command that nothing holds back.
#pragma once

#include <list>
#include <memory>
#include <thread>

#include "drivers/level_zero/events.h"
#include "drivers/level_zero/memory.h"

namespace pka::ze_stand_in {

struct Command {
  std::function<void()> run;  // without the mutex; empty for a barrier
  std::vector<MemoryUse> memory;
  bool reachesAllMemory = false;
  std::shared_ptr<void> code;  // tells a kernel that it is in use
  bool losesDevice = false;
  bool followsEarlier = false;
  bool holdsBackLater = false;
  ze_event_handle_t signal = nullptr;
  std::vector<ze_event_handle_t> waits;
};

// The three arguments that every append ends with.
struct Events {
  ze_event_handle_t signal;
  std::uint32_t waitCount;
  ze_event_handle_t* waits;
};

}  // namespace pka::ze_stand_in

struct _ze_command_list_handle_t {  // NOLINT(bugprone-reserved-identifier)
 public:
  _ze_command_list_handle_t(ze_context_handle_t owner, ze_device_handle_t target, const ze_command_queue_desc_t& how);
  ~_ze_command_list_handle_t();

  // Calls describe, under the mutex, to fill in the command.
  ze_result_t append(const pka::ze_stand_in::Events& events,
                     const std::function<void(pka::ze_stand_in::Command&)>& describe);
  [[nodiscard]] bool idle() const { return commands_.empty(); }  // needs the mutex

  ze_context_handle_t context;
  ze_device_handle_t device;
  ze_command_queue_desc_t desc;
  std::uint64_t patternBytes = 0;  // what it keeps of its fills until it is destroyed; needs the mutex

 private:
  using Position = std::list<pka::ze_stand_in::Command>::iterator;

  [[nodiscard]] bool inOrder() const { return (desc.flags & pka::level_zero::kQueueFlagInOrder) != 0; }
  Position next();
  void work();
  void finish(Position command);

  std::atomic<bool> busy_ = false;
  std::list<pka::ze_stand_in::Command> commands_;
  bool closing_ = false;
  std::thread thread_;
};

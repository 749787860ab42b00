#include "drivers/level_zero/lists.h"

#include <algorithm>
#include <chrono>

using namespace pka::ze_stand_in;

_ze_command_list_handle_t::_ze_command_list_handle_t(ze_context_handle_t owner, ze_device_handle_t target,
                                                     const ze_command_queue_desc_t& how)
    : context(owner), device(target), desc(how), thread_([this] { work(); }) {
  require(!isOld() || !inOrder(), "an in-order list is asked of a driver that has none");
  require(desc.ordinal <= kComputeGroup && desc.index == 0, "a list is asked of a queue that does not exist");
  const std::lock_guard lock(state().mutex);
  ++context->children;
  ++state().live.streams;
}

_ze_command_list_handle_t::~_ze_command_list_handle_t() {
  {
    const std::lock_guard lock(state().mutex);
    require(idle(), "a command list is destroyed before its commands have finished");
    closing_ = true;
    --context->children;
    --state().live.streams;
    state().live.bytes -= patternBytes;
  }
  progress().notify_all();
  thread_.join();
}

ze_result_t _ze_command_list_handle_t::append(const Events& events, const std::function<void(Command&)>& describe) {
  const Exclusive exclusive(busy_, "command list");
  const std::lock_guard lock(state().mutex);
  if (state().lost()) return ZE_RESULT_ERROR_DEVICE_LOST;
  Command& command = commands_.emplace_back();
  command.signal = events.signal;
  command.waits.assign(events.waits, events.waits + events.waitCount);
  describe(command);
  ++state().pendingCommands;
  if (inOrder()) command.followsEarlier = command.holdsBackLater = true;

  for (ze_event_handle_t event : command.waits) {
    require(event->pool->context == context, "a command waits for another context's event");
    ++event->pendingWaits;
  }
  if (ze_event_handle_t event = command.signal) {
    require(event->pool->context == context, "a command signals another context's event");
    require(!event->signalled && event->pendingSignals == 0, "an event is signalled twice without a reset");
    ++event->pendingSignals;
    event->followsCounter = event->followsCounter || (isNew() && inOrder());
  }
  progress().notify_all();
  return ZE_RESULT_SUCCESS;
}

_ze_command_list_handle_t::Position _ze_command_list_handle_t::next() {
  auto newest = commands_.end();
  for (auto command = commands_.begin(); command != commands_.end(); ++command) {
    const bool released = std::ranges::all_of(command->waits, &_ze_event_handle_t::signalled);
    if (released && (!command->followsEarlier || command == commands_.begin())) newest = command;
    if (command->holdsBackLater) break;
  }
  return newest;
}

void _ze_command_list_handle_t::work() {
  std::unique_lock lock(state().mutex);
  while (true) {
    progress().wait(lock, [this] { return closing_ || (state().faulted && !idle()) || next() != commands_.end(); });
    if (closing_) return;
    // A lone command dawdles, so that a later one that nothing orders can overtake it.
    if (commands_.size() == 1 && !commands_.front().holdsBackLater) {
      progress().wait_for(lock, std::chrono::microseconds(100), [this] { return commands_.size() > 1; });
    }
    if (state().faulted) {
      while (!idle()) finish(commands_.begin());
      continue;
    }

    const Position command = next();
    if (command->run && !command->losesDevice) {
      const DeviceAccess access(command->memory, command->reachesAllMemory);
      lock.unlock();
      command->run();
      lock.lock();
    }
    if (command->losesDevice) state().faulted = true;
    finish(command);
  }
}

void _ze_command_list_handle_t::finish(Position command) {
  for (ze_event_handle_t event : command->waits) --event->pendingWaits;
  if (command->signal != nullptr) {
    --command->signal->pendingSignals;
    command->signal->signalled = !state().faulted;
  }
  commands_.erase(command);
  --state().pendingCommands;
  progress().notify_all();
}

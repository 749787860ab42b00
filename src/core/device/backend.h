// One plugin, loaded on first need, and the devices that it found.
#pragma once

#include <pka/plugin.h>

#include <atomic>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace pka {

class Device;

// Backends and their listed devices last as long as the process.
class Backend {
 public:
  // `path` is empty for a standard backend that is not installed, and `reason` then says where pka looked.
  Backend(std::string name, std::string path, std::string reason);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // These three load the plugin if need be. A plugin that fails to load has no devices, and `reason` says why.
  std::span<Device* const> devices();
  bool works();
  const std::string& reason();

  // Valid only if the backend works. Functions past the end of an older plugin's table are null.
  [[nodiscard]] const pkaPluginApi_t& api() const { return api_; }

  // Whether a profiler may be listening to this backend's ranges. Loads nothing.
  [[nodiscard]] bool wantsRanges() const { return wantsRanges_.load(std::memory_order_acquire); }
  // Call this whenever a device is opened.
  void askWhetherRangesAreWanted();
  // Detects a profiler that has attached later. Does nothing until a device has been opened.
  void askAgainWhetherRangesAreWanted();

  // The number of managed buffers on those of the backend's devices that have PKA_FEATURE_EARLY_MIGRATION.
  [[nodiscard]] std::atomic<std::size_t>& migratingBuffers() { return migratingBuffers_; }

 private:
  void loadOnce();
  void openLibrary();
  void listDevices();

  std::string name_;
  std::string path_;
  std::string reason_;
  std::mutex mutex_;
  bool tried_ = false;
  bool works_ = false;
  bool initialized_ = false;
  std::uint32_t deviceCount_ = 0;
  pkaPluginApi_t api_{};
  std::vector<Device*> devices_;
  std::atomic<bool> askedAboutRanges_{false};
  std::atomic<bool> wantsRanges_{false};
  std::atomic<std::size_t> migratingBuffers_{0};
};

// Returns the plugin's message for its latest failure on this thread, and clears that message.
std::string takePluginMessage();

}  // namespace pka

#include "core/device/backend.h"

#include <dlfcn.h>

#include <cstring>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/base/thread_message.h"
#include "core/device/device.h"
#include "support/environment.h"

namespace pka {
namespace {

using PluginMessage = ThreadMessage<Backend>;

constexpr pkaPluginHost_t kHost{sizeof kHost, PKA_PLUGIN_ABI_VERSION, PluginMessage::set, writeLog};

void check(pkaResult_t result) {
  if (result != PKA_SUCCESS) throw Error(result, takePluginMessage());
}

#define PKA_REQUIRE(function) \
  if (api.function == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "the plugin's table lacks " #function)

void checkTable(const pkaPluginApi_t& api) {
  PKA_REQUIRE(initialize);
  PKA_REQUIRE(deviceGetInfo);
  PKA_REQUIRE(deviceOpen);
  PKA_REQUIRE(deviceClose);
  PKA_REQUIRE(queueCreate);
  PKA_REQUIRE(queueQuery);
  PKA_REQUIRE(queueSynchronize);
  PKA_REQUIRE(queueWaitEvent);
  PKA_REQUIRE(queueDestroy);
  PKA_REQUIRE(eventCreate);
  PKA_REQUIRE(eventRecord);
  PKA_REQUIRE(eventQuery);
  PKA_REQUIRE(eventSynchronize);
  PKA_REQUIRE(eventGetElapsedTime);
  PKA_REQUIRE(eventDestroy);
  PKA_REQUIRE(memoryAllocate);
  PKA_REQUIRE(memoryFree);
  PKA_REQUIRE(copy);
  PKA_REQUIRE(moduleLoad);
  PKA_REQUIRE(moduleDestroy);
  PKA_REQUIRE(kernelCreate);
  PKA_REQUIRE(kernelDestroy);
  PKA_REQUIRE(launch);
  if (api.queueHostCall == nullptr) {
    PKA_REQUIRE(gateCreate);
    PKA_REQUIRE(gateWait);
    PKA_REQUIRE(gateOpen);
  }
  if (api.queueImport != nullptr) {
    PKA_REQUIRE(queueGetNative);
    PKA_REQUIRE(eventImport);
    PKA_REQUIRE(eventGetNative);
  }
  if (api.queueIsCapturing != nullptr) PKA_REQUIRE(deviceSynchronize);
  if (api.memoryImport != nullptr) PKA_REQUIRE(memoryClose);
  if (api.memoryClose != nullptr) PKA_REQUIRE(memoryImport);
  if (api.deviceCanAccessPeer != nullptr) PKA_REQUIRE(deviceEnablePeerAccess);
  if (api.rangePush != nullptr) PKA_REQUIRE(rangePop);
}

void checkFeatures(const pkaPluginApi_t& api, const pkaPluginDeviceInfo_t& info) {
  if ((info.features & PKA_FEATURE_HOST_REGISTER) != 0) {
    PKA_REQUIRE(hostRegister);
    PKA_REQUIRE(hostUnregister);
  }
  if ((info.features & (PKA_FEATURE_GRAPHS | PKA_FEATURE_GRAPHS_OF_LAUNCHES)) != 0) {
    PKA_REQUIRE(graphBegin);
    PKA_REQUIRE(graphEnd);
    PKA_REQUIRE(graphSubmit);
    PKA_REQUIRE(graphDestroy);
  }
  if ((info.features & PKA_FEATURE_GRAPHS) != 0) PKA_REQUIRE(graphSetLaunch);
  if ((info.features & PKA_FEATURE_GRAPH_BRANCHES) != 0) PKA_REQUIRE(graphBranch);
  if ((info.features & PKA_FEATURE_VARIABLES) != 0) PKA_REQUIRE(moduleGetVariable);
  if ((info.features & PKA_FEATURE_FREE_MEMORY) != 0) PKA_REQUIRE(deviceGetFreeMemory);
  if (info.fillPatternSizes != 0) PKA_REQUIRE(fill);
}

#undef PKA_REQUIRE

}  // namespace

std::string takePluginMessage() {
  std::string message = PluginMessage::get();
  PluginMessage::clear();
  return message.empty() ? "the plugin gave no reason" : message;
}

Backend::Backend(std::string name, std::string path, std::string reason)
    : name_(std::move(name)), path_(std::move(path)), reason_(std::move(reason)) {}

std::span<Device* const> Backend::devices() { return works() ? devices_ : std::span<Device* const>(); }

bool Backend::works() {
  loadOnce();
  return works_;
}

const std::string& Backend::reason() {
  loadOnce();
  return reason_;
}

void Backend::askWhetherRangesAreWanted() {
  if (api_.rangePush != nullptr && (api_.rangesWanted == nullptr || api_.rangesWanted() != 0)) wantsRanges_ = true;
  askedAboutRanges_ = true;
}

void Backend::askAgainWhetherRangesAreWanted() {
  if (askedAboutRanges_ && !wantsRanges()) askWhetherRangesAreWanted();
}

// If libpka itself runs out of memory, std::bad_alloc reaches the caller, and the next call resumes at the same step.
void Backend::loadOnce() {
  const std::lock_guard lock(mutex_);
  if (tried_) return;
  if (environment::isChecking() && name_ != "host") {
    reason_ = "PKA_CHECK is set, and only the host can check kernels";
  } else if (!path_.empty()) {
    try {
      if (!initialized_) {
        openLibrary();
        const pkaResult_t result = api_.initialize(&deviceCount_);
        process::watchForkAndExit();
        check(result);
        initialized_ = true;
      }
      listDevices();
      reason_ = deviceCount_ == 0 ? "the driver reports no device"
                                  : concat("found ", deviceCount_, deviceCount_ == 1 ? " device" : " devices");
      works_ = true;
    } catch (const Error& error) {
      reason_ = error.what();
    }
  }
  tried_ = true;
  log(PKA_LOG_INFO, "plugin ", name_, works_ ? " loaded from " : " not loaded", works_ ? path_.c_str() : "", ": ",
      reason_);
}

// The library is never closed: it may have started a driver.
void Backend::openLibrary() {
  void* library = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(PKA_ERROR_NOT_FOUND, dlerror());
  const auto getApi = reinterpret_cast<pkaPluginGetApiFunction_t>(dlsym(library, "pkaPluginGetApi"));
  if (getApi == nullptr) fail(PKA_ERROR_NOT_FOUND, "it is not a pka plugin: it lacks the symbol pkaPluginGetApi");
  const pkaPluginApi_t* table = nullptr;
  check(getApi(&table, &kHost));
  if (table == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "pkaPluginGetApi returned no table");
  if (table->abiVersion == 0 || table->abiVersion > PKA_PLUGIN_ABI_VERSION) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the plugin has ABI version ", table->abiVersion, ", but this libpka has version ",
         PKA_PLUGIN_ABI_VERSION, "; rebuild it against this pka's plugin.h");
  }
  std::memcpy(&api_, table, std::min<std::size_t>(table->structSize, sizeof api_));
  checkTable(api_);
}

void Backend::listDevices() {
  devices_.reserve(deviceCount_);
  for (auto ordinal = static_cast<std::uint32_t>(devices_.size()); ordinal < deviceCount_; ++ordinal) {
    pkaPluginDeviceInfo_t info{sizeof info};
    std::string unusable;
    if (api_.deviceGetInfo(&info, ordinal) == PKA_SUCCESS) {
      checkFeatures(api_, info);
      if (info.unusableReason != nullptr) unusable = info.unusableReason;
    } else {
      // One broken device must not hide the others.
      info = {sizeof info, PKA_DEVICE_TYPE_OTHER};
      unusable = takePluginMessage();
      log(PKA_LOG_WARNING, name_, ':', ordinal, " is unusable: ", unusable);
    }
    devices_.push_back(Ref<Device>::acquire(publish<Device>(*this, ordinal, info, unusable, nullptr)).get());
  }
}

}  // namespace pka

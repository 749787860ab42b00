#include "core/device/device.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "core/base/hooks.h"
#include "core/base/log.h"
#include "core/base/process.h"

namespace pka {
namespace {

std::string formatUuid(std::span<const std::uint8_t, 16> bytes) {
  if (std::ranges::count(bytes, 0) == std::ssize(bytes)) return "";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    for (const unsigned shift : {4U, 0U}) text += "0123456789abcdef"[(bytes[i] >> shift) & 15U];
  }
  return text;
}

// Fills in defaults, so that the rest of core need not test for null strings and missing limits.
pkaPluginDeviceInfo_t withDefaults(pkaPluginDeviceInfo_t info) {
  for (const char** text : {&info.name, &info.vendor, &info.architecture, &info.driverVersion, &info.ptxVersion,
                            &info.pciAddress, &info.imageAdvice}) {
    if (*text == nullptr) *text = "";
  }
  if (info.maxThreadsPerAxis == 0) info.maxThreadsPerAxis = UINT64_MAX;
  if (info.maxBufferBytes == 0) info.maxBufferBytes = info.memoryBytes;
  return info;
}

// A plugin's message has its driver's name for the error, and pka's own engines word a failed assertion alike.
std::uint32_t faultIn(std::string_view cause) {
  constexpr auto kPhrases = std::to_array<std::pair<std::string_view, std::uint32_t>>({
      {"failed the assertion", PKA_FAULT_ASSERTION},
      {"CUDA_ERROR_ASSERT", PKA_FAULT_ASSERTION},
      {"hipErrorAssert", PKA_FAULT_ASSERTION},
      {"CUDA_ERROR_ILLEGAL_ADDRESS", PKA_FAULT_ILLEGAL_ADDRESS},
      {"hipErrorIllegalAddress", PKA_FAULT_ILLEGAL_ADDRESS},
      {"CUDA_ERROR_MISALIGNED_ADDRESS", PKA_FAULT_MISALIGNED_ADDRESS},
      {"CUDA_ERROR_ILLEGAL_INSTRUCTION", PKA_FAULT_ILLEGAL_INSTRUCTION},
      {"CUDA_ERROR_LAUNCH_TIMEOUT", PKA_FAULT_TIMEOUT},
      {"hipErrorLaunchTimeOut", PKA_FAULT_TIMEOUT},
  });
  for (const auto& [phrase, fault] : kPhrases) {
    if (cause.find(phrase) != std::string_view::npos) return fault;
  }
  return PKA_FAULT_UNKNOWN;
}

}  // namespace

Device::Device(Backend& backend, std::uint32_t ordinal, const pkaPluginDeviceInfo_t& info, std::string unusableReason,
               void* borrowedContext)
    : api_(backend.api()),
      backend_(backend),
      info_(withDefaults(info)),
      ordinal_(ordinal),
      borrowedContext_(borrowedContext),
      selector_(concat(backend.name(), ':', ordinal)),
      unusableReason_(std::move(unusableReason)),
      uuid_(formatUuid(info.uuid)) {}

Device::~Device() {
  if (auto* reports = findPart<KernelReports>()) reports->release();
  if (native_ != nullptr) api_.deviceClose(native_);
  for (const auto& part : std::views::reverse(parts_)) delete part.load();
}

DevicePart& Device::addPart(DevicePart::Slot slot, std::unique_ptr<DevicePart> part) {
  DevicePart* existing = nullptr;
  return parts_[static_cast<std::size_t>(slot)].compare_exchange_strong(existing, part.get()) ? *part.release()
                                                                                              : *existing;
}

Handle Device::import(Backend& backend, void* nativeDevice, void* nativeContext) {
  const auto devices = backend.devices();
  if (devices.empty()) fail(PKA_ERROR_NO_DEVICE, backend.name(), " has no device: ", backend.reason());
  const auto found = std::ranges::find(devices, nativeDevice, [](Device* each) { return each->info().nativeDevice; });
  if (found == devices.end()) {
    fail(PKA_ERROR_NO_DEVICE, "none of ", backend.name(), "'s devices has the native handle ",
         hex(reinterpret_cast<std::uintptr_t>(nativeDevice)));
  }
  Device& listed = **found;
  if (nativeContext == nullptr || nativeContext == listed.nativeContext()) return listed.handle();
  if (listed.nativeContext() == nullptr) {
    fail(PKA_ERROR_INVALID_VALUE, backend.name(), " has no contexts; pass a null one");
  }
  auto device = std::make_unique<Device>(backend, listed.ordinal_, listed.info_, listed.unusableReason_, nativeContext);
  device->native();
  return Object::addToTable(std::move(device), kKind);
}

pkaPluginDevice_t Device::native() {
  throwIfLost();
  if (pkaPluginDevice_t opened = native_.load(std::memory_order_acquire)) return opened;
  if (!unusableReason_.empty()) fail(PKA_ERROR_NO_DEVICE, selector_, " is unusable: ", unusableReason_);
  const std::lock_guard lock(openMutex_);
  if (native_ == nullptr) {
    pkaPluginDevice_t opened = nullptr;
    check(api_.deviceOpen(&opened, ordinal_, borrowedContext_));
    if (!imported()) process::watchForkAndExit();
    backend_.askWhetherRangesAreWanted();
    native_ = opened;
    log(PKA_LOG_INFO, "opened ", selector_, ", ", info_.name);
  }
  return native_;
}

void* Device::nativeContext() {
  void* context = nullptr;
  if (api_.deviceGetContext != nullptr) check(api_.deviceGetContext(&context, native()));
  return context;
}

void Device::requireInterop() const {
  if (api_.queueImport == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, selector_, " has no native queues or events");
}

void Device::raise(pkaResult_t result) {
  const std::string message = takePluginMessage();
  if (result != PKA_ERROR_DEVICE_LOST)
    fail(result == PKA_NOT_READY ? PKA_ERROR_DRIVER : result, selector_, ": ", message);
  markLost(message);
  raiseLost();
}

void Device::markLost(const std::string& cause, Culprit culprit) {
  // The host's plugin names the kernel that failed. A GPU's driver does not know which it was.
  const std::string suspects =
      culprit == Culprit::Named || backend_.name() == "host" ? "" : hooks.describeKernelsInFlight(*this);
  const std::lock_guard lock(mutex_);
  if (lost()) return;
  lossMessage_ = concat(selector_, " is lost: ", cause, ". ", suspects,
                        "Its objects can still be destroyed; to use it again, start a new process");
  fault_ = faultIn(cause);
  lost_.store(true, std::memory_order_release);
}

void Device::raiseLost() const { throw Error(PKA_ERROR_DEVICE_LOST, lossMessage_); }

bool Device::canAccessPeer(Device& peer) {
  if (&peer == this || &peer.backend_ != &backend_ || api_.deviceCanAccessPeer == nullptr) return false;
  std::uint32_t canAccess = 0;
  check(api_.deviceCanAccessPeer(&canAccess, native(), peer.native()));
  return canAccess != 0;
}

void Device::enablePeerAccess(Device& peer) {
  if (&peer == this) fail(PKA_ERROR_INVALID_VALUE, selector_, " cannot be its own peer");
  if (!canAccessPeer(peer)) {
    fail(PKA_ERROR_NOT_SUPPORTED, "kernels on ", selector_, " cannot reach the memory of ", peer.selector_,
         "; copy with pkaBufferCopy instead");
  }
  peer.markShared();
  check(api_.deviceEnablePeerAccess(native(), peer.native()));
  const std::lock_guard lock(mutex_);
  if (std::ranges::find(peers_, peer.handle()) == peers_.end()) peers_.push_back(peer.handle());
}

bool Device::hasAccessTo(const Device& peer) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::find(peers_, peer.handle()) != peers_.end();
}

void Device::trimParts() {
  for (const auto& slot : parts_) {
    if (DevicePart* part = slot.load(std::memory_order_acquire)) part->trim();
  }
  if (native_ != nullptr && api_.deviceTrim != nullptr) api_.deviceTrim(native_);
}

void refuseOtherDevice(const std::string& what, const Device& actual, const Device& expected) {
  fail(PKA_ERROR_INVALID_VALUE, what, " belongs to the device ", actual.selector(), ", but is used on ",
       expected.selector(), actual.selector() == expected.selector() ? " in another context" : "");
}

}  // namespace pka

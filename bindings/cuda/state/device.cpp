#include "state/device.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "state/nvidia.h"

namespace pka::cudart {
namespace {

// A backend's numbers have gaps where a device is unusable.
constexpr int kLongestGap = 4;

constinit thread_local int chosenOrdinal = 0;
constinit thread_local Device* boundDevice = nullptr;
std::atomic<bool> areKnown{false};
std::atomic<bool> hasBegunExit{false};
void (*exitHook)() = nullptr;

void onExit() {
  if (exitHook != nullptr && !hasBegunExit) exitHook();
  hasBegunExit = true;
}

std::string_view backendOf(pkaDevice_t device) { return outputOf(pkaDeviceGetString, device, PKA_DEVICE_BACKEND); }
std::int64_t typeOf(pkaDevice_t device) { return outputOf(pkaDeviceGetAttribute, device, PKA_DEVICE_TYPE); }

// Null if there is no such device.
pkaDevice_t select(const std::string& selector) {
  pkaDevice_t device = nullptr;
  pkaDeviceSelect(&device, selector.c_str());
  return device;
}

// Adds the devices of `first`'s backend that one term of PKA_DEVICE names. A term without a number names all that have
// the type of its best one.
void addMatches(std::vector<pkaDevice_t>& found, const std::string& term, pkaDevice_t first) {
  const auto add = [&](pkaDevice_t device) {
    if (std::ranges::find(found, device) == found.end()) found.push_back(device);
  };
  pkaDevice_st* const best = select(term);
  if (best == nullptr || backendOf(best) != backendOf(first)) return;
  add(best);
  if (term.find(':') != std::string::npos) return;
  std::set<pkaDevice_t> seen{nullptr};  // under PKA_CHECK, every number gives the same device
  for (int number = 0, misses = 0; misses < kLongestGap; ++number) {
    pkaDevice_st* const sibling = select(std::string(backendOf(best)) + ':' + std::to_string(number));
    misses = seen.insert(sibling).second ? 0 : misses + 1;
    if (misses == 0 && typeOf(sibling) == typeOf(best)) add(sibling);
  }
}

std::vector<pkaDevice_t> chooseDevices() {
  pkaDevice_t first = nullptr;
  if (pkaDeviceSelect(&first, nullptr) != PKA_SUCCESS) fail(cudaErrorNoDevice, pkaGetLastErrorMessage());
  const char* variable = secure_getenv("PKA_DEVICE");
  const std::string terms = variable != nullptr ? variable : "";
  std::vector<pkaDevice_t> found{first};
  for (std::size_t start = 0; start <= terms.size();) {
    const std::size_t end = std::min(terms.find(',', start), terms.size());
    addMatches(found, terms.substr(start, end - start), first);
    start = end + 1;
  }
  return found;
}

struct Devices {
  Devices() {
    static const bool othersCanReachNvidia = nvidia::othersCanReachDriver();
    for (pkaDevice_t device : chooseDevices())
      list.emplace_back(device, static_cast<int>(list.size()), othersCanReachNvidia);
    areKnown = true;
  }
  std::deque<Device> list;
};

cudaError_t errorFor(std::int64_t fault) {
  switch (fault) {
    case PKA_FAULT_NONE:
      return cudaSuccess;
    case PKA_FAULT_ASSERTION:
      return cudaErrorAssert;
    case PKA_FAULT_ILLEGAL_ADDRESS:
      return cudaErrorIllegalAddress;
    case PKA_FAULT_MISALIGNED_ADDRESS:
      return cudaErrorMisalignedAddress;
    case PKA_FAULT_ILLEGAL_INSTRUCTION:
      return cudaErrorIllegalInstruction;
    case PKA_FAULT_TIMEOUT:
      return cudaErrorLaunchTimeout;
    default:
      return cudaErrorLaunchFailure;
  }
}

}  // namespace

Device::Device(pkaDevice_t device, int number, bool othersCanReachNvidia)
    : handle(device),
      ordinal(number),
      isNvidia(backendOf(device) == "cuda"),
      isCpu(typeOf(device) == PKA_DEVICE_TYPE_CPU),
      sharesStreams(isNvidia && othersCanReachNvidia) {}

void Device::open() {
  if (isOpen_) return;
  // Asking for the context opens a device that has one, and an event opens any other.
  void* context = nullptr;
  check(pkaDeviceGetNative(nullptr, &context, handle));
  check(pkaEventDestroy(outputOf(pkaEventCreate, handle, 0)));
  nativeContext_ = context;
  // Handlers run in reverse order, so this one runs before those that pka and the driver have just registered.
  if (!isOpen_.exchange(true)) std::atexit(onExit);
}

void Device::bindToThread() const {
  if (isNvidia) nvidia::call("cuCtxSetCurrent", nativeContext_.load());
}

pkaQueue_t Device::privateQueue() {
  const std::lock_guard lock(mutex_);
  if (!privateQueue_) privateQueue_.reset(outputOf(pkaQueueCreate, handle, PKA_QUEUE_BLOCKING));
  return privateQueue_.get();
}

cudaError_t Device::updateFault() {
  std::int64_t cause = PKA_FAULT_NONE;
  pkaDeviceGetAttribute(&cause, handle, PKA_DEVICE_FAULT);
  if (cause != PKA_FAULT_NONE) fault_ = errorFor(cause);
  return fault_;
}

std::deque<Device>& devices() { return forever<Devices>().list; }

bool devicesAreKnown() { return areKnown; }

Device& deviceAt(int ordinal) {
  std::deque<Device>& all = devices();
  if (ordinal < 0 || ordinal >= std::ssize(all)) {
    fail(cudaErrorInvalidDevice, "there is no device ", ordinal, ": the program sees ", all.size(),
         "; PKA_DEVICE chooses them from those that `pka info` lists");
  }
  return all[static_cast<std::size_t>(ordinal)];
}

int currentOrdinal() { return chosenOrdinal; }

Device& currentDevice() {
  if (boundDevice == nullptr) [[unlikely]] {
    setCurrentDevice(chosenOrdinal);
  }
  return *boundDevice;
}

void setCurrentDevice(int ordinal) {
  Device& device = deviceAt(ordinal);
  device.open();
  device.bindToThread();
  chosenOrdinal = ordinal;
  boundDevice = &device;
}

bool isExiting() { return hasBegunExit.load(std::memory_order_relaxed); }

void setExitHook(void (*hook)()) { exitHook = hook; }

}  // namespace pka::cudart

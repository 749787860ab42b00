#include "core/device/selection.h"

#include <algorithm>
#include <ranges>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/base/rank.h"
#include "core/device/discovery.h"
#include "support/environment.h"

namespace pka {
namespace {

struct Term {
  std::string name;
  Backend* backend = nullptr;  // null for a class of devices: gpu or cpu
  std::optional<std::uint64_t> index;
  bool wraps = false;
};

bool usable(const Device* device) { return device->unusableReason().empty(); }

int rank(const Device* device) {
  if (!usable(device)) return 3;
  if (device->info().type == PKA_DEVICE_TYPE_GPU) return 0;
  return device->backend().name() == "host" ? 1 : 2;
}

// Whether two backends list the same device. Two devices of one backend always count as different, since the partitions
// of one GPU share a PCI address.
bool sameHardware(const Device& a, const Device& b) {
  if (&a.backend() == &b.backend()) return false;
  if (!a.uuid().empty() && a.uuid() == b.uuid()) return true;
  const std::string_view addressA = a.info().pciAddress;
  const std::string_view addressB = b.info().pciAddress;
  if (!addressA.empty() && !addressB.empty()) return addressA == addressB;
  if (!a.uuid().empty() && !b.uuid().empty()) return false;
  return std::string_view(a.info().name) == b.info().name;
}

// Stops loading plugins once it has `enough`.
std::vector<Device*> devicesOfType(std::uint32_t type, std::uint64_t enough) {
  std::vector<Backend*> order;
  for (const auto& backend : backends()) {
    const bool isHost = backend->name() == "host";
    if (!isHost || type == PKA_DEVICE_TYPE_CPU) order.insert(isHost ? order.begin() : order.end(), backend.get());
  }
  std::vector<Device*> found;
  for (Backend* backend : order) {
    if (found.size() >= enough) break;
    for (Device* device : backend->devices()) {
      const auto isTwin = [&](const Device* other) { return sameHardware(*device, *other); };
      if (!usable(device) || device->info().type != type) continue;
      if (type != PKA_DEVICE_TYPE_GPU || std::ranges::none_of(found, isTwin)) found.push_back(device);
    }
  }
  return found;
}

Term parseTerm(std::string_view text, const std::string& context) {
  const std::size_t colon = text.find(':');
  Term term{std::string(text.substr(0, colon))};
  if (term.name.empty()) fail(PKA_ERROR_INVALID_VALUE, context, " has a term without a name");
  term.backend = findBackend(term.name);
  if (colon == std::string_view::npos) return term;
  const std::string_view suffix = text.substr(colon + 1);
  term.wraps = suffix == "local_rank";
  term.index = term.wraps ? localRank().value_or(0) : parseWholeNumber(suffix);
  if (!term.index) {
    fail(PKA_ERROR_INVALID_VALUE, context, " has \"", abbreviate(suffix),
         "\" after a colon, where a device number or local_rank belongs");
  }
  return term;
}

bool isClass(const Term& term) { return term.name == "gpu" || term.name == "cpu"; }

std::string knownNames() {
  std::string names = "gpu, cpu";
  for (const auto& backend : backends()) names += ", " + backend->name();
  return names;
}

Device* pick(const std::vector<Device*>& devices, const Term& term) {
  if (devices.empty()) return nullptr;
  const std::uint64_t index = term.wraps ? *term.index % devices.size() : term.index.value_or(0);
  return index < devices.size() ? devices[index] : nullptr;
}

Device* matchClass(const Term& term, std::string& why) {
  const std::uint64_t enough =
      term.wraps ? UINT64_MAX : std::min<std::uint64_t>(term.index.value_or(0), UINT32_MAX) + 1;
  const auto devices = devicesOfType(term.name == "gpu" ? PKA_DEVICE_TYPE_GPU : PKA_DEVICE_TYPE_CPU, enough);
  why = concat("there are ", devices.size(), " such devices");
  return pick(devices, term);
}

Device* matchBackend(const Term& term, std::string& why) {
  const auto listed = term.backend->devices();
  std::vector<Device*> devices(listed.begin(), listed.end());
  why = term.backend->reason();
  // An explicit number is the driver's own ordinal. Without one, choose among the best devices only: GPUs before
  // others, and usable devices before unusable ones.
  if ((!term.index || term.wraps) && !devices.empty()) {
    const int best = rank(std::ranges::min(devices, {}, rank));
    std::erase_if(devices, [&](const Device* device) { return rank(device) != best; });
  }
  Device* device = pick(devices, term);
  if (device == nullptr || usable(device)) return device;
  why = concat(device->selector(), " is unusable: ", device->unusableReason());
  return nullptr;
}

Device& bestDevice() {
  for (const std::uint32_t type : {PKA_DEVICE_TYPE_GPU, PKA_DEVICE_TYPE_CPU, PKA_DEVICE_TYPE_OTHER}) {
    if (const auto devices = devicesOfType(type, 1); !devices.empty()) return *devices.front();
  }
  std::string reasons;
  for (const auto& backend : backends()) reasons += concat("\n  ", backend->name(), ": ", backend->reason());
  fail(PKA_ERROR_NO_DEVICE, "there is no usable device:", reasons);
}

struct AllDevices {
  std::vector<Device*> list;

  AllDevices() {
    for (const auto& backend : backends()) std::ranges::copy(backend->devices(), std::back_inserter(list));
    std::ranges::stable_sort(list, {}, rank);
  }
};

}  // namespace

std::span<Device* const> allDevices() { return neverDestroyed<AllDevices>().list; }

Device& selectDevice(const char* selector) {
  const bool given = selector != nullptr && *selector != '\0';
  const std::string_view text = given ? selector : environment::kDevice.value();
  // Under PKA_CHECK the host is the only device, and stands in for whichever one the program asks for.
  if (text.empty() || environment::isChecking()) return bestDevice();

  const std::string context = concat(given ? "the selector \"" : "PKA_DEVICE=\"", abbreviate(text), '"');
  std::vector<Term> terms;
  for (const auto part : std::views::split(text, ',')) {
    terms.push_back(parseTerm(trim(std::string(part.begin(), part.end())), context));
  }
  // A list may name a third-party backend that this machine lacks. Only a list with no known name is taken for a typo.
  const auto known = [](const Term& term) { return term.backend != nullptr || isClass(term); };
  if (std::ranges::none_of(terms, known)) {
    fail(PKA_ERROR_INVALID_VALUE, context, " names no backend or class; the names are ", knownNames());
  }
  std::string reasons;
  for (const Term& term : terms) {
    std::string why = "there is no such backend";
    if (known(term)) {
      if (Device* device = isClass(term) ? matchClass(term, why) : matchBackend(term, why)) {
        log(PKA_LOG_DEBUG, context, " selects ", device->selector());
        return *device;
      }
    }
    if (reasons.size() < 4096) reasons += concat("\n  ", abbreviate(term.name), ": ", why);
  }
  fail(PKA_ERROR_NO_DEVICE, "no device matches ", context, "; `pka info` lists the devices:", reasons);
}

}  // namespace pka

// Every exported function with arguments that suit it, so that a test can spoil one of them, or the circumstances.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "reliability/world.h"

namespace pka::test {

// A world, and the memory and native handles that calls on it point to.
struct CallWorld : World {
  explicit CallWorld(pkaDevice_t on);

  std::string path, image, backend;
  std::array<uint64_t, 2> rawBlock{};
  void *nativeDevice = nullptr, *nativeQueue = nullptr, *nativeEvent = nullptr;
  std::array<uint64_t, 8> hostMemory{};
  pkaFillDesc_t fill{};
  pkaModuleOptions_t options{sizeof options};
  pkaPluginInfo_t pluginInfo{sizeof pluginInfo};
  pkaParamInfo_t paramInfo{sizeof paramInfo};
  pkaLaunchConfig_t config = kOneThread;
  uint64_t output = 0, outputHandle = 0;
};

struct Parameter {
  enum class Role {
    kFree,          // no value is wrong
    kPointer,       // must not be null
    kOutputHandle,  // likewise, and is null after a failure
    kSized,         // likewise, and starts with structSize
    kNumber,        // the largest values give `refusal`
    kHandle,
    kLocalHandle,  // must be of the same device as the other handles
  };

  Role role;
  uint64_t value;
  Kind kind = Kind::kDevice;
  pkaResult_t refusal = PKA_SUCCESS;
};

struct Call {
  [[nodiscard]] std::vector<uint64_t> values() const;
  pkaResult_t operator()() const { return invoke(values()); }

  std::string name;
  std::function<pkaResult_t(const std::vector<uint64_t>&)> invoke;
  std::vector<Parameter> parameters;
  pkaResult_t expected = PKA_SUCCESS;
  std::function<void()> prepare = [] {};
};

// All of the functions that return a result. The calls point into the world.
std::vector<Call> callsOn(CallWorld& world);
// Calls `body` for each function, with a world of its own on the device under test.
void forEachCall(const std::function<void(CallWorld&, const Call&)>& body);

}  // namespace pka::test

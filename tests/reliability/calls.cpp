#include "reliability/calls.h"

#include <type_traits>
#include <utility>

#include "support/files.h"

namespace pka::test {
namespace {

using Role = Parameter::Role;

template <typename T>
uint64_t bitsOf(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uintptr_t>(value);
  } else {
    return value;
  }
}

template <typename T>
T fromBits(uint64_t bits) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <typename... Types, size_t... kIndices>
pkaResult_t apply(pkaResult_t (*function)(Types...), [[maybe_unused]] const uint64_t* values,
                  std::index_sequence<kIndices...>) {
  return function(fromBits<Types>(values[kIndices])...);
}

template <typename... Types>
Call describe(const char* name, pkaResult_t (*function)(Types...), std::initializer_list<Parameter> parameters) {
  if (parameters.size() != sizeof...(Types)) FAIL(name, " has another number of parameters");
  return {name,
          [function](const std::vector<uint64_t>& values) {
            return apply(function, values.data(), std::index_sequence_for<Types...>());
          },
          parameters};
}
#define CALL(function, ...) describe(#function, function, {__VA_ARGS__})

Call giving(pkaResult_t expected, Call call) {
  call.expected = expected;
  return call;
}

Call unless(bool unsupported, Call call) {
  return giving(unsupported ? PKA_ERROR_NOT_SUPPORTED : PKA_SUCCESS, std::move(call));
}

Call after(std::function<void()> prepare, Call call) {
  call.prepare = std::move(prepare);
  return call;
}

template <typename T>
Parameter any(T value) {
  return {Role::kFree, bitsOf(value)};
}
Parameter pointer(const void* address) { return {Role::kPointer, bitsOf(address)}; }
Parameter sized(const void* address) { return {Role::kSized, bitsOf(address)}; }
Parameter number(uint64_t value, pkaResult_t refusal) { return {Role::kNumber, value, {}, refusal}; }
Parameter key(uint64_t value) { return number(value, PKA_ERROR_INVALID_VALUE); }
Parameter extent(uint64_t value) { return number(value, PKA_ERROR_OUT_OF_RANGE); }
Parameter local(Parameter handle) { return {Role::kLocalHandle, handle.value, handle.kind}; }

}  // namespace

CallWorld::CallWorld(pkaDevice_t on)
    : World(on),
      path(besideExecutable("kernels/tiny.pka")),
      image(readFile(path)),
      backend(text(PKA_DEVICE_BACKEND, on)),
      rawBlock{bitsOf(pointerOf(buffer)), 1},
      fill{sizeof fill, 0, {buffer}, {4, 2, 2}, hostMemory.data(), 4} {
  if (attribute(PKA_DEVICE_SUPPORT_INTEROP, on) == PKA_SUPPORT_NONE) return;
  REQUIRE_OK(pkaDeviceGetNative(&nativeDevice, nullptr, on));
  REQUIRE_OK(pkaQueueGetNative(&nativeQueue, queue));
  REQUIRE_OK(pkaEventGetNative(&nativeEvent, event));
}

std::vector<uint64_t> Call::values() const {
  std::vector<uint64_t> all;
  all.reserve(parameters.size());
  for (const Parameter& parameter : parameters) all.push_back(parameter.value);
  return all;
}

std::vector<Call> callsOn(CallWorld& world) {
  const auto handle = [&](Kind kind) { return Parameter{Role::kHandle, world.handle(kind), kind}; };
  const Parameter device = handle(Kind::kDevice), queue = handle(Kind::kQueue), event = handle(Kind::kEvent),
                  buffer = handle(Kind::kBuffer), module = handle(Kind::kModule), kernel = handle(Kind::kKernel),
                  prepared = handle(Kind::kLaunch), graph = handle(Kind::kGraph);
  const Parameter pinned{Role::kHandle, bitsOf(pkaBuffer_t{world.pinned}), Kind::kBuffer};
  const Parameter out = pointer(&world.output), made{Role::kOutputHandle, bitsOf(&world.outputHandle)};
  const Parameter host = pointer(world.hostMemory.data()), address = pointer(pointerOf(world.buffer));
  const Parameter flags = key(0), index = extent(0), offset = extent(4), bytes = extent(8), patternBytes = key(4);
  const Parameter allocation = number(64, PKA_ERROR_OUT_OF_MEMORY), config = sized(&world.config);
  const Parameter args = pointer(world.args.data()), argCount = number(2, PKA_ERROR_ARGUMENT_MISMATCH);
  const Parameter path = pointer(world.path.c_str()), image = pointer(world.image.data()),
                  imageBytes = extent(world.image.size());
  const Parameter sharedBytes = number(0, PKA_ERROR_INVALID_LAUNCH_CONFIG), options = any(&world.options);
  const pkaHostFunction_t doNothing = [](void*, pkaResult_t) {};
  const bool noInterop = attribute(PKA_DEVICE_SUPPORT_INTEROP, world.owner) == PKA_SUPPORT_NONE;
  size_t stackBytes = 0;
  const bool noLimits = pkaDeviceGetLimit(&stackBytes, world.owner, PKA_LIMIT_STACK_BYTES) == PKA_ERROR_NOT_SUPPORTED;
  const bool noVariables = attribute(PKA_DEVICE_SUPPORT_VARIABLES, world.owner) == PKA_SUPPORT_NONE;

  return {
      CALL(pkaGetVersion, out),
      CALL(pkaPluginGetCount, out),
      CALL(pkaPluginGetInfo, sized(&world.pluginInfo), index),

      CALL(pkaDeviceSelect, made, any(0)),
      CALL(pkaDeviceGetCount, out),
      CALL(pkaDeviceGet, made, index),
      CALL(pkaDeviceGetAttribute, out, device, key(PKA_DEVICE_TYPE)),
      CALL(pkaDeviceGetString, out, device, key(PKA_DEVICE_NAME)),
      unless(noLimits, CALL(pkaDeviceGetLimit, out, device, key(PKA_LIMIT_STACK_BYTES))),
      unless(noLimits, CALL(pkaDeviceSetLimit, device, key(PKA_LIMIT_STACK_BYTES), any(1024))),
      CALL(pkaDeviceGetMemoryInfo, out, out, device),
      CALL(pkaDeviceSynchronize, device),
      CALL(pkaDeviceTrimMemory, device),
      CALL(pkaDeviceReset, device),
      CALL(pkaDeviceCanAccessPeer, out, device, device),
      giving(PKA_ERROR_INVALID_VALUE, CALL(pkaDeviceEnablePeerAccess, device, device)),  // not its own peer

      CALL(pkaQueueCreate, made, device, flags),
      CALL(pkaQueueGetDevice, made, queue),
      CALL(pkaQueueWaitEvent, queue, event),
      CALL(pkaLaunchHostFunction, {Role::kPointer, bitsOf(doNothing)}, any(0), queue),
      CALL(pkaQueueQuery, queue),
      CALL(pkaQueueSynchronize, queue),
      CALL(pkaQueueDestroy, queue),

      CALL(pkaEventCreate, made, device, flags),
      CALL(pkaEventRecord, event, local(queue)),
      CALL(pkaEventQuery, event),
      CALL(pkaEventSynchronize, event),
      CALL(pkaEventGetElapsedTime, out, event, local(event)),
      CALL(pkaEventDestroy, event),

      CALL(pkaBufferCreate, made, device, allocation, flags),
      CALL(pkaBufferCreateOnQueue, made, allocation, flags, queue),
      CALL(pkaBufferCreatePitched, made, out, device, bytes, extent(2), extent(2), flags),
      CALL(pkaBufferCreateView, made, buffer, offset, bytes),
      CALL(pkaBufferRegister, made, device, host, bytes),
      CALL(pkaBufferGetPointer, out, buffer),
      CALL(pkaBufferGetHostPointer, out, pinned),
      CALL(pkaBufferGetDevice, made, buffer),
      CALL(pkaBufferGetAttribute, out, buffer, key(PKA_BUFFER_BYTES)),
      CALL(pkaBufferFromPointer, made, out, device, number(address.value, PKA_ERROR_NOT_FOUND)),
      CALL(pkaBufferDestroy, buffer),

      CALL(pkaBufferWrite, buffer, offset, host, bytes, local(queue)),
      CALL(pkaBufferRead, host, buffer, offset, bytes, local(queue)),
      CALL(pkaBufferCopy, buffer, offset, pinned, offset, bytes, queue),
      CALL(pkaBufferFill, buffer, offset, bytes, host, patternBytes, local(queue)),
      CALL(pkaMemoryCopyBox, sized(&world.copy), queue),
      CALL(pkaMemoryFillBox, sized(&world.fill), local(queue)),
      CALL(pkaMemoryCopy, address, host, bytes, queue),
      CALL(pkaMemoryAdvise, address, bytes, key(PKA_ADVICE_MOVE_TO_DEVICE), queue),
      CALL(pkaMemoryFill, address, bytes, host, patternBytes, queue),

      CALL(pkaModuleLoad, made, device, path),
      CALL(pkaModuleLoadData, made, device, image, imageBytes),
      CALL(pkaModuleLoadWithOptions, made, device, path, options),
      CALL(pkaModuleLoadDataWithOptions, made, device, image, imageBytes, options),
      CALL(pkaModuleGetKernel, made, module, pointer("addOnce")),
      CALL(pkaModuleGetKernelCount, out, module),
      CALL(pkaModuleGetKernelByIndex, made, module, index),
      unless(noVariables, CALL(pkaModuleGetVariable, made, module, pointer("total"))),
      CALL(pkaModuleGetString, out, module, key(PKA_MODULE_FORMAT)),
      CALL(pkaModuleDestroy, module),

      CALL(pkaLaunchKernel, kernel, config, args, argCount, local(queue)),
      CALL(pkaLaunchKernelRaw, kernel, config, pointer(world.rawBlock.data()), extent(12), local(queue)),
      CALL(pkaLaunchCreate, made, local(kernel), config, args, argCount),
      CALL(pkaLaunchSetArg, local(prepared), index, args),
      CALL(pkaLaunchSetConfig, prepared, config),
      CALL(pkaLaunchSubmit, prepared, local(queue)),
      CALL(pkaLaunchDestroy, prepared),

      CALL(pkaKernelGetDevice, made, kernel),
      CALL(pkaKernelGetAttribute, out, kernel, key(PKA_KERNEL_PARAM_COUNT)),
      CALL(pkaKernelGetString, out, kernel, key(PKA_KERNEL_NAME)),
      CALL(pkaKernelGetParam, sized(&world.paramInfo), kernel, index),
      CALL(pkaKernelGetOccupancy, out, kernel, number(64, PKA_ERROR_INVALID_LAUNCH_CONFIG), sharedBytes),
      CALL(pkaKernelGetVectorWidth, out, kernel, any(4)),
      CALL(pkaKernelSuggestLaunch, config, kernel, extent(1), sharedBytes),

      CALL(pkaQueueBeginCapture, queue),
      CALL(pkaQueueBeginCaptureWithFlags, queue, flags),
      CALL(pkaQueueGetCapture, made, queue),
      after([&world] { pkaQueueBeginCapture(world.queue); }, CALL(pkaQueueEndCapture, made, queue)),
      CALL(pkaGraphGetLaunchCount, out, graph),
      CALL(pkaGraphSetArg, local(graph), index, index, args),
      CALL(pkaGraphSetConfig, graph, index, config),
      CALL(pkaGraphUpdate, graph, local(graph), flags),
      CALL(pkaGraphGetString, out, graph, key(PKA_GRAPH_DOT)),
      CALL(pkaGraphSubmit, graph, local(queue)),
      CALL(pkaGraphDestroy, graph),

      CALL(pkaDeviceImport, made, pointer(world.backend.c_str()), any(world.nativeDevice), any(0)),
      CALL(pkaDeviceGetNative, any(&world.output), any(&world.output), device),
      CALL(pkaDeviceDestroy, device),
      unless(noInterop, CALL(pkaQueueImport, made, device, any(world.nativeQueue), flags)),
      unless(noInterop, CALL(pkaQueueGetNative, out, queue)),
      unless(noInterop, CALL(pkaEventImport, made, device, pointer(world.nativeEvent))),
      unless(noInterop, CALL(pkaEventGetNative, out, event)),
      CALL(pkaBufferImport, made, device, address, bytes, flags, any(0), any(0)),

      CALL(pkaRangePush, pointer("a range")),
      after([] { pkaRangePush("a range"); }, CALL(pkaRangePop)),
  };
}

void forEachCall(const std::function<void(CallWorld&, const Call&)>& body) {
  for (size_t index = 0, count = 1; index < count; ++index) {
    CallWorld world(device());
    const std::vector<Call> calls = callsOn(world);
    count = calls.size();
    INFO(calls[index].name);
    body(world, calls[index]);
    while (pkaRangePop() == PKA_SUCCESS) continue;
    REQUIRE_OK(pkaDeviceReset(device()));  // for whatever the call made
  }
}

}  // namespace pka::test

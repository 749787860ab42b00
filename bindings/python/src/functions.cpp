// The C API under its own names. Outputs become results, failures become exceptions, and every call drops the GIL.
#include <tuple>

#include "objects.h"

namespace pka::python {
namespace {

// The class that a user passes for a handle.
template <typename T>
constexpr const char* kClassOf = std::is_same_v<T, pkaDevice_t>  ? "Device"
                                 : std::is_same_v<T, pkaQueue_t> ? "Queue"
                                 : std::is_same_v<T, pkaEvent_t> ? "Event"
                                                                 : "";

// One input of a C function, and whatever it points into.
template <typename T>
struct Input {
  T value;
  explicit Input(nb::handle object) {
    if constexpr (std::is_pointer_v<T>) {
      if (*kClassOf<T> && !as<Object>(object) && !PyLong_Check(object.ptr())) {
        PyErr_Format(PyExc_TypeError, "expected a pka.%s, not %s", kClassOf<T>, Py_TYPE(object.ptr())->tp_name);
        throw nb::python_error();
      }
      value = toPointer<T>(object, "an address");
    } else {
      value = static_cast<T>(toUnsigned(object, "a size, offset or index", std::numeric_limits<T>::max()));
    }
  }
};

template <>
struct Input<const char*> {
  nb::bytes text;
  const char* value;
  explicit Input(nb::handle object) : text(toCString(object)), value(text.c_str()) {}
};

// (buffer, pointer, offset, row pitch, slice pitch)
pkaRegion_t toRegion(const nb::object& fields) {
  return {toPointer<pkaBuffer_t>(fields[0], "a buffer"), toPointer<void*>(fields[1], "an address"),
          toUnsigned(fields[2], "an offset"), toUnsigned(fields[3], "a row pitch"),
          toUnsigned(fields[4], "a slice pitch")};
}

void setExtent(size_t (&extent)[3], const nb::object& sizes) {
  for (size_t axis = 0; axis < 3; ++axis) extent[axis] = toUnsigned(sizes[axis], "an extent");
}

// (flags, destination, source, extent)
template <>
struct Input<const pkaCopyDesc_t*> {
  pkaCopyDesc_t copy{sizeof copy};
  const pkaCopyDesc_t* value = &copy;
  explicit Input(nb::handle fields) {
    copy.flags = nb::cast<uint32_t>(fields[0]);
    copy.dst = toRegion(fields[1]);
    copy.src = toRegion(fields[2]);
    setExtent(copy.extent, fields[3]);
  }
};

// (flags, destination, extent, pattern)
template <>
struct Input<const pkaFillDesc_t*> {
  nb::bytes pattern;
  pkaFillDesc_t fill{sizeof fill};
  const pkaFillDesc_t* value = &fill;
  explicit Input(nb::handle fields) : pattern(nb::cast<nb::bytes>(fields[3])) {
    fill.flags = nb::cast<uint32_t>(fields[0]);
    fill.dst = toRegion(fields[1]);
    setExtent(fill.extent, fields[2]);
    fill.pattern = pattern.c_str();
    fill.patternBytes = pattern.size();
  }
};

// ([(id, size, bits)...], build options)
template <>
struct Input<const pkaModuleOptions_t*> {
  std::vector<pkaSpecConstant_t> constants;
  nb::bytes buildOptions;
  pkaModuleOptions_t options{sizeof options};
  const pkaModuleOptions_t* value = &options;
  explicit Input(nb::handle fields) : buildOptions(toCString(fields[1])) {
    for (const nb::handle constant : nb::object(fields[0])) {
      constants.push_back({static_cast<uint32_t>(toUnsigned(constant[0], "a specialization constant's id", UINT32_MAX)),
                           nb::cast<uint32_t>(constant[1]), nb::cast<uint64_t>(constant[2])});
    }
    options.specConstantCount = constants.size();
    options.specConstants = constants.data();
    options.buildOptions = buildOptions.size() > 0 ? buildOptions.c_str() : nullptr;
  }
};

template <typename T>
nb::object toPython(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return nb::int_(reinterpret_cast<uintptr_t>(value));
  } else {
    return nb::cast(value);
  }
}
nb::object toPython(const char* text) { return owned(PyUnicode_DecodeFSDefault(text)); }
nb::object toPython(pkaPluginInfo_t info) {
  return nb::make_tuple(toPython(info.backend), info.loaded != 0, toPython(info.path), toPython(info.reason));
}
nb::object toPython(pkaParamInfo_t info) {
  return nb::make_tuple(toPython(info.name), info.kind, info.size, info.flags,
                        toPython(info.typeName ? info.typeName : ""), info.elementType);
}
nb::object toPython(pkaLaunchConfig_t config) {
  return nb::make_tuple(nb::make_tuple(config.grid[0], config.grid[1], config.grid[2]),
                        nb::make_tuple(config.block[0], config.block[1], config.block[2]));
}

template <typename T>
struct Output {
  T result{};
  T* value = &result;
  explicit Output(nb::handle) {
    if constexpr (requires { result.structSize; }) result.structSize = sizeof result;
  }
};

template <typename Param, bool isOutput>
using Slot = std::conditional_t<isOutput, Output<std::remove_pointer_t<Param>>, Input<Param>>;

// A query gives whether the work has finished.
constexpr size_t kQuery = SIZE_MAX;

template <size_t outputCount, typename... Params, size_t... index>
nb::object invoke(pkaResult_t (*function)(Params...), const nb::args& args, std::index_sequence<index...>) {
  constexpr size_t outputs = outputCount == kQuery ? 0 : outputCount;
  if (args.size() != sizeof...(Params) - outputs) throw nb::type_error("wrong number of arguments");
  // Built in place, since a slot points into itself.
  std::tuple<Slot<Params, (index < outputs)>...> slots(
      nb::handle(index < outputs ? nullptr : PyTuple_GET_ITEM(args.ptr(), index - outputs))...);
  const pkaResult_t result = withoutGil([&] { return function(std::get<index>(slots).value...); });
  if constexpr (outputCount == kQuery) return nb::bool_(binding::ready(result));
  check(result);
  if constexpr (outputs == 1) return toPython(std::get<0>(slots).result);
  if constexpr (outputs == 2) {
    return nb::make_tuple(toPython(std::get<0>(slots).result), toPython(std::get<1>(slots).result));
  }
  return nb::none();
}

template <size_t outputs, typename... Params>
void define(nb::module_& module, const char* name, pkaResult_t (*function)(Params...)) {
  module.def(name, [function](const nb::args& args) {
    return invoke<outputs>(function, args, std::index_sequence_for<Params...>());
  });
}

}  // namespace

void bindFunctions(nb::module_& module) {
#define PKA_DEFINE(outputs, function) define<outputs>(module, #function, function)
  PKA_DEFINE(1, pkaGetVersion);
  PKA_DEFINE(1, pkaPluginGetCount);
  PKA_DEFINE(1, pkaPluginGetInfo);

  PKA_DEFINE(1, pkaDeviceSelect);
  PKA_DEFINE(1, pkaDeviceGetCount);
  PKA_DEFINE(1, pkaDeviceGet);
  PKA_DEFINE(1, pkaDeviceGetAttribute);
  PKA_DEFINE(1, pkaDeviceGetString);
  PKA_DEFINE(1, pkaDeviceGetLimit);
  PKA_DEFINE(0, pkaDeviceSetLimit);
  PKA_DEFINE(2, pkaDeviceGetMemoryInfo);
  PKA_DEFINE(0, pkaDeviceSynchronize);
  PKA_DEFINE(0, pkaDeviceTrimMemory);
  PKA_DEFINE(0, pkaDeviceReset);
  PKA_DEFINE(1, pkaDeviceCanAccessPeer);
  PKA_DEFINE(0, pkaDeviceEnablePeerAccess);
  PKA_DEFINE(1, pkaDeviceImport);
  PKA_DEFINE(2, pkaDeviceGetNative);

  PKA_DEFINE(1, pkaQueueCreate);
  PKA_DEFINE(1, pkaQueueGetDevice);
  PKA_DEFINE(0, pkaQueueWaitEvent);
  PKA_DEFINE(kQuery, pkaQueueQuery);
  PKA_DEFINE(0, pkaQueueSynchronize);
  PKA_DEFINE(1, pkaQueueImport);
  PKA_DEFINE(1, pkaQueueGetNative);

  PKA_DEFINE(1, pkaEventCreate);
  PKA_DEFINE(0, pkaEventRecord);
  PKA_DEFINE(kQuery, pkaEventQuery);
  PKA_DEFINE(0, pkaEventSynchronize);
  PKA_DEFINE(1, pkaEventGetElapsedTime);
  PKA_DEFINE(1, pkaEventImport);
  PKA_DEFINE(1, pkaEventGetNative);

  PKA_DEFINE(1, pkaBufferCreate);
  PKA_DEFINE(1, pkaBufferCreateOnQueue);
  PKA_DEFINE(2, pkaBufferCreatePitched);
  PKA_DEFINE(1, pkaBufferCreateView);
  PKA_DEFINE(1, pkaBufferRegister);
  PKA_DEFINE(1, pkaBufferGetPointer);
  PKA_DEFINE(1, pkaBufferGetHostPointer);
  PKA_DEFINE(1, pkaBufferGetDevice);
  PKA_DEFINE(1, pkaBufferGetAttribute);
  PKA_DEFINE(2, pkaBufferFromPointer);

  PKA_DEFINE(0, pkaBufferWrite);
  PKA_DEFINE(0, pkaBufferRead);
  PKA_DEFINE(0, pkaBufferCopy);
  PKA_DEFINE(0, pkaBufferFill);
  PKA_DEFINE(0, pkaMemoryCopyBox);
  PKA_DEFINE(0, pkaMemoryFillBox);
  PKA_DEFINE(0, pkaMemoryCopy);
  PKA_DEFINE(0, pkaMemoryFill);
  PKA_DEFINE(0, pkaMemoryAdvise);

  PKA_DEFINE(1, pkaModuleLoadWithOptions);
  PKA_DEFINE(1, pkaModuleLoadDataWithOptions);
  PKA_DEFINE(1, pkaModuleGetKernel);
  PKA_DEFINE(1, pkaModuleGetKernelCount);
  PKA_DEFINE(1, pkaModuleGetKernelByIndex);
  PKA_DEFINE(1, pkaModuleGetVariable);
  PKA_DEFINE(1, pkaModuleGetString);

  PKA_DEFINE(1, pkaKernelGetDevice);
  PKA_DEFINE(1, pkaKernelGetAttribute);
  PKA_DEFINE(1, pkaKernelGetString);
  PKA_DEFINE(1, pkaKernelGetParam);
  PKA_DEFINE(1, pkaKernelGetOccupancy);
  PKA_DEFINE(1, pkaKernelGetVectorWidth);
  PKA_DEFINE(1, pkaKernelSuggestLaunch);

  PKA_DEFINE(0, pkaQueueBeginCapture);
  PKA_DEFINE(0, pkaQueueBeginCaptureWithFlags);
  PKA_DEFINE(1, pkaQueueGetCapture);
  PKA_DEFINE(1, pkaQueueEndCapture);
  PKA_DEFINE(1, pkaGraphGetLaunchCount);
  PKA_DEFINE(0, pkaGraphUpdate);
  PKA_DEFINE(1, pkaGraphGetString);

  PKA_DEFINE(0, pkaRangePush);
  PKA_DEFINE(0, pkaRangePop);
#undef PKA_DEFINE

  module.def("pkaGetErrorName", pkaGetErrorName);

  // Unlike pkaDeviceGetNative with both outputs, it makes no context.
  module.def("native_device", [](const DeviceBase& device) {
    void* native = nullptr;
    check(
        withoutGil([&] { return pkaDeviceGetNative(&native, nullptr, reinterpret_cast<pkaDevice_t>(device.handle)); }));
    return toPython(native);
  });
  module.def("address_of", [](nb::handle memory) {
    Py_buffer view;
    if (PyObject_GetBuffer(memory.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
    const auto address = reinterpret_cast<uintptr_t>(view.buf);
    PyBuffer_Release(&view);
    return address;
  });
  module.def("same_bytes", [](uintptr_t first, uintptr_t second, size_t bytes) {
    return bytes == 0 || memcmp(reinterpret_cast<void*>(first), reinterpret_cast<void*>(second), bytes) == 0;
  });
}

}  // namespace pka::python

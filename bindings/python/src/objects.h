// The native halves of the package's classes, which hold what a launch must reach without running Python code.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <pka/cpp/base.hpp>
#include <vector>

namespace nb = nanobind;

namespace pka::python {

// A handle of any type, destroyed with its Python object.
struct Object {
  enum class Kind { Device, Queue, Event, Buffer, Module, Launch, Graph };

  Object(Kind objectKind, uintptr_t value) noexcept : kind(objectKind), handle(value) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { close(); }
  void close() noexcept;

  Kind kind;
  uintptr_t handle;  // 0 once closed
};

struct DeviceBase : Object {
  DeviceBase(uintptr_t value, int32_t type, int32_t id) : Object(Kind::Device, value), dlpackType(type), dlpackId(id) {}

  int32_t dlpackType;  // 0 where DLPack has no name for the device
  int32_t dlpackId;
  nb::object defaultQueue = nb::none();
  nb::object polling = nb::none();  // how long a wait polls; see _devices/waits.py
  nb::set openQueues;               // the handles of the package's queues
  size_t closedQueues = 0;          // since the last wait for the device; their work may still be running
  nb::list streams;                 // imports of other libraries' streams that are known to stay alive
};

struct QueueBase : Object {
  explicit QueueBase(uintptr_t value) noexcept : Object(Kind::Queue, value) {}

  std::optional<uintptr_t> stream;  // set if imported
  bool chosenByPka = false;         // the user did not name it, so the package must order its work
  bool blocking = false;            // the package, not libpka, waits after each call, so Ctrl-C works
  bool launchesWait = false;  // inside libpka, for PKA_LAUNCH_BLOCKING; the package lets another thread launch then
  bool capturing = false;
  bool touchedBuffers = false;
  nb::object tracker = nb::none();  // a WorkTracker, which buffers hold, and which outlives the queue
};

// The queue that last used some memory.
struct LastUse {
  nb::object tracker = nb::none();
  bool chosenByPka = false;
  bool allocatedOnQueue = false;  // the package must then hear of every other queue that uses the memory
};

struct BufferBase : Object {
  BufferBase(uintptr_t value, const BufferBase* parent)
      : Object(Kind::Buffer, value), lastUse(parent ? parent->lastUse : std::make_shared<LastUse>()) {}

  std::shared_ptr<LastUse> lastUse;  // shared with its views
  uint8_t elementType = 0;           // a PKA_ARG_*, or 0 for plain bytes
  bool readOnly = false;
};

struct LaunchBase : Object {
  explicit LaunchBase(uintptr_t value) : Object(Kind::Launch, value) {}

  nb::dict buffers;        // by argument index
  bool hasChecks = false;  // of read-only buffers, which the package makes around each submit
};

template <typename T>
inline PyTypeObject* pythonType = nullptr;

// The native half of `object`, or null if it is not an initialised T.
template <typename T>
T* as(nb::handle object) noexcept {
  PyTypeObject* type = Py_TYPE(object.ptr());
  while (type && type != pythonType<T>) type = type->tp_base;
  return type && nb::inst_ready(object) ? nb::inst_ptr<T>(object) : nullptr;
}

void changeUser(nb::handle queue, QueueBase& user, nb::handle buffer);

// Notes that work on `queue`, whose native half is `user`, is about to use a buffer, and orders it after the buffer's
// last queue, unless the user chose both queues.
inline void useBuffer(nb::handle queue, QueueBase& user, nb::handle buffer) {
  if (user.capturing || !nb::inst_ptr<BufferBase>(buffer)->lastUse->tracker.is(user.tracker))
    changeUser(queue, user, buffer);
}

// Blocks for ever; call it from a catch block. Before 3.14, Python ends a thread that wants the GIL during shutdown by
// unwinding its stack, which would abort the process at the next noexcept function.
[[noreturn]] void parkThread() noexcept;

// Takes the GIL back, or parks a daemon thread that the interpreter has left behind.
void resumeThread(PyThreadState* thread) noexcept;

// Runs a C call without the GIL, so that it can wait for a host function that needs it.
template <typename Call>
pkaResult_t withoutGil(const Call& call) {
  PyThreadState* thread = PyEval_SaveThread();
  const pkaResult_t result = call();
  resumeThread(thread);
  return result;
}

// Takes ownership of the result of a CPython call, and throws if that failed.
inline nb::object owned(PyObject* result) {
  if (!result) throw nb::python_error();
  return nb::steal(result);
}

// An int, or anything else with __index__, that lies between 0 and `maximum`. `what` names it in the error.
uint64_t toUnsigned(nb::handle value, const char* what, uint64_t maximum = UINT64_MAX,
                    pkaResult_t error = PKA_ERROR_OUT_OF_RANGE);

// An int, or None for null. An Object gives its handle, but never for a void*, which would take that for an address.
template <typename Pointer>
Pointer toPointer(nb::handle value, const char* what) {
  if constexpr (!std::is_void_v<std::remove_pointer_t<Pointer>>) {
    if (const Object* object = as<Object>(value)) return reinterpret_cast<Pointer>(object->handle);
  }
  return value.is_none() ? nullptr : reinterpret_cast<Pointer>(toUnsigned(value, what));
}

// A str, bytes or path, as bytes with no NUL inside.
nb::bytes toCString(nb::handle value);

// Inside a catch block: makes the exception Python's current one.
void raiseCurrentException() noexcept;

void bindObjects(nb::module_& module);
void bindFunctions(nb::module_& module);
void bindCallbacks(nb::module_& module);
void bindWaits(nb::module_& module);
void bindDlpack(nb::module_& module);
void bindArguments(nb::module_& module);
void bindLaunches(nb::module_& module);

}  // namespace pka::python

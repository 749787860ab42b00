// What pka calls back: host functions, and the release of imported memory.
#include "callbacks.h"

#include <pthread.h>

#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "objects.h"

namespace pka::python {
namespace {

// How often each host function has yet to run to its end.
using RunCounts = std::unordered_map<PyObject*, size_t>;

// What libpka's threads share with the interpreter. Its mutex is never held while waiting for the GIL.
struct CallbackState {
  std::mutex mutex;
  std::condition_variable runEnded;
  bool allowed = true;  // false once the interpreter is shutting down
  RunCounts expected;   // each of these runs holds a reference to its function
  RunCounts awaited;    // those of them that the exit is waiting for
  bool collectionScheduled = false;
  std::vector<PyObject*> released;
};

// Never destroyed, since libpka may call back during exit. A forked child, which has none of the threads, gets a new
// one.
CallbackState* callbacks = new CallbackState;

int collectReleased(void*) {
  std::vector<PyObject*> released;
  {
    const std::lock_guard lock(callbacks->mutex);
    released.swap(callbacks->released);
    callbacks->collectionScheduled = false;
  }
  for (PyObject* object : released) Py_DECREF(object);
  return 0;
}

bool removeRun(RunCounts& counts, PyObject* function) {
  const auto found = counts.find(function);
  if (found == counts.end()) return false;
  if (--found->second == 0) counts.erase(found);
  return true;
}

void expectRun(nb::handle function) {
  const std::lock_guard lock(callbacks->mutex);
  ++callbacks->expected[function.inc_ref().ptr()];
}

// For a run that has ended or will not take place. False if nothing announced it, as when a graph was submitted
// through the C API.
bool forgetRun(nb::handle function) {
  const std::lock_guard lock(callbacks->mutex);
  if (removeRun(callbacks->awaited, function.ptr())) callbacks->runEnded.notify_all();
  return removeRun(callbacks->expected, function.ptr());
}

bool areCallbacksAllowed() {
  const std::lock_guard lock(callbacks->mutex);
  return callbacks->allowed;
}

void runHostFunction(void* userData, pkaResult_t status) noexcept {
  auto* function = static_cast<PyObject*>(userData);
  if (!areCallbacksAllowed()) return;
  try {
    const PyGILState_STATE state = PyGILState_Ensure();
    if (PyObject* result = PyObject_CallFunction(function, "i", status)) {
      Py_DECREF(result);
    } else {
      PyErr_WriteUnraisable(function);
    }
    if (forgetRun(function)) Py_DECREF(function);
    PyGILState_Release(state);
  } catch (...) {
    parkThread();
  }
}

// A captured function runs once for each submit, and its graph keeps it alive until then.
void launchHostFunction(nb::handle function, const QueueBase& queue) {
  const auto handle = reinterpret_cast<pkaQueue_t>(queue.handle);
  const bool captured = queue.capturing;
  if (!captured) expectRun(function);
  const pkaResult_t result = withoutGil([&] { return pkaLaunchHostFunction(runHostFunction, function.ptr(), handle); });
  if (result != PKA_SUCCESS && !captured && forgetRun(function)) function.dec_ref();
  check(result);
}

// `functions` are the host functions that the submit will run.
void submitGraph(const Object& graph, const QueueBase& queue, const nb::tuple& functions) {
  const auto handle = reinterpret_cast<pkaQueue_t>(queue.handle);
  for (const nb::handle function : functions) expectRun(function);
  const pkaResult_t result =
      withoutGil([&] { return pkaGraphSubmit(reinterpret_cast<pkaGraph_t>(graph.handle), handle); });
  if (result != PKA_SUCCESS) {
    // A part of the graph may still run, so the references stay.
    for (const nb::handle function : functions) forgetRun(function);
  }
  check(result);
}

uintptr_t importBuffer(const DeviceBase& device, nb::handle address, nb::handle bytes, uint32_t flags,
                       nb::object owner) {
  void* pointer = toPointer<void*>(address, "an address");
  const size_t size = toUnsigned(bytes, "a size");
  pkaBuffer_t buffer = nullptr;
  check(withoutGil([&] {
    return pkaBufferImport(&buffer, reinterpret_cast<pkaDevice_t>(device.handle), pointer, size, flags, releaseObject,
                           owner.ptr());
  }));
  owner.release();
  return reinterpret_cast<uintptr_t>(buffer);
}

// Returns a new, empty buffer. The memory of `buffer` is not reused until the new one has been destroyed and the
// device's work before that has finished.
uintptr_t retainMemory(const BufferBase& buffer) {
  const auto handle = reinterpret_cast<pkaBuffer_t>(buffer.handle);
  const auto release = [](void* view) { pkaBufferDestroy(static_cast<pkaBuffer_t>(view)); };
  pkaBuffer_t retainer = nullptr;
  check(withoutGil([&] {
    pkaDevice_t device = nullptr;
    pkaBuffer_t view = nullptr;
    pkaResult_t result = pkaBufferGetDevice(&device, handle);
    if (result == PKA_SUCCESS) result = pkaBufferCreateView(&view, handle, 0, 0);
    if (result == PKA_SUCCESS) result = pkaBufferImport(&retainer, device, nullptr, 0, 0, release, view);
    if (result != PKA_SUCCESS && view) release(view);
    return result;
  }));
  return reinterpret_cast<uintptr_t>(retainer);
}

// Only for those submitted so far, since a daemon thread may go on submitting for ever.
void waitForHostFunctions() {
  {
    const std::lock_guard lock(callbacks->mutex);
    callbacks->awaited = callbacks->expected;
  }
  const auto finishSoon = [] {
    const nb::gil_scoped_release released;
    std::unique_lock lock(callbacks->mutex);
    return callbacks->runEnded.wait_for(lock, std::chrono::milliseconds(20), [] { return callbacks->awaited.empty(); });
  };
  while (!finishSoon()) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

void endCallbacks() {
  const std::lock_guard lock(callbacks->mutex);
  callbacks->allowed = false;
}

int raisePending(void* exception) {
  const nb::object error = nb::steal(static_cast<PyObject*>(exception));
  PyErr_SetObject(error.type().ptr(), error.ptr());
  return -1;
}

// Calls a function when its own last reference ends, unless the interpreter is exiting. Python would ignore a
// KeyboardInterrupt in __del__; this raises it in the main thread instead.
class Finalizer {
 public:
  explicit Finalizer(nb::object function) : function_(std::move(function)) {}
  Finalizer(const Finalizer&) = delete;
  Finalizer& operator=(const Finalizer&) = delete;
  ~Finalizer() {
    if (!areCallbacksAllowed()) return;
    const nb::error_scope earlierError;
    if (nb::steal(PyObject_CallNoArgs(function_.ptr())).is_valid()) return;
    const nb::python_error error;
    if (Py_AddPendingCall(raisePending, error.value().ptr()) == 0) error.value().inc_ref();
  }

 private:
  nb::object function_;
};

}  // namespace

void releaseObject(void* object) noexcept {
  std::unique_lock lock(callbacks->mutex);
  if (!callbacks->allowed) return;  // the process is ending
  if (PyGILState_Check()) {
    lock.unlock();
    Py_DECREF(static_cast<PyObject*>(object));
    return;
  }
  callbacks->released.push_back(static_cast<PyObject*>(object));
  if (!callbacks->collectionScheduled)
    callbacks->collectionScheduled = Py_AddPendingCall(collectReleased, nullptr) == 0;
}

void bindCallbacks(nb::module_& module) {
  pthread_atfork(nullptr, nullptr, [] { callbacks = new CallbackState; });
  module.def("pkaLaunchHostFunction", launchHostFunction);
  module.def("pkaBufferImport", importBuffer, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("collect_released", [] { collectReleased(nullptr); });
  module.def("pkaGraphSubmit", submitGraph);
  module.def("retain_memory", retainMemory);
  module.def("wait_for_host_functions", waitForHostFunctions);
  module.def("end_callbacks", endCallbacks);
  module.def("raise_from_finalizers", [] {
    if (Py_MakePendingCalls() != 0) throw nb::python_error();
  });
  nb::class_<Finalizer>(module, "Finalizer").def(nb::init<nb::object>());
}

}  // namespace pka::python

#include "objects.h"

#include <nanobind/stl/optional.h>
#include <unistd.h>

namespace pka::python {
namespace {

pkaResult_t destroy(Object::Kind kind, uintptr_t handle) noexcept {
  switch (kind) {
    case Object::Kind::Device:
      return pkaDeviceDestroy(reinterpret_cast<pkaDevice_t>(handle));
    case Object::Kind::Queue:
      return pkaQueueDestroy(reinterpret_cast<pkaQueue_t>(handle));
    case Object::Kind::Event:
      return pkaEventDestroy(reinterpret_cast<pkaEvent_t>(handle));
    case Object::Kind::Buffer:
      return pkaBufferDestroy(reinterpret_cast<pkaBuffer_t>(handle));
    case Object::Kind::Module:
      return pkaModuleDestroy(reinterpret_cast<pkaModule_t>(handle));
    case Object::Kind::Launch:
      return pkaLaunchDestroy(reinterpret_cast<pkaLaunch_t>(handle));
    case Object::Kind::Graph:
      return pkaGraphDestroy(reinterpret_cast<pkaGraph_t>(handle));
  }
  return PKA_ERROR_INTERNAL;
}

// Makes the exception for a code and a message. It is never released, so that it works during shutdown too.
nb::handle errorFor;

void raise(const Exception& failure) {
  const nb::object message = nb::bytes(failure.what()).attr("decode")("utf-8", "backslashreplace");
  const nb::object error = errorFor(failure.code(), message);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

template <typename T, typename... Bases>
nb::class_<T, Bases...> defineClass(nb::module_& module, const char* name) {
  nb::class_<T, Bases...> type(module, name);
  pythonType<T> = reinterpret_cast<PyTypeObject*>(type.ptr());
  return type;
}

}  // namespace

void Object::close() noexcept {
  // Destroy fails only where the object has ended already, as after a reset of its device.
  if (const uintptr_t ending = std::exchange(handle, 0)) withoutGil([&] { return destroy(kind, ending); });
}

void parkThread() noexcept {
  for (;;) pause();
}

void resumeThread(PyThreadState* thread) noexcept {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    parkThread();
  }
}

void changeUser(nb::handle queue, QueueBase& user, nb::handle buffer) {
  LastUse& last = *nb::inst_ptr<BufferBase>(buffer)->lastUse;
  if (user.capturing) {
    queue.attr("_keep_for_graph")(buffer);
  } else {
    if (last.allocatedOnQueue) buffer.attr("_share_with")(queue);
    if (!last.tracker.is_none() && (user.chosenByPka || last.chosenByPka)) last.tracker.attr("make_wait")(queue);
    user.touchedBuffers = true;
    last.chosenByPka = user.chosenByPka;
    // Dropping the old tracker may release the GIL, so that comes last.
    const nb::object previous = std::exchange(last.tracker, user.tracker);
  }
}

uint64_t toUnsigned(nb::handle value, const char* what, uint64_t maximum, pkaResult_t error) {
  if (!PyIndex_Check(value.ptr())) {
    PyErr_Format(PyExc_TypeError, "%s must be an int, not %s", what, Py_TYPE(value.ptr())->tp_name);
    throw nb::python_error();
  }
  const nb::object integer = PyLong_CheckExact(value.ptr()) ? nb::borrow(value) : owned(PyNumber_Index(value.ptr()));
  const uint64_t result = PyLong_AsUnsignedLong(integer.ptr());
  if (result <= maximum && (result != UINT64_MAX || !PyErr_Occurred())) return result;
  PyErr_Clear();
  throw Exception(error, std::string(what) + " is " + nb::str(integer).c_str() + ", but must lie between 0 and " +
                             std::to_string(maximum));
}

nb::bytes toCString(nb::handle value) {
  PyObject* bytes = nullptr;
  if (!PyUnicode_FSConverter(value.ptr(), &bytes)) throw nb::python_error();
  return nb::steal<nb::bytes>(bytes);
}

void raiseCurrentException() noexcept {
  try {
    try {
      throw;
    } catch (const Exception& failure) {
      raise(failure);
    }
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  }
}

void bindObjects(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception&) {
      raiseCurrentException();
    }
  });

  module.def("register_errors", [](nb::object factory) { errorFor = factory.release(); });

  nb::enum_<Object::Kind>(module, "Kind")
      .value("EVENT", Object::Kind::Event)
      .value("MODULE", Object::Kind::Module)
      .value("GRAPH", Object::Kind::Graph);

  defineClass<Object>(module, "Object")
      .def(nb::init<Object::Kind, uintptr_t>())
      .def_ro("handle", &Object::handle, "The handle of the C API, or 0 once closed.")
      .def("_adopt", [](Object& self, uintptr_t handle) { self.handle = handle; })
      .def("close", &Object::close, "Destroys the object now. Work that was submitted before still runs.")
      .def("__enter__", [](nb::handle self) { return nb::borrow(self); })
      .def("__exit__", [](nb::handle self, const nb::args&) { self.attr("close")(); });

  defineClass<DeviceBase, Object>(module, "DeviceBase")
      .def(nb::init<uintptr_t, int32_t, int32_t>())
      .def_ro("_dlpack_type", &DeviceBase::dlpackType)
      .def_ro("_dlpack_id", &DeviceBase::dlpackId)
      .def_rw("_default_queue", &DeviceBase::defaultQueue, nb::for_setter(nb::arg().none()))
      .def_rw("_polling", &DeviceBase::polling)
      .def_ro("_open_queues", &DeviceBase::openQueues)
      .def_rw("_closed_queues", &DeviceBase::closedQueues)
      .def_ro("_streams", &DeviceBase::streams);

  defineClass<QueueBase, Object>(module, "QueueBase")
      .def(nb::init<uintptr_t>())
      .def_rw("_stream", &QueueBase::stream, nb::for_setter(nb::arg().none()))
      .def_rw("_chosen_by_pka", &QueueBase::chosenByPka)
      .def_rw("_blocking", &QueueBase::blocking)
      .def_rw("_launches_wait", &QueueBase::launchesWait)
      .def_rw("_capturing", &QueueBase::capturing)
      .def_rw("_tracker", &QueueBase::tracker)
      .def_ro("_touched_buffers", &QueueBase::touchedBuffers)
      .def("_use", [](nb::pointer_and_handle<QueueBase> self, nb::pointer_and_handle<BufferBase> buffer) {
        useBuffer(self.h, *self.p, buffer.h);
      });

  defineClass<LaunchBase, Object>(module, "LaunchBase")
      .def(nb::init<uintptr_t>())
      .def_rw("_buffers", &LaunchBase::buffers)
      .def_rw("_has_checks", &LaunchBase::hasChecks);

  defineClass<BufferBase, Object>(module, "BufferBase")
      .def(nb::init<uintptr_t, const BufferBase*>(), nb::arg(), nb::arg().none())
      .def_rw("_element_type", &BufferBase::elementType)
      .def_rw("_read_only", &BufferBase::readOnly)
      .def("_mark_allocated_on_queue", [](BufferBase& self) { self.lastUse->allocatedOnQueue = true; })
      .def_prop_ro("_tracker", [](const BufferBase& self) { return self.lastUse->tracker; });
}

}  // namespace pka::python

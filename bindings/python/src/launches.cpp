// Calling a kernel, and the other functions that take arguments or a launch shape.
#include <Python.h>
#include <structmember.h>

#include <array>

#include "arguments.h"
#include "array_stream.h"

namespace pka::python {
namespace {

// What a call needs to know about its kernel.
struct Signature {
  pkaKernel_t kernel;
  nb::object device;  // a DeviceBase
  std::vector<ConversionRule> rules;

  [[nodiscard]] const ConversionRule& rule(size_t index) const noexcept {
    // A surplus number is let through, so that pka reports the count.
    static constexpr ConversionRule kSurplus{PKA_ARG_I64, 8, false, true};
    return index < rules.size() ? rules[index] : kSurplus;
  }
  [[nodiscard]] bool takes(size_t count) const noexcept {
    return count == rules.size() || (count + 1 == rules.size() && rules.back().type == PKA_ARG_LOCAL);
  }
};

// The base of pka.Kernel. It is a plain CPython type, because nanobind's instances cannot be called by vectorcall.
struct KernelBase {
  PyObject header;
  vectorcallfunc call;
  Signature* signature;
};

const Signature& signatureOf(nb::handle kernel) {
  if (!PyObject_TypeCheck(kernel.ptr(), pythonType<KernelBase>)) throw nb::type_error("expected a pka.Kernel");
  const Signature* signature = reinterpret_cast<KernelBase*>(kernel.ptr())->signature;
  if (!signature) throw nb::type_error("a kernel comes from a module, as in module[name]");
  return *signature;
}

// Converts a value that the package has prepared. If that fails, raises the error that Kernel._refusal makes.
pkaArg_t requireArgument(nb::handle kernel, size_t index, nb::handle value) {
  pkaArg_t argument{};
  ConversionRule rule = signatureOf(kernel).rule(index);
  rule.checksReadOnly = false;  // the package has already added any check that is needed
  if (toArgument(value, rule, argument)) return argument;
  const nb::object error = kernel.attr("_refusal")(index, value);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

std::vector<pkaArg_t> requireArguments(nb::handle kernel, const nb::tuple& values) {
  std::vector<pkaArg_t> arguments;
  arguments.reserve(values.size());
  for (const nb::handle value : values) arguments.push_back(requireArgument(kernel, arguments.size(), value));
  return arguments;
}

// `shape` is (grid, block, options).
pkaLaunchConfig_t toConfig(const nb::tuple& shape) {
  pkaLaunchConfig_t config = python::toConfig(shape[0], shape[1]);
  for (const auto [name, value] : nb::cast<nb::dict>(shape[2])) setOption(config, name, value);
  return config;
}

// As `check`. Where a type did not fit, the message also tells how to say "these bytes" in Python.
void checkTypes(pkaResult_t result, bool countFits = true) {
  if (result == PKA_SUCCESS) [[likely]]
    return;
  if (result != PKA_ERROR_ARGUMENT_MISMATCH || !countFits) return check(result);
  throw Exception(result, std::string(pkaGetLastErrorMessage()) +
                              ". In Python, pka.Untyped(x) passes an array, a buffer or a scalar as plain bytes");
}

// Converts the buffer or array inside a pka.Untyped, and returns it. Returns null for any other value.
PyObject* convertUntyped(nb::handle value, const ConversionRule& rule, ArrayStream& arrays, pkaArg_t& argument) {
  const auto* untyped = as<Untyped>(value);
  if (!untyped || rule.type == PKA_ARG_STRUCT) return nullptr;
  const nb::handle inner = untyped->value;
  if (as<BufferBase>(inner) ? !toArgument(inner, rule, argument) : !arrays.add(inner, rule, argument)) return nullptr;
  argument = pkaArgOf(argument, 0);
  return inner.ptr();
}

PyObject* queueKeyword = nullptr;
PyObject* openCaptures = nullptr;  // the package's list

// The fast path: the usual launch, with no allocation and no Python code. For any other launch it does nothing and
// returns false.
bool tryLaunch(const Signature& signature, PyObject* const* values, size_t positional, PyObject* keywords) {
  constexpr size_t kMostArguments = 64;
  std::array<pkaArg_t, kMostArguments> arguments;
  if (positional < 2 || positional - 2 > arguments.size()) return false;
  const std::span<PyObject* const> kernelValues(values + 2, positional - 2);

  pkaLaunchConfig_t config = python::toConfig(values[0], values[1]);
  nb::handle namedQueue = Py_None;
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); ++i) {
    PyObject* name = PyTuple_GET_ITEM(keywords, i);
    if (name == queueKeyword || PyUnicode_Compare(name, queueKeyword) == 0) {
      namedQueue = values[positional + i];
    } else {
      setOption(config, name, values[positional + i]);
    }
  }

  if (namedQueue.is_none() && PyList_GET_SIZE(openCaptures) != 0) return false;

  ArrayStream arrays(*nb::inst_ptr<DeviceBase>(signature.device));
  std::array<PyObject*, kMostArguments> buffers;
  size_t bufferCount = 0;
  for (size_t i = 0; i < kernelValues.size(); ++i) {
    const ConversionRule& rule = signature.rule(i);
    PyObject* value = kernelValues[i];
    if (!toArgument(value, rule, arguments[i])) {
      if (PyObject* inner = convertUntyped(value, rule, arrays, arguments[i])) {
        value = inner;
      } else if (!arrays.add(value, rule, arguments[i])) {
        return false;
      }
    }
    if (kindOf(arguments[i]) == PKA_ARG_BUFFER) buffers[bufferCount++] = value;
  }

  const nb::object queueObject = nb::borrow(arrays.queue(namedQueue));
  QueueBase* queue = queueObject.is_valid() ? as<QueueBase>(queueObject) : nullptr;
  if (!queue || queue->capturing || queue->launchesWait || !queue->handle) return false;
  for (size_t i = 0; i < bufferCount; ++i) useBuffer(queueObject, *queue, buffers[i]);
  const auto handle = reinterpret_cast<pkaQueue_t>(queue->handle);
  checkTypes(withoutGil([&] {
               return pkaLaunchKernel(signature.kernel, &config, arguments.data(), kernelValues.size(), handle);
             }),
             signature.takes(kernelValues.size()));
  if (queue->blocking) queueObject.attr("_finish_call")();
  return true;
}

PyObject* callKernel(PyObject* self, PyObject* const* values, size_t countAndFlag, PyObject* keywords) noexcept {
  try {
    const Signature& signature = *reinterpret_cast<KernelBase*>(self)->signature;
    if (tryLaunch(signature, values, PyVectorcall_NARGS(countAndFlag), keywords)) Py_RETURN_NONE;
    return PyObject_Vectorcall(nb::getattr(self, "_launch").ptr(), values, countAndFlag, keywords);
  } catch (const std::exception&) {
    raiseCurrentException();
    return nullptr;
  }
}

// `rules` holds the fields of a ConversionRule for each parameter.
void initializeKernel(nb::handle kernel, uintptr_t handle, nb::pointer_and_handle<DeviceBase> device,
                      const nb::list& rules) {
  auto* self = reinterpret_cast<KernelBase*>(kernel.ptr());
  if (!PyObject_TypeCheck(kernel.ptr(), pythonType<KernelBase>) || self->signature) {
    throw nb::type_error("expected a new pka.Kernel");
  }
  auto signature = std::make_unique<Signature>(reinterpret_cast<pkaKernel_t>(handle), nb::borrow(device.h));
  for (const nb::handle rule : rules) {
    signature->rules.push_back({nb::cast<uint32_t>(rule[0]), nb::cast<uint32_t>(rule[1]), nb::cast<bool>(rule[2]),
                                nb::cast<bool>(rule[3]), nb::cast<bool>(rule[4]), nb::cast<bool>(rule[5])});
  }
  self->signature = signature.release();
  self->call = callKernel;
  // Before Python 3.12 a class written in Python does not inherit this flag, in case it has a __call__ of its own.
  PyTypeObject* type = Py_TYPE(kernel.ptr());
  if (type->tp_call == PyVectorcall_Call) type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
}

void deallocateKernel(PyObject* self) noexcept {
  delete reinterpret_cast<KernelBase*>(self)->signature;
  PyTypeObject* type = Py_TYPE(self);
  type->tp_free(self);
  Py_DECREF(type);
}

void defineKernelBase(nb::module_& module) {
  static PyMemberDef members[] = {{"__vectorcalloffset__", T_PYSSIZET, offsetof(KernelBase, call), READONLY}, {}};
  static PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                {Py_tp_dealloc, reinterpret_cast<void*>(deallocateKernel)},
                                {Py_tp_members, members},
                                {}};
  static PyType_Spec spec{
      "pka._core.KernelBase", sizeof(KernelBase), 0,
      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_IMMUTABLETYPE, slots};
  const nb::object type = owned(PyType_FromSpec(&spec));
  module.attr("KernelBase") = type;
  pythonType<KernelBase> = reinterpret_cast<PyTypeObject*>(type.ptr());
  queueKeyword = owned(PyUnicode_InternFromString("queue")).release().ptr();
}

template <typename Pointer>
Pointer handleOf(const Object& object) noexcept {
  return reinterpret_cast<Pointer>(object.handle);
}

void submit(const LaunchBase& launch, nb::handle queueObject, QueueBase& queue) {
  const nb::dict buffers = launch.buffers;  // useBuffer may run Python code, which may replace it
  for (const auto [index, buffer] : buffers) useBuffer(queueObject, queue, nb::borrow(buffer));
  check(withoutGil([&] { return pkaLaunchSubmit(handleOf<pkaLaunch_t>(launch), handleOf<pkaQueue_t>(queue)); }));
}

// Launch.submit. It runs no Python code if it is given a queue that needs nothing more than the submit.
PyObject* callSubmit(PyObject* self, PyObject* const* values, Py_ssize_t positional, PyObject* keywords) noexcept {
  try {
    const bool namesQueue =
        keywords ? positional == 0 && PyTuple_GET_SIZE(keywords) == 1 && PyTuple_GET_ITEM(keywords, 0) == queueKeyword
                 : positional == 1;
    const auto* launch = as<LaunchBase>(self);
    auto* queue = namesQueue ? as<QueueBase>(values[0]) : nullptr;
    if (!launch || launch->hasChecks || !queue || queue->capturing || queue->blocking || queue->launchesWait) {
      return PyObject_Vectorcall(nb::getattr(self, "_submit").ptr(), values, positional, keywords);
    }
    submit(*launch, values[0], *queue);
    Py_RETURN_NONE;
  } catch (const std::exception&) {
    raiseCurrentException();
    return nullptr;
  }
}

// A plain CPython method, which the interpreter calls more quickly than one of nanobind's.
void defineSubmit() {
  static PyMethodDef method{
      "submit", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(callSubmit)), METH_FASTCALL | METH_KEYWORDS,
      "submit($self, /, queue=None)\n--\n\nEnqueues the launch on any queue of the kernel's device."};
  nb::setattr(reinterpret_cast<PyObject*>(pythonType<LaunchBase>), method.ml_name,
              owned(PyDescr_NewMethod(pythonType<LaunchBase>, &method)));
}

}  // namespace

void bindLaunches(nb::module_& module) {
  defineKernelBase(module);
  defineSubmit();
  module.def("initialize_kernel", initializeKernel);
  module.def("register_captures", [](nb::list captures) { openCaptures = captures.release().ptr(); });

  module.def("pkaLaunchKernel",
             [](nb::handle kernel, const nb::tuple& shape, const nb::tuple& values, const Object& queue) {
               const pkaKernel_t handle = signatureOf(kernel).kernel;
               const pkaLaunchConfig_t config = toConfig(shape);
               const std::vector<pkaArg_t> arguments = requireArguments(kernel, values);
               checkTypes(withoutGil([&] {
                            return pkaLaunchKernel(handle, &config, arguments.data(), arguments.size(),
                                                   handleOf<pkaQueue_t>(queue));
                          }),
                          signatureOf(kernel).takes(arguments.size()));
             });
  module.def("pkaLaunchKernelRaw",
             [](nb::handle kernel, const nb::tuple& shape, const nb::bytes& block, const Object& queue) {
               const pkaKernel_t handle = signatureOf(kernel).kernel;
               const pkaLaunchConfig_t config = toConfig(shape);
               const std::span bytes(block.c_str(), block.size());
               check(withoutGil([&] {
                 return pkaLaunchKernelRaw(handle, &config, bytes.data(), bytes.size(), handleOf<pkaQueue_t>(queue));
               }));
             });
  module.def("pkaLaunchCreate", [](nb::handle kernel, const nb::tuple& shape, const nb::tuple& values) {
    const pkaKernel_t handle = signatureOf(kernel).kernel;
    const pkaLaunchConfig_t config = toConfig(shape);
    const std::vector<pkaArg_t> arguments = requireArguments(kernel, values);
    pkaLaunch_t launch = nullptr;
    checkTypes(
        withoutGil([&] { return pkaLaunchCreate(&launch, handle, &config, arguments.data(), arguments.size()); }),
        signatureOf(kernel).takes(arguments.size()));
    return reinterpret_cast<uintptr_t>(launch);
  });
  module.def("pkaLaunchSubmit", [](const LaunchBase& launch, nb::pointer_and_handle<QueueBase> queue) {
    submit(launch, queue.h, *queue.p);
  });
  module.def("pkaLaunchSetConfig", [](const Object& launch, const nb::tuple& shape) {
    const pkaLaunchConfig_t config = toConfig(shape);
    check(withoutGil([&] { return pkaLaunchSetConfig(handleOf<pkaLaunch_t>(launch), &config); }));
  });
  module.def("pkaGraphSetConfig", [](const Object& graph, uint32_t launchIndex, const nb::tuple& shape) {
    const pkaLaunchConfig_t config = toConfig(shape);
    check(withoutGil([&] { return pkaGraphSetConfig(handleOf<pkaGraph_t>(graph), launchIndex, &config); }));
  });
  module.def(
      "pkaLaunchSetArg",
      [](const Object& launch, nb::handle kernel, uint32_t index, nb::handle value) {
        const pkaArg_t argument = requireArgument(kernel, index, value);
        checkTypes(withoutGil([&] { return pkaLaunchSetArg(handleOf<pkaLaunch_t>(launch), index, &argument); }));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "pkaGraphSetArg",
      [](const Object& graph, uint32_t launchIndex, nb::handle kernel, uint32_t index, nb::handle value) {
        const pkaArg_t argument = requireArgument(kernel, index, value);
        checkTypes(
            withoutGil([&] { return pkaGraphSetArg(handleOf<pkaGraph_t>(graph), launchIndex, index, &argument); }));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace pka::python

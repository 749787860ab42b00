#include "arguments.h"

#include <bit>
#include <cmath>

namespace pka::python {
namespace {

// The base of the package's Pointer, Local, BFloat16 and Struct.
struct Argument {
  pkaArg_t value;
};

// NumPy's scalar types, registered at import.
struct ScalarType {
  PyTypeObject* type;
  uint32_t argumentType;
};
std::vector<ScalarType> scalarTypes;

bool isInteger(uint32_t type) noexcept { return type >= PKA_ARG_I8 && type <= PKA_ARG_U64; }
bool isSigned(uint32_t type) noexcept {
  return type == PKA_ARG_I8 || type == PKA_ARG_I16 || type == PKA_ARG_I32 || type == PKA_ARG_I64;
}

// Rounds to the nearest, and to even in a tie.
uint16_t toBFloat16(float value) noexcept {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? 0x7fc0 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}

// Rounds in the same way.
uint16_t toFloat16(double value) noexcept {
  constexpr double kOverflow = 65520;
  constexpr int kLowestExponent = -14;
  if (std::isnan(value)) return 0x7e00;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (magnitude >= kOverflow) return sign | 0x7c00;
  const int exponent = std::max(std::ilogb(magnitude), kLowestExponent);
  // The significand's leading bit, and a carry out of it, add to the exponent's field.
  const auto significand = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent - kLowestExponent) << 10) + significand);
}

bool fromReal(double value, const ConversionRule& rule, pkaArg_t& argument) {
  switch (rule.type) {
    case PKA_ARG_F64:
      argument = pkaArgF64(value);
      return true;
    case PKA_ARG_F32:
      argument = pkaArgF32(static_cast<float>(value));
      return std::isinf(static_cast<float>(value)) == std::isinf(value);
    case PKA_ARG_F16:
      argument = pkaArgF16(toFloat16(value));
      return ((argument.value & 0x7fff) == 0x7c00) == std::isinf(value);
    case PKA_ARG_BF16:
      argument = pkaArgBF16(toBFloat16(static_cast<float>(value)));
      return ((argument.value & 0x7fff) == 0x7f80) == std::isinf(value);
    default:
      return false;
  }
}

bool fromInteger(PyObject* value, const ConversionRule& rule, pkaArg_t& argument) {
  if (!isInteger(rule.type)) {
    if (rule.type == PKA_ARG_BOOL) {
      int overflow = 0;
      argument = pkaArgMake(PKA_ARG_BOOL, 1, PyLong_AsLongAndOverflow(value, &overflow));
      return argument.value <= 1;
    }
    const double real = PyLong_AsDouble(value);
    if (real != -1 || !PyErr_Occurred()) return fromReal(real, rule, argument);
    PyErr_Clear();
    return false;
  }
  const unsigned bits = 8 * rule.size;
  int overflow = 0;
  const int64_t number = PyLong_AsLongAndOverflow(value, &overflow);
  argument = pkaArgMake(rule.type, rule.size, static_cast<uint64_t>(number));
  if (overflow == 0 && number < 0) return isSigned(rule.type) && (number >> (bits - 1)) == -1;
  if (overflow != 0) {
    argument.value = PyLong_AsUnsignedLong(value);
    if (PyErr_Occurred()) {
      PyErr_Clear();
      return false;
    }
  }
  const unsigned valueBits = rule.knowsSign && isSigned(rule.type) ? bits - 1 : bits;
  return valueBits == 64 || (argument.value >> valueBits) == 0;
}

// Whether the parameter would see another number, as `unsigned` does for numpy.int32(-1).
bool changesSign(const pkaArg_t& scalar, const ConversionRule& rule) noexcept {
  return scalar.type != rule.type && rule.knowsSign && isInteger(scalar.type) && isInteger(rule.type) &&
         scalar.size == rule.size && (scalar.value >> (8 * scalar.size - 1)) != 0;
}

bool fromTyped(nb::handle value, const ConversionRule& rule, pkaArg_t& argument) {
  if (const auto* buffer = as<BufferBase>(value)) {
    argument = pkaArgOf(pkaArgBuffer(reinterpret_cast<pkaBuffer_t>(buffer->handle)), buffer->elementType);
    return !buffer->readOnly || !rule.checksReadOnly;
  }
  for (const ScalarType& scalar : scalarTypes) {
    if (!Py_IS_TYPE(value.ptr(), scalar.type)) continue;
    Py_buffer view;
    if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_SIMPLE) != 0) throw nb::python_error();
    argument = pkaArgMake(scalar.argumentType, view.len, 0);
    memcpy(&argument.value, view.buf, std::min<size_t>(view.len, sizeof argument.value));
    PyBuffer_Release(&view);
    return !changesSign(argument, rule);
  }
  if (value.is_none()) {
    argument = pkaArgPointer(nullptr);
  } else if (PyBytes_CheckExact(value.ptr())) {
    argument = pkaArgBytes(PyBytes_AS_STRING(value.ptr()), PyBytes_GET_SIZE(value.ptr()));
  } else if (const auto* ready = as<Argument>(value)) {
    argument = ready->value;
  } else {
    return false;
  }
  return true;
}

// Whether a value fits the type given to with_signature. libpka checks the sizes, with a better message.
bool agrees(uint32_t type, uint32_t stated) noexcept {
  const auto isWhole = [](uint32_t each) { return isInteger(each) || each == PKA_ARG_BOOL; };
  return (type == PKA_ARG_BUFFER && stated == PKA_ARG_POINTER) || type == stated || type == PKA_ARG_BYTES ||
         stated == PKA_ARG_BYTES || (isWhole(type) && isWhole(stated));
}

uint32_t toCount(nb::handle value, const char* what) {
  if (PyLong_CheckExact(value.ptr())) {  // the usual case, with the least work
    int overflow = 0;
    const int64_t count = PyLong_AsLongAndOverflow(value.ptr(), &overflow);
    if (std::in_range<uint32_t>(count)) return count;
  }
  return toUnsigned(value, what, UINT32_MAX, PKA_ERROR_INVALID_LAUNCH_CONFIG);
}

const char* toLabel(nb::handle value) {
  if (!PyUnicode_Check(value.ptr())) {
    PyErr_Format(PyExc_TypeError, "the label must be a str, not %s", Py_TYPE(value.ptr())->tp_name);
  } else if (const char* text = PyUnicode_AsUTF8(value.ptr())) {
    return text;
  }
  throw nb::python_error();
}

void setSizes(uint32_t (&sizes)[3], nb::handle value, const char* what) {
  sizes[1] = sizes[2] = 1;
  if (!PyTuple_Check(value.ptr()) && !PyList_Check(value.ptr())) {
    sizes[0] = toCount(value, what);
    return;
  }
  const nb::object tuple = PyTuple_Check(value.ptr()) ? nb::borrow(value) : owned(PyList_AsTuple(value.ptr()));
  const Py_ssize_t rank = PyTuple_GET_SIZE(tuple.ptr());
  if (rank < 1 || rank > 3) {
    throw Exception(PKA_ERROR_INVALID_LAUNCH_CONFIG,
                    std::string(what) + " has " + std::to_string(rank) + " dimensions, but must have 1, 2 or 3");
  }
  for (Py_ssize_t axis = 0; axis < rank; ++axis) sizes[axis] = toCount(PyTuple_GET_ITEM(tuple.ptr(), axis), what);
}

}  // namespace

bool toArgument(nb::handle value, const ConversionRule& rule, pkaArg_t& argument) {
  PyObject* object = value.ptr();
  // NumPy's float64 derives from float, but states its type.
  const bool isReal = PyFloat_CheckExact(object);
  if (!isReal && !PyLong_Check(object))
    return fromTyped(value, rule, argument) && (!rule.stated || agrees(kindOf(argument), rule.type));
  if (rule.ignored) {
    argument = pkaArgMake(rule.type, rule.size, 0);
    return true;
  }
  return isReal ? fromReal(PyFloat_AS_DOUBLE(object), rule, argument) : fromInteger(object, rule, argument);
}

pkaLaunchConfig_t toConfig(nb::handle grid, nb::handle block) {
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 1);
  setSizes(config.grid, grid, "the grid");
  setSizes(config.block, block, "the block");
  return config;
}

void setOption(pkaLaunchConfig_t& config, nb::handle name, nb::handle value) {
  const auto is = [&](const char* option) { return PyUnicode_CompareWithASCIIString(name.ptr(), option) == 0; };
  if (is("shared_bytes")) {
    config.sharedBytes = toCount(value, "shared_bytes");
  } else if (is("label")) {
    config.label = value.is_none() ? nullptr : toLabel(value);
  } else if (is("cluster")) {
    if (!value.is_none()) setSizes(config.cluster, value, "the cluster");
  } else if (is("cooperative")) {
    if (nb::bool_(value)) config.flags |= PKA_LAUNCH_COOPERATIVE;
  } else if (is("sub_group_size")) {
    config.subGroupSize = toCount(value, "sub_group_size");
  } else {
    PyErr_Format(PyExc_TypeError,
                 "a launch has no option %R; there are shared_bytes, label, cluster, cooperative and sub_group_size",
                 name.ptr());
    throw nb::python_error();
  }
}

void bindArguments(nb::module_& module) {
  nb::class_<Argument> argument(module, "Argument");
  argument.def("__init__", [](Argument* self, uint32_t type, nb::handle size, nb::handle value) {
    new (self) Argument{pkaArgMake(type, toUnsigned(size, "a size", UINT32_MAX), toUnsigned(value, "an address"))};
  });
  argument.def("_bits", [](const Argument& self) { return nb::make_tuple(self.value.size, self.value.value); });
  pythonType<Argument> = reinterpret_cast<PyTypeObject*>(argument.ptr());

  nb::class_<Untyped> untyped(module, "UntypedBase");
  untyped.def(nb::init<nb::object>(), nb::arg().none()).def_ro("value", &Untyped::value);
  pythonType<Untyped> = reinterpret_cast<PyTypeObject*>(untyped.ptr());

  module.def("to_bfloat16", toBFloat16);
  module.def("register_scalar_type", [](nb::type_object type, uint32_t argumentType) {
    scalarTypes.push_back({reinterpret_cast<PyTypeObject*>(type.release().ptr()), argumentType});
  });
}

}  // namespace pka::python

#include "array_stream.h"

#include <charconv>
#include <string_view>

namespace pka::python {
namespace {

constexpr uintptr_t kLegacyStream = 1;  // CUDA's other name for stream 0

PyObject* intern(const char* name) { return owned(PyUnicode_InternFromString(name)).release().ptr(); }

struct Names {
  PyObject* interface = intern("__cuda_array_interface__");
  PyObject* device = intern("__dlpack_device__");
  PyObject* data = intern("data");
  PyObject* mask = intern("mask");
  PyObject* stream = intern("stream");
  PyObject* strides = intern("strides");
  PyObject* type = intern("typestr");
};

// Null where the call failed; the package will try again, and report that.
nb::object attempted(PyObject* result) {
  if (!result && !PyErr_ExceptionMatches(PyExc_Exception)) throw nb::python_error();  // such as Ctrl-C
  if (!result) PyErr_Clear();
  return nb::steal(result);
}

bool isPair(nb::handle value) noexcept {
  return value.is_valid() && PyTuple_Check(value.ptr()) && PyTuple_GET_SIZE(value.ptr()) == 2;
}

template <typename T>
std::optional<T> integer(nb::handle value) noexcept {
  T result = 0;
  return value.is_valid() && nb::try_cast(value, result) ? std::optional(result) : std::nullopt;
}

// Of a type such as "<f4"; 0 for all but plain numbers.
uint32_t elementTypeOf(nb::handle type) noexcept {
  if (!type.is_valid() || !PyUnicode_Check(type.ptr()) || !PyUnicode_IS_COMPACT_ASCII(type.ptr())) return 0;
  const std::string_view text(static_cast<const char*>(PyUnicode_DATA(type.ptr())), PyUnicode_GET_LENGTH(type.ptr()));
  if (text.size() < 3 || text[0] == '>') return 0;
  constexpr std::string_view kKindsByCode = "iuf  cb";
  const size_t code = kKindsByCode.find(text[1]);
  uint32_t bytes = 0;
  std::from_chars(&text[2], text.data() + text.size(), bytes);
  return code == std::string_view::npos ? 0 : dlpack::elementType(code, 8 * bytes);
}

pkaArg_t pointerTo(uintptr_t address, uint32_t elementType) noexcept {
  return pkaArgOf(pkaArgMake(PKA_ARG_POINTER, sizeof(void*), address), elementType);
}

}  // namespace

bool ArrayStream::add(nb::handle value, const ConversionRule& rule, pkaArg_t& argument) {
  if (device_.dlpackType == dlpack::kCpu || (rule.stated && rule.type != PKA_ARG_POINTER)) return false;
  if (const dlpack::ExchangeType* type = dlpack::exchangeTypeOf(value)) return addExchanged(value, *type, argument);
  // A buffer that was left to the package would wait for its work if it were asked for its interface.
  return !as<BufferBase>(value) && addByInterface(value, rule, argument);
}

bool ArrayStream::addExchanged(nb::handle value, const dlpack::ExchangeType& type, pkaArg_t& argument) {
  const dlpack::ExchangeApi& api = *type.api;
  dlpack::Tensor tensor{};
  if (api.describe(value.ptr(), &tensor) != 0) throw nb::python_error();
  if (tensor.deviceType != device_.dlpackType || tensor.deviceId != device_.dlpackId || !tensor.contiguous() ||
      type.hidesSigns(value, tensor)) {
    return false;
  }
  if (std::exchange(askedForStream_, &api) != &api) {
    void* stream = nullptr;
    if (api.currentStream(tensor.deviceType, tensor.deviceId, &stream) != 0) throw nb::python_error();
    if (!agreeOnStream(reinterpret_cast<uintptr_t>(stream))) return false;
  }
  argument = pointerTo(tensor.address(), dlpack::elementType(tensor.typeCode, tensor.typeBits, tensor.typeLanes));
  return true;
}

bool ArrayStream::addByInterface(nb::handle value, const ConversionRule& rule, pkaArg_t& argument) {
  static const Names names;
  const nb::object interface = attempted(PyObject_GetAttr(value.ptr(), names.interface));
  if (!interface.is_valid() || !PyDict_Check(interface.ptr())) return false;
  const nb::object location = attempted(PyObject_CallMethodNoArgs(value.ptr(), names.device));
  if (!isPair(location) || integer<int32_t>(location[0]) != device_.dlpackType ||
      integer<int32_t>(location[1]) != device_.dlpackId) {
    return false;
  }
  const auto entry = [&](PyObject* key) { return nb::handle(PyDict_GetItem(interface.ptr(), key)); };
  const auto isSet = [&](PyObject* key) { return entry(key).is_valid() && !entry(key).is_none(); };
  const std::optional<uintptr_t> stream = integer<uintptr_t>(entry(names.stream));
  const nb::handle data = entry(names.data);
  if (isSet(names.strides) || isSet(names.mask) || !isPair(data) || !stream || !agreeOnStream(*stream)) return false;
  const std::optional<uintptr_t> address = integer<uintptr_t>(data[0]);
  const uint32_t elementType = elementTypeOf(entry(names.type));
  if (!address || elementType == 0 || (rule.checksReadOnly && PyTuple_GET_ITEM(data.ptr(), 1) != Py_False))
    return false;
  argument = pointerTo(*address, elementType);
  return true;
}

bool ArrayStream::agreeOnStream(uintptr_t stream) noexcept {
  if (stream == kLegacyStream && device_.dlpackType == dlpack::kCuda) stream = 0;
  if (!stream_) stream_ = stream;
  return stream_ == stream;
}

nb::handle ArrayStream::queueOnStream(nb::handle named) const {
  const auto isOnStream = [&](nb::handle candidate) {
    const auto* imported = as<QueueBase>(candidate);
    return imported && imported->stream == stream_;
  };
  if (!named.is_none()) return isOnStream(named) ? named : nb::handle();
  for (const nb::handle candidate : device_.streams) {
    if (isOnStream(candidate)) return candidate;
  }
  return {};
}

}  // namespace pka::python

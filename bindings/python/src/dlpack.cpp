#include "dlpack.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <deque>
#include <span>

#include "callbacks.h"

namespace pka::python {
namespace dlpack {

struct Managed {
  static constexpr const char* kCapsuleName = "dltensor_versioned";
  Version version{1, 0};
  void* context;
  void (*deleter)(Managed*);
  uint64_t flags;
  Tensor tensor;
};

namespace {

constexpr uint64_t kReadOnly = 1;
constexpr uint64_t kCopied = 2;

struct LegacyManaged {
  static constexpr const char* kCapsuleName = "dltensor";
  Tensor tensor;
  void* context;
  void (*deleter)(LegacyManaged*);
};

static_assert(sizeof(Tensor) == 48 && offsetof(Managed, tensor) == 32 && offsetof(ExchangeApi, describe) == 40);

template <typename Header>
Header* contentOf(PyObject* capsule) noexcept {
  if (!PyCapsule_IsValid(capsule, Header::kCapsuleName)) return nullptr;
  return static_cast<Header*>(PyCapsule_GetPointer(capsule, Header::kCapsuleName));
}

// A consumer renames the capsule, and with that takes over the call to the deleter.
template <typename Header>
nb::object toCapsule(Header* header) {
  return owned(PyCapsule_New(header, Header::kCapsuleName, [](PyObject* self) {
    if (auto* unused = contentOf<Header>(self); unused && unused->deleter) {
      const nb::error_scope earlierError;
      unused->deleter(unused);
    }
  }));
}

template <typename Header>
struct Export {
  Header header{};
  std::vector<int64_t> shape, strides;
  PyObject* owner = nullptr;
};

// `description` is (address, device type, device id, type code, type bits, shape).
template <typename Header>
nb::object makeCapsule(const nb::tuple& description, bool readOnly, bool copied, nb::handle owner) {
  auto exported = std::make_unique<Export<Header>>();
  for (const nb::handle size : nb::object(description[5])) exported->shape.push_back(nb::cast<int64_t>(size));
  exported->strides.assign(exported->shape.size(), 1);
  for (size_t axis = exported->shape.size(); axis > 1; --axis) {
    exported->strides[axis - 2] = exported->strides[axis - 1] * exported->shape[axis - 1];
  }
  Header& header = exported->header;
  header.tensor = {toPointer<void*>(description[0], "an address"),
                   nb::cast<int32_t>(description[1]),
                   nb::cast<int32_t>(description[2]),
                   static_cast<int32_t>(exported->shape.size()),
                   nb::cast<uint8_t>(description[3]),
                   nb::cast<uint8_t>(description[4]),
                   1,
                   exported->shape.data(),
                   exported->strides.data(),
                   0};
  if constexpr (std::is_same_v<Header, Managed>) header.flags = (readOnly ? kReadOnly : 0) | (copied ? kCopied : 0);
  header.context = exported.get();
  header.deleter = [](Header* self) {
    const std::unique_ptr<Export<Header>> ending(static_cast<Export<Header>*>(self->context));
    releaseObject(ending->owner);
  };
  nb::object capsule = toCapsule(&header);
  exported.release()->owner = owner.inc_ref().ptr();
  return capsule;
}

nb::tuple describe(const Tensor& tensor, bool readOnly) {
  nb::list shape;
  for (int32_t axis = 0; axis < tensor.rank; ++axis) shape.append(tensor.shape[axis]);
  return nb::make_tuple(tensor.address(), nb::make_tuple(tensor.deviceType, tensor.deviceId),
                        nb::make_tuple(tensor.typeCode, tensor.typeBits, tensor.typeLanes), nb::tuple(shape),
                        tensor.contiguous(), readOnly);
}

// The capsule stays unconsumed, so it goes on owning the memory.
nb::tuple describeCapsule(nb::handle capsule) {
  if (const auto* legacy = contentOf<LegacyManaged>(capsule.ptr())) return describe(legacy->tensor, false);
  const auto* managed = contentOf<Managed>(capsule.ptr());
  if (!managed || managed->version.major != 1)
    throw nb::buffer_error("__dlpack__ gave no unused DLPack 0 or 1 capsule");
  return describe(managed->tensor, (managed->flags & kReadOnly) != 0);
}

// (description, stream, what keeps the memory), or None for an object without the table.
nb::object describeExchanged(nb::handle object) {
  const ExchangeType* type = exchangeTypeOf(object);
  if (!type) return nb::none();
  const ExchangeApi& api = *type->api;
  Tensor tensor{};
  if (api.describe(object.ptr(), &tensor) != 0) throw nb::python_error();
  nb::tuple description = describe(tensor, false);
  nb::object owner = nb::borrow(object);
  if (api.exportManaged) {
    // What `describe` gives is only borrowed: the object may be given other memory at any time.
    Managed* managed = nullptr;
    if (api.exportManaged(object.ptr(), &managed) != 0) throw nb::python_error();
    owner = toCapsule(managed);
    description = describeCapsule(owner);
  }
  if (tensor.deviceType == kCpu) return nb::make_tuple(description, nb::none(), owner);
  void* stream = nullptr;
  if (api.currentStream(tensor.deviceType, tensor.deviceId, &stream) != 0) throw nb::python_error();
  return nb::make_tuple(description, reinterpret_cast<uintptr_t>(stream), owner);
}

// Looks for at::native::is_neg(const at::Tensor&) in the library that made the table and in those that it needs, and
// for the at::Tensor inside `sample`. That consists of one pointer, whose value the attribute _cdata tells.
void findNativeIsNegated(ExchangeType& type, nb::handle sample) {
  uintptr_t pointer = 0;
  Dl_info origin{};
  if (!nb::try_cast(nb::getattr(sample, "_cdata", nb::none()), pointer) || pointer == 0 ||
      dladdr(reinterpret_cast<void*>(type.api->describe), &origin) == 0) {
    return;
  }
  const std::span words(reinterpret_cast<const uintptr_t*>(sample.ptr()),
                        Py_TYPE(sample.ptr())->tp_basicsize / sizeof pointer);
  const auto field = std::ranges::find(words, pointer);
  void* library = field != words.end() ? dlopen(origin.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!library) return;
  type.tensorOffset = (field - words.begin()) * sizeof pointer;
  type.nativeIsNegated = reinterpret_cast<bool (*)(const void*)>(dlsym(library, "_ZN2at6native6is_negERKNS_6TensorE"));
}

}  // namespace

uint32_t elementType(uint8_t code, uint32_t bits, uint32_t lanes) noexcept {
  // For each code, the types of 8, 16, 32, 64 and 128 bits.
  static constexpr std::array<std::array<uint8_t, 5>, kBool + 1> kTypes{{
      {PKA_ARG_I8, PKA_ARG_I16, PKA_ARG_I32, PKA_ARG_I64},
      {PKA_ARG_U8, PKA_ARG_U16, PKA_ARG_U32, PKA_ARG_U64},
      {PKA_ARG_U8, PKA_ARG_F16, PKA_ARG_F32, PKA_ARG_F64},
      {},
      {0, PKA_ARG_BF16},
      {0, 0, PKA_ARG_F16, PKA_ARG_F32, PKA_ARG_F64},
      {PKA_ARG_BOOL},
  }};
  if (code < kTypes.size() && bits >= 8 && bits <= 128 && (bits & (bits - 1)) == 0) {
    return kTypes[code][std::countr_zero(bits / 8)];
  }
  // Kernels read narrower numbers, such as float8, as bytes or as structs of one byte.
  return bits * lanes == 8 ? PKA_ARG_U8 : 0;
}

bool Tensor::contiguous() const noexcept {
  if (!strides || std::find(shape, shape + rank, 0) != shape + rank) return true;
  int64_t expected = 1;
  for (int32_t axis = rank - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
    expected *= shape[axis];
  }
  return true;
}

bool ExchangeType::hidesSigns(nb::handle array, const Tensor& tensor) const {
  const auto holds = [&](const nb::object& method) {
    return method.is_valid() && owned(PyObject_CallOneArg(method.ptr(), array.ptr())).is(Py_True);
  };
  if (tensor.typeCode == kComplex && holds(isConjugated)) return true;
  return nativeIsNegated ? nativeIsNegated(reinterpret_cast<const char*>(array.ptr()) + tensorOffset)
                         : holds(isNegated);
}

const ExchangeType* exchangeTypeOf(nb::handle object) {
  // Holds each type for good, so that no other can take its address. Guarded by the GIL.
  static auto& known = *new std::deque<ExchangeType>;
  const nb::handle type = object.type();
  for (const ExchangeType& each : known) {
    if (each.type.is(type)) return &each;
  }
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (!PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api")) return nullptr;
  const auto* api = static_cast<const ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  if (api->version.major != 1 || !api->describe) return nullptr;
  known.push_back(
      {nb::borrow(type), api, nb::getattr(type, "is_conj", nb::handle()), nb::getattr(type, "is_neg", nb::handle())});
  findNativeIsNegated(known.back(), object);
  return &known.back();
}

}  // namespace dlpack

void bindDlpack(nb::module_& module) {
  module.def("element_type_of", dlpack::elementType);
  module.def("describe_capsule", dlpack::describeCapsule);
  module.def("describe_exchanged", dlpack::describeExchanged);
  module.def("make_capsule", dlpack::makeCapsule<dlpack::Managed>);
  module.def("make_legacy_capsule", dlpack::makeCapsule<dlpack::LegacyManaged>);
}

}  // namespace pka::python

// The parts of the DLPack 1.3 ABI that pka uses. Distributions package only version 0.6, which lacks most of them.
#pragma once

#include "objects.h"

namespace pka::python::dlpack {

constexpr int32_t kCpu = 1;
constexpr int32_t kCuda = 2;

// Kinds of element.
enum TypeCode : uint8_t { kInt = 0, kUInt = 1, kFloat = 2, kOpaque = 3, kBFloat = 4, kComplex = 5, kBool = 6 };

// The PKA_ARG_* that such elements count as in a launch, or 0 for none.
uint32_t elementType(uint8_t code, uint32_t bits, uint32_t lanes = 1) noexcept;

struct Version {
  uint32_t major;
  uint32_t minor;
};

struct Tensor {
  void* data;
  int32_t deviceType;
  int32_t deviceId;
  int32_t rank;
  uint8_t typeCode;
  uint8_t typeBits;
  uint16_t typeLanes;
  int64_t* shape;
  int64_t* strides;  // in elements; null means row-major
  uint64_t byteOffset;

  [[nodiscard]] uintptr_t address() const noexcept { return reinterpret_cast<uintptr_t>(data) + byteOffset; }
  // Row-major, with no gaps.
  [[nodiscard]] bool contiguous() const noexcept;
};

struct Managed;

// DLPack's C exchange table. A library sets it on its array type, to describe an array and its stream without Python.
struct ExchangeApi {
  Version version;
  const void* olderApi;
  const void* allocate;
  int (*exportManaged)(void* object, Managed** managed);
  const void* importManaged;
  int (*describe)(void* object, Tensor* tensor);
  int (*currentStream)(int32_t deviceType, int32_t deviceId, void** stream);
};

// A type of array that has the table.
struct ExchangeType {
  nb::object type;
  const ExchangeApi* api;
  // PyTorch's methods, or null. The table does not tell that a tensor's memory holds other signs than its values.
  nb::object isConjugated;
  nb::object isNegated;
  // Every tensor needs is_neg, and the method is slow. This is the C++ function behind it, or null, and the offset of
  // its argument in the Python object.
  bool (*nativeIsNegated)(const void* tensor) = nullptr;
  size_t tensorOffset = 0;

  [[nodiscard]] bool hidesSigns(nb::handle array, const Tensor& tensor) const;
};

// Null if the object's type has no usable table.
const ExchangeType* exchangeTypeOf(nb::handle object);

}  // namespace pka::python::dlpack

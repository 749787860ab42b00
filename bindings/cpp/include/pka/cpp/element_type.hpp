// Maps a C++ type to its PKA_ARG_* code, so that a launch can check the elements of an array (see pkaArgOf).
#pragma once

#include <pka/pka.h>

#include <array>
#include <complex>
#include <cstddef>
#include <string_view>
#include <type_traits>

namespace pka::inline v1 {

// 16-bit floats, held as their bit patterns.
struct Half {
  uint16_t bits;
};
struct BFloat16 {
  uint16_t bits;
};

namespace binding {

// Recognizes a vendor's type by its name. Such a type cannot be forward-declared, because the vendors' headers disagree
// on whether it is a struct or an alias.
template <typename T>
constexpr bool isNamed(std::string_view name) {
  const std::string_view function = __PRETTY_FUNCTION__;
  const std::string_view type = function.substr(function.find("T = ") + 4);
  return type.substr(0, type.find_first_of(";]")) == name;
}

template <typename T>
struct Repeated {};
template <typename T>
struct Repeated<std::complex<T>> : std::type_identity<T> {};
template <typename T, size_t N>
struct Repeated<std::array<T, N>> : std::type_identity<T> {};
template <typename T, size_t N>
struct Repeated<T[N]> : std::type_identity<T> {};

template <typename T, typename... Members>
concept MadeOf = (std::is_same_v<decltype(T::x), Members> && ...) && sizeof(T) == (sizeof(Members) + ...);

// A struct like CUDA's float2, float3 and float4.
template <typename T>
concept VectorLike =
    MadeOf<T, decltype(T::x), decltype(T::y)> || MadeOf<T, decltype(T::x), decltype(T::y), decltype(T::z)> ||
    MadeOf<T, decltype(T::x), decltype(T::y), decltype(T::z), decltype(T::w)>;

template <typename T>
constexpr uint32_t integerType() {
  constexpr uint32_t kSigned = sizeof(T) == 1   ? PKA_ARG_I8
                               : sizeof(T) == 2 ? PKA_ARG_I16
                               : sizeof(T) == 4 ? PKA_ARG_I32
                                                : PKA_ARG_I64;
  return std::is_signed_v<T> ? kSigned : kSigned + 1;
}

// The type of a number or a bool, and 0 for anything else.
template <typename T>
constexpr uint32_t scalarType() {
  if constexpr (std::is_enum_v<T>) {
    return scalarType<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return PKA_ARG_BOOL;
  } else if constexpr (std::is_integral_v<T>) {
    return sizeof(T) <= sizeof(uint64_t) ? integerType<T>() : 0;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return std::is_same_v<T, float> ? PKA_ARG_F32 : PKA_ARG_F64;
  } else if constexpr (std::is_same_v<T, Half> || isNamed<T>("__half") || isNamed<T>("_Float16")) {
    return PKA_ARG_F16;
  } else {
    constexpr bool kIsBFloat16 = std::is_same_v<T, BFloat16> || isNamed<T>("__nv_bfloat16") ||
                                 isNamed<T>("__hip_bfloat16") || isNamed<T>("__bf16");
    return kIsBFloat16 ? PKA_ARG_BF16 : 0;
  }
}

// The PKA_ARG_* code for the elements of an array of T. It is 0, meaning unchecked, for the types that C++ uses for raw
// memory: void, char and std::byte.
template <typename Qualified>
constexpr uint32_t elementType() {
  using T = std::remove_cv_t<Qualified>;
  if constexpr (!std::is_object_v<T> || std::is_same_v<T, char> || std::is_same_v<T, std::byte>) {
    return 0;
  } else if constexpr (std::is_pointer_v<T>) {
    return PKA_ARG_POINTER;
  } else if constexpr (scalarType<T>() != 0) {
    return scalarType<T>();
  } else if constexpr (requires { typename Repeated<T>::type; }) {
    return elementType<typename Repeated<T>::type>();
  } else if constexpr (VectorLike<T>) {
    return elementType<decltype(T::x)>();
  } else {
    return PKA_ARG_STRUCT;
  }
}

}  // namespace binding

}  // namespace pka::inline v1

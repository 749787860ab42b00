// Reads and writes the API's structs that start with structSize. The caller may have been built with an older or a
// newer header, so its struct may be shorter or longer than this library's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "support/error.h"

namespace pka {

// A larger structSize is assumed to be uninitialised, and is refused before any other field is read.
inline constexpr std::uint32_t kMaxStructSize = 4096;

#define PKA_END_OF(Struct, field) (offsetof(Struct, field) + sizeof(Struct::field))

// The least structSize that any released header allows. These never change, however a struct grows.
template <typename T>
inline constexpr std::size_t kLeastSize = T::lacksAnEntryInThisFile;
template <>
inline constexpr std::size_t kLeastSize<pkaPluginInfo_t> = PKA_END_OF(pkaPluginInfo_t, reason);
template <>
inline constexpr std::size_t kLeastSize<pkaCopyDesc_t> = PKA_END_OF(pkaCopyDesc_t, extent);
template <>
inline constexpr std::size_t kLeastSize<pkaFillDesc_t> = PKA_END_OF(pkaFillDesc_t, patternBytes);
template <>
inline constexpr std::size_t kLeastSize<pkaModuleOptions_t> = PKA_END_OF(pkaModuleOptions_t, buildOptions);
template <>
inline constexpr std::size_t kLeastSize<pkaLaunchConfig_t> = offsetof(pkaLaunchConfig_t, cluster);
template <>
inline constexpr std::size_t kLeastSize<pkaParamInfo_t> = offsetof(pkaParamInfo_t, typeName);

#undef PKA_END_OF

template <typename T>
void checkStructSize(const T* given, const char* name) {
  if (given == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the ", name, " is null");
  if (given->structSize < kLeastSize<T> || given->structSize > kMaxStructSize) {
    fail(PKA_ERROR_INVALID_VALUE, name, ".structSize is ", given->structSize, "; set it to sizeof(", name, "), ",
         sizeof(T));
  }
}

// Fields that the caller's struct lacks read as zero. Fields that this library does not know must be zero, since they
// would ask for something that it cannot do.
template <typename T>
T readSized(const T* given, const char* name) {
  checkStructSize(given, name);
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  for (std::size_t offset = sizeof(T); offset < given->structSize; ++offset) {
    if (bytes[offset] != 0) {
      fail(PKA_ERROR_INVALID_VALUE, name, " has a field at byte ", offset,
           " that this libpka does not know; leave it zero, or use a newer libpka");
    }
  }
  T value{};
  std::memcpy(&value, given, std::min<std::size_t>(given->structSize, sizeof(T)));
  return value;
}

// Writes the fields that the caller's struct has room for, zeroes those that this library does not know, and leaves
// structSize unchanged.
template <typename T>
void writeSized(T* out, T value, const char* name) {
  checkStructSize(out, name);
  value.structSize = out->structSize;
  std::memset(out, 0, value.structSize);
  std::memcpy(out, &value, std::min<std::size_t>(value.structSize, sizeof(T)));
}

inline void checkFlags(std::uint32_t flags, std::uint32_t known, const char* of) {
  if ((flags & ~known) != 0) fail(PKA_ERROR_INVALID_VALUE, "unknown ", of, " flags ", hex(flags & ~known));
}

}  // namespace pka

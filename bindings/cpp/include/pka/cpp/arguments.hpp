// The shape of a launch, and C++ values as kernel arguments.
#pragma once

#include <array>
#include <concepts>
#include <pka/cpp/buffer.hpp>
#include <pka/cpp/element_type.hpp>

namespace pka::inline v1 {

// The size of a grid or a block, from up to three integers of any type. A size that does not fit in 32 bits throws.
struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  constexpr Dim3() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Dim3(X sizeX, Y sizeY = 1, Z sizeZ = 1) : x(narrow(sizeX)), y(narrow(sizeY)), z(narrow(sizeZ)) {}
  bool operator==(const Dim3&) const = default;

 private:
  static constexpr uint32_t narrow(std::integral auto size) {
    if (std::in_range<uint32_t>(size)) return static_cast<uint32_t>(size);
    throw Exception(PKA_ERROR_INVALID_LAUNCH_CONFIG,
                    "a launch dimension is " + std::to_string(size) + ", but must lie between 0 and 4294967295");
  }
};

// The fields are those of pkaLaunchConfig_t.
struct LaunchConfig {
  Dim3 grid{};
  Dim3 block{};
  uint32_t sharedBytes = 0;
  const char* label = nullptr;
  Dim3 cluster{0, 0, 0};
  bool cooperative = false;
  uint32_t subGroupSize = 0;

  operator pkaLaunchConfig_t() const noexcept {
    return {sizeof(pkaLaunchConfig_t),
            {grid.x, grid.y, grid.z},
            {block.x, block.y, block.z},
            sharedBytes,
            label,
            {cluster.x, cluster.y, cluster.z},
            cooperative ? uint32_t{PKA_LAUNCH_COOPERATIVE} : 0,
            subGroupSize,
            0};
  }
};

// The argument for a local-memory parameter: how many bytes the kernel gets.
struct Local {
  uint32_t bytes;
};

// What a kernel can take: a buffer, a pointer, a number, an enum, a plain struct, or a ready pkaArg_t.
template <typename T>
concept KernelArgument = std::derived_from<T, Buffer> ||
                         (std::is_trivially_copyable_v<T> && !std::is_array_v<T> && !std::is_same_v<T, long double>);

namespace binding {

inline pkaArg_t bufferArg(const Buffer& buffer) noexcept { return pkaArgBuffer(buffer.handle()); }
template <typename T>
pkaArg_t bufferArg(const Array<T>& array) noexcept {
  return pkaArgOf(pkaArgBuffer(array.handle()), elementType<T>());
}

}  // namespace binding

// Converts a C++ value to a kernel argument. For a struct, the result points to `value`, which must outlive it.
template <KernelArgument T>
pkaArg_t makeArg(const T& value) noexcept {
  if constexpr (std::is_same_v<T, pkaArg_t>) {
    return value;
  } else if constexpr (std::derived_from<T, Buffer>) {
    return binding::bufferArg(value);
  } else if constexpr (std::is_same_v<T, pkaBuffer_t>) {
    return pkaArgBuffer(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return pkaArgPointer(nullptr);
  } else if constexpr (std::is_pointer_v<T>) {
    return pkaArgOf(pkaArgPointer(const_cast<const void*>(static_cast<const volatile void*>(value))),
                    binding::elementType<std::remove_pointer_t<T>>());
  } else if constexpr (std::is_same_v<T, Local>) {
    return pkaArgLocal(value.bytes);
  } else if constexpr (binding::scalarType<T>() != 0) {
    uint64_t bits = 0;
    memcpy(&bits, static_cast<const void*>(std::addressof(value)), sizeof(T));
    return pkaArgMake(binding::scalarType<T>(), sizeof(T), bits);
  } else {
    return pkaArgOf(pkaArgStruct(std::addressof(value), sizeof(T)), binding::elementType<T>());
  }
}

// Passes `value` without the type check: an array or a pointer then fits any pointer parameter, and any other value
// fits any parameter of its size. The result may point to `value`, which must outlive it.
template <KernelArgument T>
  requires(!std::is_same_v<T, pkaArg_t> && !std::is_same_v<T, Local>)
pkaArg_t untyped(const T& value) noexcept {
  if constexpr (std::derived_from<T, Buffer> || std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return pkaArgOf(makeArg(value), 0);
  } else {
    return pkaArgBytes(std::addressof(value), sizeof(T));
  }
}

// An argument list that is put together at run time.
using ArgSpan = std::span<const pkaArg_t>;

namespace binding {

inline uint32_t count(ArgSpan args) noexcept {
  return args.size() > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(args.size());
}

// Keeps a list of pkaArg_t from being taken for a single struct argument.
template <typename... Args>
concept SeparateArguments = (KernelArgument<Args> && ...) && !(std::convertible_to<const Args&, ArgSpan> || ...);

// Converts one argument of a TypedKernel to the parameter's declared type.
template <typename Param>
struct Parameter {
  using type = Param;
};
template <typename T>
struct Parameter<T*> {
  struct type {
    pkaArg_t arg;
    type(T* pointer) noexcept : arg(makeArg(pointer)) {}
    template <typename Element>
      requires std::convertible_to<Element*, T*>
    type(const Array<Element>& array) noexcept : arg(makeArg(array)) {}
    // An untyped buffer fits any pointer parameter. So does its C handle, which must not be converted to a void*.
    type(const std::same_as<Buffer> auto& buffer) noexcept : arg(makeArg(buffer)) {}
    type(std::same_as<pkaBuffer_t> auto buffer) noexcept : arg(makeArg(buffer)) {}
  };
};

template <typename Param>
pkaArg_t declaredArg(const typename Parameter<Param>::type& value) noexcept {
  if constexpr (std::is_pointer_v<Param>) {
    return pkaArgOf(value.arg, elementType<std::remove_pointer_t<Param>>());
  } else {
    return makeArg(value);
  }
}

}  // namespace binding

}  // namespace pka::inline v1

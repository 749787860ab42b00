// What a parameter's type, as C++ or OpenCL C spells it, says about the arguments that fit it.
#pragma once

#include <cstdint>
#include <string_view>

namespace pka::image {

struct SourceType {
  enum class Form {
    Unknown,  // void, a function, or no spelling at all
    Number,   // includes the inner pointer of a pointer to a pointer
    Vector,   // several numbers of one type: float4, half2, std::complex<double>
    Named,    // any other struct, class or enum
  };

  bool isPointer = false;  // the other fields then describe what it points to
  bool isConst = false;
  Form form = Form::Unknown;
  std::uint32_t element = 0;  // PKA_ARG_*, of a number or a vector
  std::uint32_t lanes = 1;    // of a vector
};

SourceType readSourceType(std::string_view spelling);

// The size in bytes of a PKA_ARG_* number, bool or pointer; 0 for the other types.
std::uint32_t sizeOfElement(std::uint32_t element);
bool isFloatElement(std::uint32_t element);

}  // namespace pka::image

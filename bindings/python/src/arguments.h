// Python values as kernel arguments and launch shapes. Nothing here allocates unless it fails.
#pragma once

#include "objects.h"

namespace pka::python {

// How one parameter converts a plain Python number, and what it requires of other values.
struct ConversionRule {
  uint32_t type = 0;            // the PKA_ARG_* that a number becomes; 0 if that is unknown
  uint32_t size = 0;            // of that type
  bool stated = false;          // by with_signature; a typed value must then have that type
  bool ignored = false;         // the image dropped the parameter, so that any number will do
  bool knowsSign = false;       // if not, an integer may fit as signed or as unsigned
  bool checksReadOnly = false;  // the kernel may write through the parameter, so read-only memory needs a check
};

// The base of pka.Untyped.
struct Untyped {
  nb::object value;
};

// The low bits of pkaArg_t.type, without the element type.
inline uint32_t kindOf(const pkaArg_t& argument) noexcept { return argument.type & 0xFF; }

// Converts a number, None, NumPy scalar, bytes, Argument or buffer. False for anything else, and for a value that the
// rule refuses. The result may point into `value`.
bool toArgument(nb::handle value, const ConversionRule& rule, pkaArg_t& argument);

// A launch with every option at its default.
pkaLaunchConfig_t toConfig(nb::handle grid, nb::handle block);

// Applies a keyword of a launch. A label points into `value`.
void setOption(pkaLaunchConfig_t& config, nb::handle name, nb::handle value);

}  // namespace pka::python

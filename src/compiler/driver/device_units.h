// The device code of one source of a whole program, between parsing and linking. With -rdc, a unit travels in the
// source's object file until the device link. Without it, the unit is linked at once, on its own.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/driver/build.h"

namespace pka::compiler {

// The section of an object file that holds units. The linker leaves it out of programs.
inline constexpr std::string_view kUnitSection = ".pka.units";

struct DeviceUnit {
  std::string source;
  Settings settings;
  bool skipMissing = false;
  bool hasDeviceCode = false;
  Arguments targets;
  std::vector<std::size_t> bitcodeOfTarget;  // for each target, an index into `bitcodes`
  std::vector<std::string> bitcodes;
};

// Parses the build's one source for all of its targets, and adds to `filesRead`.
DeviceUnit parseUnit(const Build& build, std::set<std::string>& filesRead);

// Compiles the units together, for the targets that all of them have. `build` gives the vendors' tools.
Built linkUnits(Build build, const std::vector<DeviceUnit>& units);

// The contents of kUnitSection.
std::string encodeUnit(const DeviceUnit& unit);
// The units in these object files and static libraries, each once.
std::vector<DeviceUnit> findUnits(const Arguments& files);

}  // namespace pka::compiler

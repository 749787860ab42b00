#include "amd_simulator/instructions/operations.h"

#include "amd_simulator/instructions/syntax.h"

namespace pka::amd_simulator {

void Operations::insert(std::string_view names, const Operation& operation) {
  for (std::string& name : split(names)) {
    replace(name, "#", suffix_);
    if (!byName_.emplace(name, operation).second) stop(name + " is in the table twice");
  }
}

const Operation* Operations::find(const std::string& name) {
  static const Operations& table = *[] {
    auto* all = new Operations;
    for (const auto add : {addBitOperations, addComparisons, addConversions, addIntegerOperations, addRealOperations}) {
      add(*all);
    }
    return all;
  }();
  const auto found = table.byName_.find(name);
  return found == table.byName_.end() ? nullptr : &found->second;
}

}  // namespace pka::amd_simulator

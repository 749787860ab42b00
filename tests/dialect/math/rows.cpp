#include "dialect/math/rows.h"

#include <array>
#include <climits>

#include "dialect/math/references.h"

// A reference takes all operands, whether it needs them or not.
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace pka::test {

#define TEXT_OF(name) #name
#define TABLE(kernel, bundle, title) tables.push_back({#kernel, #bundle, title, {}});
#define END_TABLE
#define ROW(name, T, inputs, call, reference, bound)                         \
  tables.back().rows.push_back({TEXT_OF(name), OperandType::of<T>(), inputs, \
                                [](Exact a, Exact b, Exact c, Exact d, int n) -> Exact { return reference; }, bound});
#define WITH_DOUBLE
#define WITHOUT_DOUBLE

std::vector<Table> mathTables() {
  std::vector<Table> tables;
#include "dialect/math/tables.h"
  return tables;
}

}  // namespace pka::test

// The tables of tables.h, as data.
#pragma once

#include "dialect/math/bounds.h"
#include "dialect/math/inputs.h"

namespace pka::test {

struct Row {
  std::string name;
  OperandType operand;
  Inputs inputs;
  Exact (*reference)(Exact a, Exact b, Exact c, Exact d, int n);
  Bound bound;
};

struct Table {
  std::string kernel, bundle, title;
  std::vector<Row> rows;
};

std::vector<Table> mathTables();

}  // namespace pka::test

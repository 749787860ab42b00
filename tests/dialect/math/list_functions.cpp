// Keeps the list of functions in docs/math.md equal to what is tested.
//
//   pka_list_math_functions PAGE            fails if the page is out of date
//   pka_list_math_functions PAGE --update   rewrites it
#include <fstream>
#include <iostream>

#include "dialect/math/rows.h"

namespace {

struct Group {
  std::string bound;
  std::vector<std::string> names;
};

std::vector<Group> groupByBound(const pka::test::Table& table) {
  std::vector<Group> groups;
  for (const pka::test::Row& row : table.rows) {
    auto group = std::ranges::find(groups, row.bound.text, &Group::bound);
    if (group == groups.end()) group = groups.insert(group, {row.bound.text, {}});
    const std::string name = '`' + row.name + '`';
    if (std::ranges::find(group->names, name) == group->names.end()) group->names.push_back(name);
  }
  return groups;
}

std::string renderTables() {
  std::string text;
  for (const pka::test::Table& table : pka::test::mathTables()) {
    text += pka::concat("\n### ", table.title, "\n\n| Functions | Largest error |\n| --- | --- |\n");
    for (const Group& group : groupByBound(table)) {
      text += pka::concat("| ", pka::join(group.names, ", "), " | ", group.bound, " |\n");
    }
  }
  return text;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::string_view kMarker = "list_functions.cpp. -->\n";
  std::ostringstream page;
  if (argc > 1) page << std::ifstream(argv[1]).rdbuf();
  const size_t marker = page.view().find(kMarker);
  if (marker == std::string_view::npos) {
    std::cerr << "give the path of docs/math.md, which must have a line that ends in " << kMarker;
    return 2;
  }
  const std::string wanted = page.str().substr(0, marker + kMarker.size()) + renderTables();
  if (wanted == page.view()) return 0;
  if (argc > 2 && std::string_view(argv[2]) == "--update") return (std::ofstream(argv[1]) << wanted).flush() ? 0 : 1;
  std::cerr << "the page is behind the test's tables; run " << argv[0] << ' ' << argv[1] << " --update\n";
  return 1;
}

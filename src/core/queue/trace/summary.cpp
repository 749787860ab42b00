// Adds up the records by name, and prints a table when the process ends.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <map>

#include "core/base/log.h"
#include "core/queue/trace/backup_printer.h"
#include "core/queue/trace/output.h"

namespace pka::trace {
namespace {

constexpr std::size_t kMaxRows = 4096;

// Avoids printf, whose decimal point follows the application's locale.
std::string decimal(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, 3).ptr};
}

struct Row {
  Category category;
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
  double microseconds = 0;
  double longest = 0;
  bool changed = false;  // since it was saved
  BackupPrinter::Place place{};

  [[nodiscard]] std::string line() const {
    const bool hasRate = bytes != 0 && microseconds > 0;
    const std::string rate = hasRate ? decimal(static_cast<double>(bytes) / microseconds / 1e3) : "";
    std::array<char, 192> numbers{};
    std::snprintf(numbers.data(), numbers.size(), "%12s %10" PRIu64 " %12s %12s %10s  %-7s ",
                  decimal(microseconds / 1e3).c_str(), calls,
                  decimal(microseconds / static_cast<double>(calls)).c_str(), decimal(longest).c_str(), rate.c_str(),
                  nameOf(category));
    std::string printable = name;
    std::ranges::replace_if(printable, [](unsigned char character) { return character < ' '; }, '?');
    return concat(numbers.data(), printable, '\n');
  }
};

std::string untimedLine(std::uint64_t untimed) { return concat(untimed, " commands could not be timed\n"); }

class Summary final : public Output {
 public:
  explicit Summary(std::optional<std::uint32_t> rank)
      : heading_(concat("pka summary", rank ? concat(" of rank ", *rank) : "", "\n",
                        "    total ms      calls      mean us       max us       GB/s  kind    name\n")) {
    attempt("preparing to print the summary of a killed process", [&] { backup_.emplace(heading_); });
  }

  void add(const Record& record) override {
    std::pair key{record.category, record.name};
    if (rows_.size() >= kMaxRows && !rows_.contains(key)) key.second = "(others)";
    Row& row = rows_.try_emplace(key, Row{key.first, key.second}).first->second;
    const double microseconds = std::chrono::duration<double, std::micro>(record.duration).count();
    ++row.calls;
    row.bytes += record.bytes;
    row.microseconds += microseconds;
    row.longest = std::max(row.longest, microseconds);
    if (!std::exchange(row.changed, true)) changed_.push_back(&row);
  }

  void save(std::uint64_t untimed) override {
    if (!backup_) return;
    for (Row* row : changed_) {
      backup_->setRow(row->place, row->line());
      row->changed = false;
    }
    changed_.clear();
    if (std::exchange(savedUntimed_, untimed) != untimed) backup_->setRow(untimedPlace_, untimedLine(untimed));
  }

  // Prints the table with one write, so that the tables of several ranks do not mix.
  void finish(std::uint64_t untimed) override {
    std::vector<const Row*> sorted;
    sorted.reserve(rows_.size());
    for (const auto& [key, row] : rows_) sorted.push_back(&row);
    std::ranges::sort(sorted, std::greater(), &Row::microseconds);
    std::string table = heading_;
    for (const Row* row : sorted) table += row->line();
    if (untimed != 0) table += untimedLine(untimed);
    if (backup_) backup_->dismiss();
    writeToStderr(table);
  }

 private:
  const std::string heading_;
  std::map<std::pair<Category, std::string>, Row> rows_;
  std::optional<BackupPrinter> backup_;
  std::vector<Row*> changed_;
  std::uint64_t savedUntimed_ = 0;
  BackupPrinter::Place untimedPlace_;
};

}  // namespace

std::unique_ptr<Output> openSummary(std::optional<std::uint32_t> rank) { return std::make_unique<Summary>(rank); }

}  // namespace pka::trace

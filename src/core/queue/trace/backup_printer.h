// Prints a table on stderr if this process ends without doing so itself: by a signal, `_exit` or `exec`.
//
// None of pka's code runs in those cases, and a library must not take over the application's signals. So the rows are
// kept in an in-memory file, and a background shell prints them when this process has gone.
#pragma once

#include <string>

#include "support/system_files.h"

namespace pka::trace {

// At most one in a process, and it is never destroyed.
class BackupPrinter {
 public:
  // Where a row is in the file.
  struct Place {
    std::uint64_t offset = 0;
    std::size_t bytes = 0;
  };

  // Throws if the shell cannot be started, or could not outlive this process.
  explicit BackupPrinter(const std::string& heading);

  // Adds or replaces one line. The lines are printed in falling order of the numbers that they start with.
  void setRow(Place& place, const std::string& line);
  // Ends the shell without printing.
  void dismiss();

 private:
  bool reachRows();

  Descriptor rows_;
  Descriptor socket_;
  std::string shellsRows_;  // a path to the shell's own descriptor of the rows
  std::uint64_t size_ = 1;  // the file starts with an empty line
};

}  // namespace pka::trace

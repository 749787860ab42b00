// Prints a table on stderr if this process ends without doing so itself: by a signal, `_exit` or `exec`.
//
// None of pka's code runs in those cases, and a library must not take over the application's signals. So the rows are
// kept in an in-memory file, and a background shell prints them when its socket to this process closes.
#pragma once

#include <string>

#include "support/system_files.h"

namespace pka::trace {

// At most one in a process.
class BackupPrinter {
 public:
  // Where a row is in the file.
  struct Place {
    std::uint64_t offset = 0;
    std::size_t bytes = 0;
  };

  // Throws PKA_ERROR_DRIVER if the shell cannot be started.
  explicit BackupPrinter(const std::string& heading);

  // Adds or replaces one line. The lines are printed in falling order of the numbers that they start with.
  void setRow(Place& place, const std::string& line);
  // Ends the shell without printing.
  void dismiss();

 private:
  Descriptor rows_;
  std::uint64_t size_ = 0;
};

}  // namespace pka::trace

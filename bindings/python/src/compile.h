// pka/compile.h for Python. The call takes long, and so it can be cancelled from another thread.
#pragma once

#include <nanobind/nanobind.h>

namespace pka::python {

void bindCompilation(nanobind::module_& module);

}  // namespace pka::python

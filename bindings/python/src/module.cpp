#include "compile.h"
#include "objects.h"

NB_MODULE(_core, module) {
  // Devices and their default queues last as long as the process.
  nb::set_leak_warnings(false);
  pka::python::bindObjects(module);
  pka::python::bindFunctions(module);
  pka::python::bindCallbacks(module);
  pka::python::bindWaits(module);
  pka::python::bindDlpack(module);
  pka::python::bindArguments(module);
  pka::python::bindLaunches(module);
  pka::python::bindCompilation(module);
}

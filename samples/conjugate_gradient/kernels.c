/* Fortran cannot name the C array that holds the embedded kernels, so this loads them for it. */
#include <pka/pka.h>

#include "cg_kernels.pka.h"

pkaResult_t loadKernels(pkaModule_t* module, pkaDevice_t device) {
  return pkaModuleLoadData(module, device, cg_kernels_pka, cg_kernels_pka_size);
}

#include <pka/compile.h>
#include <stdio.h>

int main(void) {
  pkaDevice_t device = NULL;
  pkaModule_t module = NULL;
  pkaKernel_t kernel = NULL;
  const char* signature = NULL;
  if (pkaDeviceSelect(&device, NULL) || pkaModuleCompile(&module, device, "__global__ void k(int) {}", NULL) ||
      pkaModuleGetKernel(&kernel, module, "k") || pkaKernelGetString(&signature, kernel, PKA_KERNEL_SIGNATURE)) {
    fprintf(stderr, "%s\n", pkaGetLastErrorMessage());
    return 1;
  }
  puts(signature);
  return 0;
}

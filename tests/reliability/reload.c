/* Opens libpka, uses it, and closes it with work in flight, three times over. Its arguments are the library and the
 * bundle of tiny.cu. */
#include <dlfcn.h>
#include <pka/pka.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

static void* library;

#define FUNCTION(name) ((__typeof__(&(name)))dlsym(library, #name))
#define CALL(name, ...) require(FUNCTION(name)(__VA_ARGS__), #name)

static void require(pkaResult_t result, const char* name) {
  if (result == PKA_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", name, FUNCTION(pkaGetLastErrorMessage)());
  exit(EXIT_FAILURE);
}

static sem_t closed, ran;

static void awaitClose(void* unused, pkaResult_t status) {
  (void)unused;
  (void)status;
  sem_wait(&closed);
}

static void reportRun(void* unused, pkaResult_t status) {
  (void)unused;
  if (status != PKA_SUCCESS) abort();
  sem_post(&ran);
}

static uint32_t addAndLeaveBusy(const char* bundle, uint32_t amount) {
  const pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 1);
  pkaDevice_t device;
  pkaQueue_t queue;
  pkaBuffer_t buffer;
  pkaModule_t module;
  pkaKernel_t kernel;
  uint32_t sum = 40;
  CALL(pkaDeviceSelect, &device, NULL);
  CALL(pkaQueueCreate, &queue, device, 0);
  CALL(pkaBufferCreate, &buffer, device, sizeof sum, 0);
  CALL(pkaModuleLoad, &module, device, bundle);
  CALL(pkaModuleGetKernel, &kernel, module, "addTo");
  const pkaArg_t args[] = {pkaArgBuffer(buffer), pkaArgU32(amount)};
  CALL(pkaBufferWrite, buffer, 0, &sum, sizeof sum, queue);
  CALL(pkaLaunchKernel, kernel, &config, args, 2, queue);
  CALL(pkaBufferRead, &sum, buffer, 0, sizeof sum, queue);

  CALL(pkaLaunchHostFunction, awaitClose, NULL, queue);
  CALL(pkaLaunchKernel, kernel, &config, args, 2, queue);
  CALL(pkaLaunchHostFunction, reportRun, NULL, queue);
  CALL(pkaModuleDestroy, module);
  CALL(pkaBufferDestroy, buffer);
  CALL(pkaQueueDestroy, queue);
  return sum;
}

int main(int argc, char** argv) {
  if (argc != 3 || sem_init(&closed, 0, 0) != 0 || sem_init(&ran, 0, 0) != 0) return 2;
  for (uint32_t round = 1; round <= 3; ++round) {
    library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
      fprintf(stderr, "%s\n", dlerror());
      return EXIT_FAILURE;
    }
    const uint32_t sum = addAndLeaveBusy(argv[2], round);
    if (sum != 40 + round) {
      fprintf(stderr, "round %u gave %u\n", round, sum);
      return EXIT_FAILURE;
    }
    dlclose(library);
    sem_post(&closed);
    sem_wait(&ran); /* the work finishes with the library closed */
  }
  return EXIT_SUCCESS;
}

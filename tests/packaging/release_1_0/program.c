/* Passes each struct that starts with its size, placed so that one byte past its end is a segmentation fault.
 *   program run BUNDLE    through libpka, on the device in PKA_DEVICE; prints the four numbers that it computes
 *   program ask PLUGIN    to a plugin, as libpka would; prints its first device's name */
#include <dlfcn.h>
#include <pka/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", what, pkaGetLastErrorMessage());
  exit(1);
}
#define TRY(call) require((call) == PKA_SUCCESS, #call)

static void* beforeGuardPage(uint32_t structSize) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* const pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0, "mmap");
  return memcpy(pages + page - structSize, &structSize, sizeof structSize);
}
#define NEW(Struct) ((Struct*)beforeGuardPage(sizeof(Struct)))

static void run(const char* bundle) {
  pkaPluginInfo_t* const plugin = NEW(pkaPluginInfo_t);
  TRY(pkaPluginGetInfo(plugin, 0));
  require(plugin->structSize == sizeof *plugin && *plugin->backend != '\0', "the plugin's description");

  pkaDevice_t device;
  pkaQueue_t queue;
  pkaModule_t module;
  pkaKernel_t scale;
  pkaBuffer_t buffer;
  TRY(pkaDeviceSelect(&device, NULL));
  TRY(pkaQueueCreate(&queue, device, 0));
  TRY(pkaModuleLoadWithOptions(&module, device, bundle, NEW(pkaModuleOptions_t)));
  TRY(pkaModuleGetKernel(&scale, module, "scale"));
  pkaParamInfo_t* const factor = NEW(pkaParamInfo_t);
  TRY(pkaKernelGetParam(factor, scale, 1));
  require(factor->kind == PKA_PARAM_FLOAT && strcmp(factor->name, "factor") == 0, "the parameter's description");

  float values[4] = {2};
  TRY(pkaBufferCreate(&buffer, device, sizeof values, 0));
  pkaFillDesc_t* const fill = NEW(pkaFillDesc_t);
  fill->dst.buffer = buffer;
  fill->extent[0] = sizeof values;
  fill->extent[1] = fill->extent[2] = 1;
  fill->pattern = values;
  fill->patternBytes = sizeof(float);
  TRY(pkaMemoryFillBox(fill, queue));

  pkaLaunchConfig_t* const config = NEW(pkaLaunchConfig_t);
  const pkaArg_t args[] = {pkaArgBuffer(buffer), pkaArgF32(10)};
  pkaLaunch_t launch;
  TRY(pkaKernelSuggestLaunch(config, scale, 4, 0));
  config->block[0] = 3;
  TRY(pkaLaunchKernel(scale, config, args, 2, queue));
  TRY(pkaLaunchCreate(&launch, scale, config, args, 2));
  config->block[0] = 2;
  TRY(pkaLaunchSetConfig(launch, config));
  TRY(pkaLaunchSubmit(launch, queue));
  config->block[0] = 1;
  config->cluster[0] = config->cluster[1] = config->cluster[2] = 1; /* takes the path that checks in full */
  TRY(pkaLaunchKernel(scale, config, args, 2, queue));

  pkaCopyDesc_t* const copy = NEW(pkaCopyDesc_t);
  copy->flags = PKA_TRANSFER_BLOCKING;
  copy->dst.pointer = values;
  copy->src.buffer = buffer;
  memcpy(copy->extent, fill->extent, sizeof copy->extent);
  TRY(pkaMemoryCopyBox(copy, queue));
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}

static void printError(const char* message) { fputs(message, stderr); }
static void ignoreLog(uint32_t level, const char* message) { (void)level, (void)message; }

static void ask(const char* path) {
  void* const library = dlopen(path, RTLD_NOW);
  require(library != NULL, path);
  pkaPluginGetApiFunction_t getApi;
  *(void**)&getApi = dlsym(library, "pkaPluginGetApi");
  pkaPluginHost_t* const host = NEW(pkaPluginHost_t);
  host->abiVersion = PKA_PLUGIN_ABI_VERSION;
  host->setError = printError;
  host->log = ignoreLog;
  const pkaPluginApi_t* api;
  uint32_t devices;
  pkaPluginDeviceInfo_t* const info = NEW(pkaPluginDeviceInfo_t);
  TRY(getApi(&api, host));
  TRY(api->initialize(&devices));
  TRY(api->deviceGetInfo(info, 0));
  require(info->structSize == sizeof *info && info->maxThreadsPerBlock != 0, "the device's description");
  puts(info->name);
}

int main(int argc, char** argv) {
  require(argc == 3, "usage");
  (strcmp(argv[1], "run") == 0 ? run : ask)(argv[2]);
  return 0;
}

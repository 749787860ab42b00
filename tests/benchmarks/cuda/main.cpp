// pka against the raw CUDA driver.
#include "cuda/gpu.h"
#include "harness/groups.h"

int main(int argc, char** argv) {
  using namespace pka::benchmark;
  return runGroups(argc, argv,
                   {{"launch", measureLaunches},
                    {"graphs", measureGraphs},
                    {"threads", measureThreads},
                    {"batch", measureBatching},
                    {"transfer", measureTransfers},
                    {"pointers", measurePointerTransfers},
                    {"bound", measureBoundTransfers},
                    {"box", measureBoxes},
                    {"allocation", measureAllocation},
                    {"kernels", measureKernels},
                    {"compiler", measureCompiler},
                    {"startup", measureStartup},
                    {"cudart", measureRuntimeApi},
                    {"solver", measureSolver}});
}

// libpka by itself, the host device, and PoCL.
#include "cpu/groups.h"
#include "harness/groups.h"

int main(int argc, char** argv) {
  using namespace pka::benchmark;
  return runGroups(argc, argv,
                   {{"footprint", measureFootprint},
                    {"scaling", measureScaling},
                    {"host", measureHost},
                    {"peers", measurePeers},
                    {"checks", measureChecks},
                    {"build", measureBuildTimes},
                    {"compile", measureCompileTimes},
                    {"pocl", measurePocl}});
}

// LLVM's usual pipeline is wrong for code that will become vectors. It duplicates code after branches, so that lanes
// come together later. It moves computations into the branches before them, after which even blockDim.x seems to vary
// between lanes. It widens counters to 64 bits, which doubles their vectors. And it reorders sums, which loses the
// knowledge that an index does not overflow. This is the rest of it.
#include "compiler/host/passes.h"

namespace pka::compiler::host {

void optimiseThreads(Compilation& compilation) {
  const std::string tidy = "instcombine<no-verify-fixpoint>,simplifycfg";
  runLlvmPasses(compilation, "inferattrs,function(lower-expect,sroa,early-cse<memssa>,simplifycfg," + tidy +
                                 "),globalopt,function(loop-mssa(loop-instsimplify,loop-simplifycfg,"
                                 "licm<no-allowspeculation>,loop-rotate,licm)," +
                                 tidy + ",loop(loop-deletion,loop-unroll-full),sroa,gvn<no-pre>,sccp," + tidy +
                                 ",memcpyopt,dse,loop-mssa(licm),adce," + tidy +
                                 ",lower-constant-intrinsics),globaldce");
}

}  // namespace pka::compiler::host

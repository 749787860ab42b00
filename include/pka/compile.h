/* Compiles CUDA source while a program runs, for any device. Link to libpka_compile as well as libpka.
 *
 * The rules at the top of pka.h hold here too. The compiler runs as a process of its own, so no LLVM is loaded into
 * yours, and its results are kept in a cache on disk. docs/compile.md lists the options and describes the cache. */
#ifndef PKA_COMPILE_H
#define PKA_COMPILE_H

#include <pka/pka.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns a value other than 0 if the compilation is no longer wanted. */
typedef int (*pkaCancelFunction_t)(void* userData);

/* What to compile besides the source's own kernels, and how. Each field but structSize may be zero. */
typedef struct pkaCompileDesc_st {
  uint32_t structSize;
  uint32_t flags; /* none is defined yet */
  uint32_t nameCount;
  uint32_t optionCount;
  const char* const* names;   /* template instances, such as "sum<float>"; pkaModuleGetKernel takes the same strings */
  const char* const* options; /* as for NVRTC, such as "-DTILE=16" */
  const char* fileName;       /* the source's name in messages; `#include "x.h"` looks in its folder first */
  pkaCancelFunction_t cancel; /* called on this thread every few milliseconds while it waits for the compiler */
  void* userData;             /* passed to `cancel` */
} pkaCompileDesc_t;

/* Compiles `source` for the device, or takes the result from the cache, and loads it. `desc` may be NULL.
 *
 * An error in the source gives PKA_ERROR_INVALID_IMAGE, and pkaGetLastErrorMessage then holds the compiler's
 * diagnostics. A compilation that was cancelled gives PKA_NOT_READY. If the compiler, or a library that it needs, is
 * not installed, the result is PKA_ERROR_NOT_SUPPORTED, and the message says what to install. */
PKA_API pkaResult_t pkaModuleCompile(pkaModule_t* module, pkaDevice_t device, const char* source,
                                     const pkaCompileDesc_t* desc);
/* Returns the warnings of this thread's last pkaModuleCompile, which are the same when the result came from the cache,
 * or "" if it had none or failed. The string is valid until this thread's next pkaModuleCompile. */
PKA_API const char* pkaGetCompileWarnings(void);

#ifdef __cplusplus
}
#endif

#endif

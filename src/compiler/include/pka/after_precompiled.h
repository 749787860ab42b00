// Follows pka/precompiled.h in each compilation. Together they amount to pka/kernel.h.

// A precompiled header does not keep this pragma of pka/dialect/qualifiers.h.
#pragma clang attribute pka.push(__attribute__((pka_declared)), apply_to = function)

// These depend on NDEBUG and on the architecture.
#include <assert.h>
#include <pka/dialect/reductions.h>

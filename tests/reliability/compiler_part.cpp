// Stands in for a library of PoCL's compiler, which creates static objects as it compiles.
#include <cstdlib>

extern "C" [[gnu::visibility("default")]] int pkaCreateStaticObject(void (*destructor)()) {
  return std::atexit(destructor);
}

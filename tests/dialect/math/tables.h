// Every math function, with its reference and its error bound. This file is read twice: math.cu makes a kernel of each
// table, and test_math.cpp makes the test and the manual's list of it. Each defines
//   TABLE(kernel, bundle, title) ... END_TABLE
//   ROW(name, Operand, inputs, call, reference, bound)
// `call` runs on the device, where a, b, c and d have the type `Operand`, and n is an int. `reference` runs on the CPU,
// where they are long doubles. With WITH_DOUBLE or WITHOUT_DOUBLE, only the tables that do or do not need double are
// read.

// A row that calls the function of that name.
#define CALL(name, Operand, arguments, inputs, reference, bound) \
  ROW(name, Operand, inputs, name arguments, reference, bound)
#define EACH_ROUNDING(X) X(_rn, FE_TONEAREST) X(_rz, FE_TOWARDZERO) X(_rd, FE_DOWNWARD) X(_ru, FE_UPWARD)

#ifdef WITHOUT_DOUBLE
#define Real float
#define SUFFIXED(name) name##f
#define PREFIXED(name) __f##name
#define NAMED(before, after) before##float##after
#define PICK(forFloat, forDouble) forFloat
TABLE(floatFunctions, float, "Functions of `float`")
#include "tables/functions.h"
END_TABLE
TABLE(floatRounded, float, "Arithmetic and conversions of `float` with a chosen rounding")
#include "tables/rounded.h"
END_TABLE
#undef PICK
#undef NAMED
#undef PREFIXED
#undef SUFFIXED
#undef Real

TABLE(fastForms, float, "Fast forms")
#include "tables/fast.h"
END_TABLE

#define Scalar __half
#define NAMED(before, after) before##half##after
TABLE(halfFunctions, float, "`__half` and `__half2`")
#include "tables/float16.h"
ROW(__half2half2, Scalar, reals(1, -9, 9), pick(__half2half2(a)), a, exact())
END_TABLE
#undef NAMED
#undef Scalar

#define Scalar __nv_bfloat16
#define NAMED(before, after) before##bfloat16##after
TABLE(bfloatFunctions, float, "`__nv_bfloat16` and `__nv_bfloat162`")
#include "tables/float16.h"
ROW(__bfloat162bfloat162, Scalar, reals(1, -9, 9), pick(__bfloat162bfloat162(a)), a, exact())
END_TABLE
#undef NAMED
#undef Scalar

TABLE(fp8Conversions, float, "8-bit floats")
#include "tables/float8.h"
END_TABLE
#endif

#ifdef WITH_DOUBLE
#define Real double
#define SUFFIXED(name) name
#define PREFIXED(name) __d##name
#define NAMED(before, after) before##double##after
#define PICK(forFloat, forDouble) forDouble
TABLE(doubleFunctions, double, "Functions of `double`")
#include "tables/functions.h"
END_TABLE
TABLE(doubleRounded, double, "Arithmetic and conversions of `double` with a chosen rounding")
#include "tables/from_double.h"
#include "tables/rounded.h"
END_TABLE
#undef PICK
#undef NAMED
#undef PREFIXED
#undef SUFFIXED
#undef Real
#endif

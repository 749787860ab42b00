// The forms of the API's functions for which the null stream is the thread's own default stream.
#include <tuple>

#include "api/entry.h"

namespace {

template <size_t kIndex, typename... Parameters>
std::tuple_element_t<kIndex, std::tuple<Parameters...>> parameterOf(cudaError_t (*)(Parameters...));

template <typename... Parameters>
cudaError_t callPerThread(cudaError_t (*function)(Parameters...), Parameters... arguments) {
  pka::cudart::nullStreamIsPerThread = true;
  const cudaError_t error = function(arguments...);
  pka::cudart::nullStreamIsPerThread = false;
  return error;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): these make declarations
#define PKA_EACH_1(use, function) use(function, 0)
#define PKA_EACH_2(use, function) PKA_EACH_1(use, function), use(function, 1)
#define PKA_EACH_3(use, function) PKA_EACH_2(use, function), use(function, 2)
#define PKA_EACH_4(use, function) PKA_EACH_3(use, function), use(function, 3)
#define PKA_EACH_5(use, function) PKA_EACH_4(use, function), use(function, 4)
#define PKA_EACH_6(use, function) PKA_EACH_5(use, function), use(function, 5)
#define PKA_EACH_7(use, function) PKA_EACH_6(use, function), use(function, 6)
#define PKA_EACH_8(use, function) PKA_EACH_7(use, function), use(function, 7)
#define PKA_PARAMETER(function, index) decltype(parameterOf<index>(function)) argument##index
#define PKA_ARGUMENT(function, index) argument##index
#define PKA_DEFINE(function, count)                                                   \
  extern "C" cudaError_t function##_ptsz(PKA_EACH_##count(PKA_PARAMETER, function)) { \
    return callPerThread(function, PKA_EACH_##count(PKA_ARGUMENT, function));         \
  }
PKA_CALLS_WITH_A_STREAM(PKA_DEFINE)
// NOLINTEND(bugprone-macro-parentheses)

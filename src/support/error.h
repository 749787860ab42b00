// pka's exception type. Each function with a C interface turns it into a result code and a message.
#pragma once

#include <pka/pka.h>

#include <new>
#include <stdexcept>
#include <string>

#include "support/text.h"

namespace pka {

class Error : public std::runtime_error {
 public:
  Error(pkaResult_t code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] pkaResult_t code() const noexcept { return code_; }

 private:
  pkaResult_t code_;
};

// Throws an Error whose message is the concatenated parts. Out of line, so that a check costs only its branch.
template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(pkaResult_t code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

// Inside a catch block: passes the exception's message to `sink`, and returns its result code.
inline pkaResult_t describeCurrentException(void (*sink)(const char*)) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    sink(error.what());
    return error.code();
  } catch (const std::bad_alloc&) {
    sink("the host is out of memory");
    return PKA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    sink(error.what());
    return PKA_ERROR_INTERNAL;
  } catch (...) {
    sink("an exception of unknown type");
    return PKA_ERROR_INTERNAL;
  }
}

}  // namespace pka

// The fast path for a launch's PyTorch and CuPy arrays, which reads them without the package's Python code.
#pragma once

#include "arguments.h"
#include "dlpack.h"

namespace pka::python {

// Gathers arrays that are contiguous, on one device and on one stream. The package handles, or refuses, all others.
class ArrayStream {
 public:
  explicit ArrayStream(const DeviceBase& device) noexcept : device_(device) {}

  // False unless `value` is such an array.
  bool add(nb::handle value, const ConversionRule& rule, pkaArg_t& argument);

  // The queue to launch on, given the one that the caller named or None; null if the slow path must choose.
  [[nodiscard]] nb::handle queue(nb::handle named) const {
    if (stream_) return queueOnStream(named);
    return named.is_none() ? nb::handle(device_.defaultQueue) : named;
  }

 private:
  bool addExchanged(nb::handle value, const dlpack::ExchangeType& type, pkaArg_t& argument);
  bool addByInterface(nb::handle value, const ConversionRule& rule, pkaArg_t& argument);
  bool agreeOnStream(uintptr_t stream) noexcept;
  [[nodiscard]] nb::handle queueOnStream(nb::handle named) const;

  const DeviceBase& device_;
  std::optional<uintptr_t> stream_;
  const dlpack::ExchangeApi* askedForStream_ = nullptr;
};

}  // namespace pka::python

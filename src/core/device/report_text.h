// Formats what a kernel passed to printf.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace pka {

// `record` is laid out as support/kernel_reports.h says. A conversion that is unknown, or has no argument, is copied.
std::string formatReport(std::span<const std::uint64_t> record);

}  // namespace pka

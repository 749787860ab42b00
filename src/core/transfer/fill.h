// Fills with any pattern of 1 to 16 bytes, at any alignment.
#pragma once

#include "core/transfer/endpoint.h"
#include "core/transfer/submit.h"

namespace pka {

struct Pattern {
  std::array<std::uint8_t, 16> bytes{};
  std::uint32_t size = 0;
};

// A checked fill. It keeps its buffer alive.
struct FillCommand {
  Endpoint dst;
  Extent extent;
  Pattern pattern;

  void enqueue(CommandTarget& target) const;
  // Like `enqueue`, but traced, and in queue order even where the driver would not keep it.
  Progress submit(Submission& submission, Submitted how) const;
};

void fillBox(const pkaFillDesc_t& desc, Queue& queue);

}  // namespace pka

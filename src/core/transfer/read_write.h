// Transfers between a buffer and the caller's own memory. They return once pka no longer needs the caller's memory.
#pragma once

#include "core/memory/buffer.h"

namespace pka {

void writeBuffer(Buffer& dst, std::size_t offset, const void* src, std::size_t bytes, Queue& queue);
void readBuffer(void* dst, Buffer& src, std::size_t offset, std::size_t bytes, Queue& queue);

}  // namespace pka

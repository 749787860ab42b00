// The driver's events, on which the runtime's threads sleep until a GPU interrupts.
#pragma once

#include <linux/kfd_ioctl.h>

#include "amd_simulator/machine.h"

namespace pka::amd_simulator {

int createEvent(kfd_ioctl_create_event_args& call);
int destroyEvent(kfd_ioctl_destroy_event_args& call);
int setEvent(kfd_ioctl_set_event_args& call);
int resetEvent(kfd_ioctl_reset_event_args& call);
int waitForEvents(kfd_ioctl_wait_events_args& call);

// Sets the events whose ids end in these bits. A kernel's interrupt carries only the lowest few.
void interrupt(u32 eventId, u32 validBits = 32);
void reportMemoryFault(const Gpu& gpu, u64 address);

}  // namespace pka::amd_simulator

/* Turns a dispatch packet into a launch. */
#pragma once
#include "core/work.h"
#include "entry.h"

/* NULL, with a violation logged, if the packet is wrong. The work holds the kernel arguments'
   memory, of which the kernel reads `*kernarg_bytes`. */
struct work *dispatch_decode(const hsa_kernel_dispatch_packet_t *packet, const struct domain *domain,
                             size_t *kernarg_bytes);

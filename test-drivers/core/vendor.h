/* What the core needs from the driver that it is linked into. All run under the lock. */
#pragma once
#include <stdbool.h>

struct queue;

enum fault { FAULT_NONE, FAULT_ILLEGAL_ADDRESS, FAULT_MISALIGNED, FAULT_TRAP, FAULT_ASSERT };

/* The sticky status that the vendor reports for a fault. */
int vendor_fault_status(enum fault fault);

/* The queue behind a stream handle; NULL, with a violation logged, if there is none. */
struct queue *vendor_queue(void *stream, bool may_be_destroyed);

int vendor_context_depth(void);
void vendor_recover(void);

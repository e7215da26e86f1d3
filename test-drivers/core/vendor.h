/* What the controls need from the driver that they are linked into. All run under the lock. */
#pragma once

/* A bad handle is a violation. */
void vendor_hold(void *stream);
void vendor_release(void *stream);
long vendor_pending(void *stream);

int vendor_context_depth(void);
void vendor_recover(void);

/* A kernel's illegal access, which the runtime reports to the process and not to the queue. */
#pragma once
#include "entry.h"

/* Stops every queue of the card and tells the handlers, for which it drops the lock. */
void fault_raise(int card);
bool fault_has_stopped(int card);

/* Lets the cards run, and the next fault be reported. */
void faults_clear(void);
void faults_forget_handlers(void);

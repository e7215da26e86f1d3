#include "fault.h"

#include "agent.h"
#include "core/heap.h"

static struct handler {
    hsa_amd_system_event_callback_t callback;
    void *data;
} *handlers;
static int handler_count;
static unsigned stopped_cards;

/* The header speaks of refusing a second handler, but the runtime keeps them all. */
hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback, void *data) {
    ENTER();
    REQUIRE(callback);
    handlers = heap_resize(handlers, (handler_count + 1) * sizeof *handlers);
    handlers[handler_count++] = (struct handler){callback, data};
    return HSA_STATUS_SUCCESS;
}

/* The runtime stops listening after the first fault. */
void fault_raise(int card) {
    bool first = !stopped_cards, taken = false;
    stopped_cards |= 1u << card;
    if (!first) return;
    hsa_amd_event_t event = {
        .event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT,
        .memory_fault = {agent_handle(card), 0, HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT |
                                                    HSA_AMD_MEMORY_FAULT_IMPRECISE},
    };
    for (int i = 0; i < handler_count; i++) {
        struct handler handler = handlers[i];
        taken |= UNLOCKED(handler.callback(&event, handler.data)) == HSA_STATUS_SUCCESS;
    }
    if (!taken) violation(0, "no handler took the memory fault, so the runtime would end the process");
}

bool fault_has_stopped(int card) { return stopped_cards >> card & 1; }

void faults_clear(void) { stopped_cards = 0; }

void faults_forget_handlers(void) { handler_count = 0; }

#include "launch.h"

#include <string.h>

#include "heap.h"
#include "lock.h"
#include "memory.h"
#include "queue.h"
#include "violation.h"

struct launch {
    struct work work;
    struct kernel_call call;
    char arguments[];
};

static void run_launch(struct work *work, struct domain *domain) {
    lock_release();
    enum fault fault = kernel_run(&((struct launch *)work)->call, domain);
    lock_acquire();
    if (fault) domain_poison(domain, domain->fault_status(fault));
}

static void destroy_launch(struct work *work) { free(((struct launch *)work)->call.aliases); }

/* The host build cannot be given a second mapping, so its argument is moved to the first. */
static void follow_alias(struct kernel_call *call, char *argument, uintptr_t word,
                         struct allocation *allocation) {
    if (allocation->bytes == allocation->base) return;
    word = memory_bytes_at(allocation, word);
    memcpy(argument, &word, sizeof word);
    call->aliases = heap_resize(call->aliases, (call->alias_count + 1) * sizeof allocation);
    call->aliases[call->alias_count++] = allocation;
}

/* Metadata does not tell a pointer from a 64-bit integer, so any word that lies in an allocation
   counts as one. Words of a struct may be stale padding: they are held but never blamed. */
static bool hold_pointers(struct launch *launch, int index, const struct domain *domain) {
    const struct signature *signature = launch->call.signature;
    struct parameter parameter = signature->parameters[index];
    uintptr_t word;
    if (parameter.alignment < sizeof word) return true;
    for (size_t at = 0; at + sizeof word <= parameter.size; at += sizeof word) {
        memcpy(&word, launch->arguments + parameter.offset + at, sizeof word);
        struct allocation *allocation = memory_at(word);
        if (!allocation) continue;
        if (memory_is_live(allocation) && memory_reachable_from(allocation, domain)) {
            work_add_use(&launch->work, &allocation->object);
            follow_alias(&launch->call, launch->arguments + parameter.offset + at, word, allocation);
        } else if (parameter.size == sizeof word) {
            violation(0, "argument %d of %s is in %s %s", index, signature->name,
                      memory_is_live(allocation) ? "another context's" : "freed",
                      object_label(&allocation->object));
            return false;
        }
    }
    return true;
}

struct work *launch_create(const struct kernel_call *call, struct object *module,
                           const struct domain *domain) {
    size_t size = call->signature->argument_bytes;
    struct launch *launch = work_create(sizeof *launch + size, run_launch);
    if (size) memcpy(launch->arguments, call->arguments, size);
    launch->work.destroy = destroy_launch;
    launch->call = *call;
    launch->call.arguments = launch->arguments;
    work_add_use(&launch->work, module);
    for (int i = 0; i < call->signature->parameter_count; i++) {
        if (hold_pointers(launch, i, domain)) continue;
        work_release(&launch->work);
        return NULL;
    }
    return &launch->work;
}

bool launch_pack(char *packed, const struct signature *signature, void **pointers) {
    for (int i = 0; i < signature->parameter_count; i++) {
        if (!pointers || !pointers[i]) {
            return violation(false, "argument %d of %s is missing", i, signature->name);
        }
        memcpy(packed + signature->parameters[i].offset, pointers[i], signature->parameters[i].size);
    }
    return true;
}

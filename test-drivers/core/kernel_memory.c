#include "kernel_memory.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "address_space.h"
#include "heap.h"
#include "lock.h"
#include "pose.h"
#include "text.h"
#include "violation.h"

static int measure_segments(struct dl_phdr_info *info, size_t info_size, void *data) {
    (void)info_size;
    struct kernel_memory *memory = data;
    if (info->dlpi_addr != memory->image.base) return 0;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) memory->image.size = segment->p_vaddr + segment->p_memsz;
        if (segment->p_type == PT_TLS) {
            memory->shared = (struct window){(uintptr_t)info->dlpi_tls_data, segment->p_memsz};
        }
    }
    return 1;
}

void kernel_memory_locate(struct kernel_memory *memory, void *library) {
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map)) return;
    memory->image.base = map->l_addr;
    dl_iterate_phdr(measure_segments, memory);
}

void kernel_memory_poison_shared(const struct kernel_memory *memory) {
    uintptr_t unused = memory->dynamic.base + memory->dynamic_bytes;
    uintptr_t rest = memory->dynamic.base + memory->dynamic.size;
    memset((void *)memory->shared.base, POISON_BYTE, unused - memory->shared.base);
    memset((void *)rest, POISON_BYTE, memory->shared.base + memory->shared.size - rest);
}

static bool covers(const struct allocation *allocation, uintptr_t address, size_t size) {
    return window_holds((struct window){allocation->bytes, allocation->size}, address, size);
}

static void report(const struct kernel_memory *memory, uintptr_t address, size_t size, bool write,
                   const char *problem, const struct allocation *allocation) {
    violation(0, "kernel %s %s %zu bytes at %p, %s%s", memory->kernel_name,
              write ? "writes" : "reads", size, (void *)address, problem,
              allocation ? object_label(&allocation->object) : "");
}

static enum fault open_allocation(struct kernel_memory *memory, uintptr_t address, size_t size,
                                  bool write) {
    LOCK_SCOPE();
    struct allocation *allocation = memory_at(address);
    for (int i = 0; i < memory->alias_count; i++) {
        if (covers(memory->aliases[i], address, size)) allocation = memory->aliases[i];
    }
    if (!allocation && !write && posing_as("pageable-access")) {
        memory->pageable = (struct window){address, host_accessible_bytes(address, false)};
        if (window_holds(memory->pageable, address, size)) return FAULT_NONE;
    }
    const char *problem = NULL;
    if (!allocation) {
        problem = memory_alias_of(address, 1, NULL)
                      ? "the host's address of registered memory, not the device's"
                      : "outside every allocation";
    } else if (!covers(allocation, address, 1)) {
        problem = "which the test driver can follow only as an argument, in ";
    } else if (!covers(allocation, address, size)) {
        problem = "past the end of ";
    } else if (write && allocation->read_only) {
        problem = "in read-only ";
    } else if (!memory_reachable_from(allocation, memory->domain)) {
        problem = "in another context's ";
    }
    if (problem) {
        report(memory, address, size, write, problem, allocation);
        return FAULT_ILLEGAL_ADDRESS;
    }
    SCOPED_TEXT(user);
    text_format(&user, "kernel %s", memory->kernel_name);
    if (!memory_open(allocation, allocation->base, allocation->size, user.bytes)) {
        return FAULT_ILLEGAL_ADDRESS;
    }
    memory->opened = heap_resize(memory->opened, (memory->opened_count + 1) * sizeof allocation);
    memory->opened[memory->opened_count++] = allocation;
    return FAULT_NONE;
}

enum fault kernel_memory_admit(struct kernel_memory *memory, uintptr_t address, size_t size,
                               size_t alignment, bool write) {
    if (address & (alignment - 1)) {
        LOCK_SCOPE();
        report(memory, address, size, write, "which is misaligned", NULL);
        return FAULT_MISALIGNED;
    }
    for (int i = 0; i < memory->opened_count; i++) {
        const struct allocation *allocation = memory->opened[i];
        if (covers(allocation, address, size) && !(write && allocation->read_only)) return FAULT_NONE;
    }
    if (window_holds(memory->dynamic, address, 1)) {
        if (address + size <= memory->dynamic.base + memory->dynamic_bytes) return FAULT_NONE;
        LOCK_SCOPE();
        report(memory, address, size, write, "past its dynamic shared memory", NULL);
        return FAULT_ILLEGAL_ADDRESS;
    }
    if (window_holds(memory->shared, address, size)) return FAULT_NONE;
    if (window_holds(memory->image, address, size)) return FAULT_NONE;
    if (!write && window_holds(memory->pageable, address, size)) return FAULT_NONE;
    return open_allocation(memory, address, size, write);
}

void kernel_memory_close(struct kernel_memory *memory) {
    LOCK_SCOPE();
    for (int i = 0; i < memory->opened_count; i++) memory_close(memory->opened[i]);
    free(memory->opened);
}

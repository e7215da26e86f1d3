#include "address_space.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

bool host_is_mapped(uintptr_t address, size_t size) {
    size_t lead = address % PAGE_BYTES;
    if (address + size < address) return false;
    return msync((void *)(address - lead), lead + size, MS_ASYNC) == 0;
}

size_t host_accessible_bytes(uintptr_t address, bool write) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) return 0;
    uintptr_t reached = address, start, end;
    char modes[5];
    while (fscanf(maps, "%" SCNxPTR "-%" SCNxPTR " %4s%*[^\n]", &start, &end, modes) == 3) {
        if (end <= reached) continue;
        if (start > reached || modes[0] != 'r' || (write && modes[1] != 'w')) break;
        reached = end;
    }
    fclose(maps);
    return reached - address;
}

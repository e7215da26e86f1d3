/* The two cards that HIP and HSA both describe, with the limits that they report and enforce. */
#pragma once
#include "core/memory.h"

enum {
    MAX_GROUP_ITEMS = 1024,
    GROUP_MEMORY_BYTES = 64 * 1024,
    WAVEFRONT_SIZE = 64,
    MAX_PITCH = 0x7fffffff,
};

struct card {
    const char *name;
    const char *processor;
    unsigned elf_machine; /* the processor's number in a code object's flags */
    int major, minor;
    int compute_units, megahertz, chip_id;
    int pci_domain, pci_bus, pci_device;
    const char *uuid; /* 16 hexadecimal digits */
};

/* What follows the processor in the name of either card's target. */
#define TARGET_FEATURES ":sramecc+:xnack-"

/* In HIP's order. */
extern const struct card cards[DEVICE_COUNT];

/* Whether one card can be given access to the other's memory. */
bool cards_are_peers(void);

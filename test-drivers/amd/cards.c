#include "cards.h"

#include <stdlib.h>

/* The two share a bus number, so a client that ignores the domain takes them for one. */
const struct card cards[DEVICE_COUNT] = {
    {"Gamboa AMD test device 0", "gfx90a", 0x3f, 9, 0, 104, 1700, 0x740f, 0, 0xc3, 2,
     "9a3b0a7e57ca4d00"},
    {"Gamboa AMD test device 1", "gfx942", 0x4c, 9, 4, 304, 2100, 0x74a1, 1, 0xc3, 2,
     "9a3b0a7e57ca4d01"},
};

bool cards_are_peers(void) {
    const char *refused = getenv("GAMBOA_TEST_NO_PEERS");
    return !refused || !*refused;
}

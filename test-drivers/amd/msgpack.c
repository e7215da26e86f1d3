#include "msgpack.h"

#include <string.h>

#include "core/heap.h"

enum type { DAMAGED, NUMBER, STRING, ARRAY, MAP };

struct head {
    enum type type;
    uint64_t number; /* the value, or the length */
};

static struct head read_wide(struct packed *value, enum type type, int width) {
    if (value->end - value->at < width) return (struct head){0};
    uint64_t number = 0;
    while (width--) number = number << 8 | *value->at++;
    return (struct head){type, number};
}

static struct head read_any(struct packed *value) {
    if (value->at >= value->end) return (struct head){0};
    unsigned tag = *value->at++;
    switch (tag) {
    case 0x00 ... 0x7f: return (struct head){NUMBER, tag};
    case 0x80 ... 0x8f: return (struct head){MAP, tag - 0x80};
    case 0x90 ... 0x9f: return (struct head){ARRAY, tag - 0x90};
    case 0xa0 ... 0xbf: return (struct head){STRING, tag - 0xa0};
    case 0xc2 ... 0xc3: return (struct head){NUMBER, tag - 0xc2};
    case 0xcc ... 0xcf: return read_wide(value, NUMBER, 1 << (tag - 0xcc));
    case 0xd9 ... 0xdb: return read_wide(value, STRING, 1 << (tag - 0xd9));
    case 0xdc ... 0xdd: return read_wide(value, ARRAY, 2 << (tag - 0xdc));
    case 0xde ... 0xdf: return read_wide(value, MAP, 2 << (tag - 0xde));
    default: return (struct head){0};
    }
}

/* Every byte or element takes at least a byte, which bounds each length. */
static struct head read_head(struct packed *value) {
    struct head head = read_any(value);
    bool fits = head.type == NUMBER || head.number <= (uint64_t)(value->end - value->at);
    return fits ? head : (struct head){0};
}

static struct packed skip(struct packed value, uint64_t count) {
    while (count--) {
        struct head head = read_head(&value);
        if (head.type == DAMAGED) return (struct packed){0};
        if (head.type == STRING) value.at += head.number;
        if (head.type == ARRAY) count += head.number;
        if (head.type == MAP) count += 2 * head.number;
    }
    return value;
}

struct packed packed_member(struct packed map, const char *key) {
    struct head head = read_head(&map);
    for (uint64_t i = 0; head.type == MAP && i < head.number; i++, map = skip(map, 2)) {
        struct packed name = map;
        struct head text = read_head(&name);
        if (text.type == STRING && text.number == strlen(key) && !memcmp(name.at, key, text.number)) {
            return skip(map, 1);
        }
    }
    return (struct packed){0};
}

struct packed packed_element(struct packed array, uint64_t index) {
    struct head head = read_head(&array);
    return head.type == ARRAY && index < head.number ? skip(array, index) : (struct packed){0};
}

uint64_t packed_number(struct packed value) {
    struct head head = read_head(&value);
    return head.type == NUMBER || head.type == ARRAY ? head.number : 0;
}

char *packed_string(struct packed value) {
    struct head head = read_head(&value);
    if (head.type != STRING) return heap_zeroed(1);
    return memcpy(heap_zeroed(head.number + 1), value.at, head.number);
}

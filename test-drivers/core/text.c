#include "text.h"

#include <stdio.h>
#include <string.h>

#include "heap.h"

static char *extend(struct text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        text->bytes = heap_resize(text->bytes, text->capacity);
    }
    char *start = text->bytes + text->length;
    text->length += length;
    text->bytes[text->length] = '\0';
    return start;
}

void text_append(struct text *text, const void *bytes, size_t length) {
    char *start = extend(text, length);
    if (length) memcpy(start, bytes, length);
}

void text_vformat(struct text *text, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length >= 0) vsnprintf(extend(text, length), length + 1u, format, arguments);
}

void text_format(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

size_t text_export(const struct text *text, char *out, size_t capacity) {
    if (!out || !capacity) return 0;
    size_t length = text->length < capacity ? text->length : capacity - 1;
    if (length) memcpy(out, text->bytes, length);
    out[length] = '\0';
    return length;
}

void text_free(struct text *text) {
    free(text->bytes);
    *text = (struct text){0};
}

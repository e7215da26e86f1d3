/* A growing byte string, always followed by a NUL once anything was added. Needs no lock. */
#pragma once
#include <stdarg.h>
#include <stddef.h>

struct text {
    char *bytes;
    size_t length, capacity;
};

void text_append(struct text *text, const void *bytes, size_t length);
void text_vformat(struct text *text, const char *format, va_list arguments);
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Copies as much as fits, with a NUL, and returns the length copied. */
size_t text_export(const struct text *text, char *out, size_t capacity);
void text_free(struct text *text);

/* Declares an empty text that is freed at the end of the enclosing block. */
#define SCOPED_TEXT(name) __attribute__((cleanup(text_free))) struct text name = {0}

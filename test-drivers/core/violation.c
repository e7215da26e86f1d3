#include "violation.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "text.h"

/* A client that errs in a loop is still counted, but cannot fill the heap. */
enum { KEPT_BYTES = 1 << 20 };

static struct text lines;
static int count;
static _Thread_local const char *running = "";

void call_set_name(const char *name) { running = name; }

static void append_to_log_file(const struct text *line) {
    const char *path = getenv("GAMBOA_TEST_LOG");
    if (!path || !*path) return;
    /* One appending write per line keeps the lines of several processes whole. */
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || write(file, line->bytes, line->length) < 0) perror(path);
    if (file >= 0) close(file);
}

int violation(int status, const char *format, ...) {
    SCOPED_TEXT(line);
    text_format(&line, "%s: ", running);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    text_append(&line, "\n", 1);

    count++;
    if (lines.length < KEPT_BYTES) text_append(&lines, line.bytes, line.length);
    append_to_log_file(&line);
    return status;
}

int violations_take(char *text, size_t capacity) {
    int taken = count;
    text_export(&lines, text, capacity);
    text_free(&lines);
    count = 0;
    return taken;
}

/* Runs the real hiprtc on one request: `hiprtc-helper LIBRARY REQUEST ANSWER`. It is a process of
   its own because that library needs a newer libstdc++ than a client may already have loaded. */
#include <dlfcn.h>
#include <stdio.h>

#include "answer.h"
#include "core/heap.h"
#include "core/recording.h"

static void *library;
#define REAL(name) ((__typeof__(name) *)dlsym(library, #name))

struct list {
    int count;
    const char **items;
};

static struct list list_of(const struct text *request, enum field field) {
    struct list list = {0, heap_zeroed(request->length * sizeof *list.items)};
    for (const char *value = NULL; (value = recording_next(request, field, value));) {
        list.items[list.count++] = value;
    }
    return list;
}

static void write_answer(struct text *answer, hiprtcProgram program, hiprtcResult result,
                         struct list expressions) {
    struct answer_head head = {.result = result};
    size_t log_size = 0;
    if (!result) REAL(hiprtcGetCodeSize)(program, &head.code_size);
    REAL(hiprtcGetProgramLogSize)(program, &log_size);
    char *log = heap_zeroed(log_size + 1), *code = heap_zeroed(head.code_size);
    if (log_size) REAL(hiprtcGetProgramLog)(program, log);
    if (head.code_size) REAL(hiprtcGetCode)(program, code);

    text_append(answer, &head, sizeof head);
    text_format(answer, "%s%c", log, '\0');
    for (int i = 0; i < expressions.count; i++) {
        const char *lowered = "";
        if (!result) REAL(hiprtcGetLoweredName)(program, expressions.items[i], &lowered);
        text_format(answer, "%s%c", lowered, '\0');
    }
    text_append(answer, code, head.code_size);
}

int main(int count, char **arguments) {
    SCOPED_TEXT(request);
    if (count != 4 || !file_read(arguments[2], &request)) return puts("cannot read the request"), 1;
    if (!(library = dlopen(arguments[1], RTLD_NOW))) return puts(dlerror()), 1;

    struct list headers = list_of(&request, FIELD_HEADER), options = list_of(&request, FIELD_OPTION);
    struct list expressions = list_of(&request, FIELD_EXPRESSION);
    hiprtcProgram program;
    if (REAL(hiprtcCreateProgram)(&program, recording_next(&request, FIELD_SOURCE, NULL),
                                  recording_next(&request, FIELD_NAME, NULL), headers.count,
                                  headers.items, list_of(&request, FIELD_HEADER_NAME).items)) {
        return puts("hiprtcCreateProgram failed"), 1;
    }
    for (int i = 0; i < expressions.count; i++) {
        REAL(hiprtcAddNameExpression)(program, expressions.items[i]);
    }
    SCOPED_TEXT(answer);
    hiprtcResult result = REAL(hiprtcCompileProgram)(program, options.count, options.items);
    write_answer(&answer, program, result, expressions);
    return !file_publish(arguments[3], answer.bytes, answer.length);
}

#include "ptx.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/heap.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* Grows an array by one zeroed element and yields it. */
#define APPEND(array, count)                                         \
    ((array) = heap_resize(array, ((count) + 1) * sizeof *(array)),  \
     (__typeof__(array))memset(&(array)[(count)++], 0, sizeof *(array)))

struct variable {
    const char *name;
    size_t name_length, size, alignment;
};

struct parser {
    struct ptx *ptx;
    struct signature *kernel; /* whose header or body this line is in */
    const char *body;
    struct variable *shared; /* of the module, not of one kernel */
    int shared_count;
};

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static char *copy_name(const char *name) {
    size_t length = strspn(name, NAME_CHARACTERS);
    return memcpy(heap_zeroed(length + 1), name, length);
}

static size_t round_up(size_t value, size_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

/* Reads `.param .align 8 .b8 name[16]` and its kin. After `.ptr`, `.align` is the pointee's. */
static struct variable read_variable(const char *at) {
    struct variable variable = {0};
    bool pointer = false;
    for (; *at == '.'; at += strspn(at, " \t")) {
        char *end;
        if (starts_with(at, ".align")) {
            size_t alignment = strtoul(at + strlen(".align"), &end, 10);
            if (!pointer) variable.alignment = alignment;
            at = end;
            continue;
        }
        pointer |= starts_with(at, ".ptr");
        if (at[1] && strchr("bsuf", at[1]) && !variable.size) {
            variable.size = strtoul(at + 2, NULL, 10) / 8;
        }
        at += strcspn(at, " \t\n");
    }
    if (!variable.alignment) variable.alignment = variable.size ? variable.size : 1;
    variable.name = at;
    variable.name_length = strspn(at, NAME_CHARACTERS);
    at += variable.name_length;
    if (*at == '[') variable.size *= strtoul(at + 1, NULL, 10);
    return variable;
}

static void add_parameter(struct signature *kernel, struct variable variable) {
    size_t offset = round_up(kernel->argument_bytes, variable.alignment);
    *APPEND(kernel->parameters, kernel->parameter_count) =
        (struct parameter){offset, variable.size, variable.alignment};
    kernel->argument_bytes = offset + variable.size;
}

static void add_shared(struct signature *kernel, struct variable variable) {
    kernel->static_shared_bytes =
        round_up(kernel->static_shared_bytes, variable.alignment) + variable.size;
}

static void end_kernel(struct parser *parser, const char *end) {
    for (int i = 0; i < parser->shared_count; i++) {
        struct variable variable = parser->shared[i];
        if (memmem(parser->body, end - parser->body, variable.name, variable.name_length)) {
            add_shared(parser->kernel, variable);
        }
    }
    parser->kernel = NULL;
    parser->body = NULL;
}

static void read_kernel_line(struct parser *parser, const char *line, const char *word) {
    unsigned x, y = 1, z = 1;
    if (parser->body) {
        if (starts_with(word, ".shared")) add_shared(parser->kernel, read_variable(word));
        /* Nested blocks are indented. */
        if (*line == '}') end_kernel(parser, line);
    } else if (starts_with(word, ".param")) {
        add_parameter(parser->kernel, read_variable(word));
    } else if (sscanf(word, ".maxntid %u, %u, %u", &x, &y, &z) >= 1) {
        parser->kernel->max_threads = x * y * z;
    } else if (sscanf(word, ".reqntid %u, %u, %u", &x, &y, &z) >= 1) {
        memcpy(parser->kernel->block, (unsigned[]){x, y, z}, sizeof parser->kernel->block);
        parser->kernel->max_threads = x * y * z;
    } else if (sscanf(word, ".reqnctapercluster %u, %u, %u", &x, &y, &z) >= 1) {
        memcpy(parser->kernel->cluster, (unsigned[]){x, y, z}, sizeof parser->kernel->cluster);
    } else if (starts_with(word, ".explicitcluster")) {
        parser->kernel->needs_cluster = true;
    } else if (starts_with(word, ".blocksareclusters")) {
        parser->kernel->counts_clusters = true;
    } else if (*word == '{') {
        parser->body = line;
    }
}

static void read_external_function(struct ptx *ptx, const char *at) {
    static const char *const built_in[] = {"vprintf", "malloc", "free", "__assertfail"};
    at += strspn(at, " \t");
    if (*at == '(') at += strcspn(at, ")");
    char *name = copy_name(at + strspn(at, ") \t"));
    bool known = false;
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++) known |= !strcmp(name, built_in[i]);
    if (known || ptx->unresolved_function) {
        free(name);
    } else {
        ptx->unresolved_function = name;
    }
}

static void read_module_line(struct parser *parser, const char *word) {
    struct ptx *ptx = parser->ptx;
    struct program_interface *interface = &ptx->interface;
    if (starts_with(word, ".visible ") || starts_with(word, ".weak ")) word = strchr(word, ' ') + 1;
    if (starts_with(word, ".version ")) {
        char *dot;
        ptx->version = 10 * strtol(word + strlen(".version "), &dot, 10);
        if (*dot == '.') ptx->version += atoi(dot + 1);
    } else if (starts_with(word, ".target sm_")) {
        ptx->target = atoi(word + strlen(".target sm_"));
    } else if (starts_with(word, ".entry ")) {
        parser->kernel = APPEND(interface->kernels, interface->kernel_count);
        parser->kernel->name = copy_name(word + strlen(".entry "));
    } else if (starts_with(word, ".shared")) {
        *APPEND(parser->shared, parser->shared_count) = read_variable(word);
    } else if (starts_with(word, ".extern .shared")) {
        *APPEND(interface->dynamic_shared_names, interface->dynamic_shared_count) =
            copy_name(read_variable(word).name);
    } else if (starts_with(word, ".extern .func")) {
        read_external_function(ptx, word + strlen(".extern .func"));
    }
}

void ptx_parse(const char *text, struct ptx *ptx) {
    *ptx = (struct ptx){0};
    struct parser parser = {.ptx = ptx};
    for (const char *line = text; *line;) {
        const char *word = line + strspn(line, " \t");
        if (parser.kernel) {
            read_kernel_line(&parser, line, word);
        } else {
            read_module_line(&parser, word);
        }
        line = strchrnul(line, '\n');
        if (*line) line++;
    }
    free(parser.shared);
    ptx->interface.architecture = 10 * ptx->target;
}

void ptx_free(struct ptx *ptx) {
    struct program_interface *interface = &ptx->interface;
    for (int i = 0; i < interface->kernel_count; i++) {
        free(interface->kernels[i].name);
        free(interface->kernels[i].parameters);
    }
    for (int i = 0; i < interface->dynamic_shared_count; i++) free(interface->dynamic_shared_names[i]);
    free(interface->kernels);
    free(interface->dynamic_shared_names);
    free(ptx->unresolved_function);
    *ptx = (struct ptx){0};
}

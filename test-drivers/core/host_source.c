#include "host_source.h"

#include <string.h>

/* The Makefile joins the files of shim/ into this one. */
__asm__(".pushsection .rodata\n"
        "shim_text: .incbin \"shim.txt\"\n"
        ".byte 0\n"
        ".popsection");
extern const char shim_text[] __attribute__((visibility("hidden")));

const char *option_value(const struct text *recording, const char **option, const char *short_name,
                         const char *long_name) {
    const char *text = *option + strspn(*option, " ");
    const char *name = text[0] == '-' && text[1] == '-' ? long_name : short_name;
    if (strncmp(text, name, strlen(name))) return NULL;
    const char *value = text + strlen(name);
    value += strspn(value, "= ");
    if (*value) return value;
    const char *following = recording_next(recording, FIELD_OPTION, *option);
    return following ? (*option = following) : NULL;
}

static void write_define(struct text *out, const char *definition) {
    size_t name = strcspn(definition, "=");
    text_format(out, "#define %.*s %s\n", (int)name, definition,
                definition[name] ? definition + name + 1 : "1");
}

void host_source_write_body(struct text *out, const struct text *recording,
                            const struct program_interface *interface) {
    for (const char *option = NULL; (option = recording_next(recording, FIELD_OPTION, option));) {
        if (!strcmp(option, "--ftz=true") || !strcmp(option, "-fgpu-flush-denormals-to-zero")) {
            text_format(out, "#define __GAMBOA_FLUSH_TO_ZERO\n");
        }
    }
    /* Options come after the shim, so that a macro cannot rewrite it. */
    text_format(out, "%s\n%s", shim_text, interface->dialect ?: "");
    if (!interface->dialect) {
        text_format(out, "#define __CUDA_ARCH__ %d\n", interface->architecture);
        text_format(out, "#define __cluster_dims__(...)\n#define __block_size__(...)\n");
    }
    const char *value;
    for (const char *option = NULL; (option = recording_next(recording, FIELD_OPTION, option));) {
        if ((value = option_value(recording, &option, "-D", "--define-macro"))) {
            write_define(out, value);
        } else if ((value = option_value(recording, &option, "-U", "--undefine-macro"))) {
            text_format(out, "#undef %s\n", value);
        }
    }
    for (const char *option = NULL; (option = recording_next(recording, FIELD_OPTION, option));) {
        if ((value = option_value(recording, &option, "-include", "--pre-include"))) {
            text_format(out, "#include \"%s\"\n", value);
        }
    }
    text_format(out, "#line 1 \"kernel source\"\n%s\n\n",
                recording_next(recording, FIELD_SOURCE, NULL));
}

static void write_without_anonymous(struct text *out, const char *from, const char *to) {
    static const char anonymous[] = "(anonymous namespace)::";
    while (from < to) {
        if (!strncmp(from, anonymous, sizeof anonymous - 1)) {
            from += sizeof anonymous - 1;
        } else {
            text_append(out, from++, 1);
        }
    }
}

/* From `void ns::f<int>(int*)` makes `static_cast<void (*)(int*)>(&ns::f<int>)`, which picks the
   overload and instantiates the template. */
static void write_address(struct text *out, const char *name, const char *end) {
    if (end[-1] != ')') {
        text_format(out, "&::%.*s", (int)(end - name), name);
        return;
    }
    const char *parameters = end - 1;
    for (int depth = 1; depth && parameters > name;) {
        parameters--;
        depth += (*parameters == ')') - (*parameters == '(');
    }
    if (!strncmp(name, "void ", 5)) name += 5;
    text_format(out, "static_cast<void (*)");
    write_without_anonymous(out, parameters, end);
    text_format(out, ">(&");
    write_without_anonymous(out, name, parameters);
    text_format(out, ")");
}

void host_source_write_table(struct text *out, const struct program_interface *interface,
                             const char *declarations) {
    /* Preludes redefine words that demangled names spell in their usual meaning. */
    text_format(out, "#line 1 \"kernel table\"\n#undef long\n#undef char\n");
    for (int i = 0; i < interface->dynamic_shared_count; i++) {
        text_format(out, "__asm__(\".set %s, __gamboa_dynamic_shared\");\n",
                    interface->dynamic_shared_names[i]);
    }
    text_format(out, "__gamboa_thunk *const __gamboa_kernels[] = {\n");
    for (int i = 0; i < interface->kernel_count; i++) {
        const struct signature *kernel = &interface->kernels[i];
        const char *end = strchrnul(declarations, '\n');
        text_format(out, "__gamboa_call<");
        write_address(out, declarations, end);
        for (int p = 0; p < kernel->parameter_count; p++) {
            text_format(out, ", __gamboa_slot<%zu, %zu>", kernel->parameters[p].offset,
                        kernel->parameters[p].size);
        }
        text_format(out, ">,\n");
        declarations = *end ? end + 1 : end;
    }
    text_format(out, "nullptr};\n");
}

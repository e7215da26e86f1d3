/* libhiprtc.so.6: has the helper compile with the real hiprtc, keeps its answers on disk, and
   records each compilation under the code object that it produced. */
#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>

#include "answer.h"
#include "core/command.h"
#include "core/elf_size.h"
#include "core/heap.h"
#include "core/recording.h"

struct _hiprtcProgram {
    struct text inputs; /* the start of a recording */
    struct text answer; /* empty until compiled */
};

static const struct answer_head *head_of(hiprtcProgram program) {
    return (const struct answer_head *)program->answer.bytes;
}

static const char *log_of(hiprtcProgram program) {
    return program->answer.length ? (const char *)(head_of(program) + 1) : "";
}

static size_t code_size_of(hiprtcProgram program) {
    return program->answer.length ? head_of(program)->code_size : 0;
}

static const char *code_of(hiprtcProgram program) {
    return program->answer.bytes + program->answer.length - code_size_of(program);
}

static const char *real_library(void) {
    const char *chosen = getenv("GAMBOA_TEST_REAL_HIPRTC");
    return chosen && *chosen ? chosen : REAL_HIPRTC;
}

static bool ask_helper(const struct text *request, const char *folder, struct text *answer,
                       struct text *complaint) {
    Dl_info self;
    if (!dladdr((void *)ask_helper, &self)) return false;
    char *library = realpath(self.dli_fname, NULL);
    if (!library) return false;
    SCOPED_TEXT(command);
    SCOPED_TEXT(in);
    SCOPED_TEXT(out);
    text_format(&in, "%s/request", folder);
    text_format(&out, "%s/answer", folder);
    ADD_WORD(&command, "%.*s/../hip/hiprtc-helper", (int)(strrchr(library, '/') - library), library);
    ADD_WORD(&command, "%s%c%s%c%s", real_library(), '\0', in.bytes, '\0', out.bytes);
    free(library);
    return file_publish(in.bytes, request->bytes, request->length) &&
           command_run(&command, folder, complaint) && file_read(out.bytes, answer);
}

/* The key cannot cover files that the compiler finds by itself. */
static bool may_read_files(const struct text *request) {
    for (const char *option = NULL; (option = recording_next(request, FIELD_OPTION, option));) {
        if (!strncmp(option, "-I", 2) || strstr(option, "-include")) return true;
    }
    return strstr(recording_next(request, FIELD_SOURCE, NULL), "#include");
}

static digest key_of(const struct text *request) {
    struct stat compiler = {0};
    stat(real_library(), &compiler);
    digest key = digest_add(DIGEST_START, &compiler.st_size, sizeof compiler.st_size);
    key = digest_add(key, &compiler.st_mtime, sizeof compiler.st_mtime);
    return digest_add(key, request->bytes, request->length);
}

static void compile(const struct text *request, struct text *answer) {
    SCOPED_TEXT(cached);
    SCOPED_TEXT(folder);
    SCOPED_TEXT(complaint);
    cache_path(&cached, key_of(request), ".hiprtc");
    if (file_read(cached.bytes, answer)) return;
    text_format(&folder, "%s.XXXXXX", cached.bytes);
    if (mkdtemp(folder.bytes) && ask_helper(request, folder.bytes, answer, &complaint)) {
        /* A failure without a log may be the machine's fault rather than the source's. */
        const struct answer_head *head = (const struct answer_head *)answer->bytes;
        bool repeatable = !head->result || strstr((const char *)(head + 1), "error: ");
        if (repeatable && !may_read_files(request)) {
            file_publish(cached.bytes, answer->bytes, answer->length);
        }
    } else {
        text_free(answer);
        text_append(answer, &(struct answer_head){HIPRTC_ERROR_INTERNAL_ERROR, 0},
                    sizeof(struct answer_head));
        text_format(answer, "the recorder could not run the real hiprtc: %s", complaint.bytes ?: "");
    }
    folder_remove(folder.bytes);
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *handle, const char *source, const char *name,
                                 int header_count, const char **headers, const char **header_names) {
    if (!handle) return HIPRTC_ERROR_INVALID_PROGRAM;
    if (!source || header_count < 0 || (header_count && !(headers && header_names))) {
        return HIPRTC_ERROR_INVALID_INPUT;
    }
    hiprtcProgram program = *handle = heap_zeroed(sizeof *program);
    recording_add(&program->inputs, FIELD_SOURCE, source);
    if (name) recording_add(&program->inputs, FIELD_NAME, name);
    for (int i = 0; i < header_count; i++) {
        recording_add(&program->inputs, FIELD_HEADER_NAME, header_names[i]);
        recording_add(&program->inputs, FIELD_HEADER, headers[i]);
    }
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *handle) {
    if (!handle || !*handle) return HIPRTC_ERROR_INVALID_INPUT;
    text_free(&(*handle)->inputs);
    text_free(&(*handle)->answer);
    free(*handle);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression) {
    if (!program || !expression) return HIPRTC_ERROR_INVALID_INPUT;
    if (program->answer.length) return HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    recording_add(&program->inputs, FIELD_EXPRESSION, expression);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char **options) {
    if (!program || (count > 0 && !options)) return HIPRTC_ERROR_INVALID_INPUT;
    SCOPED_TEXT(recording);
    text_append(&recording, program->inputs.bytes, program->inputs.length);
    for (int i = 0; i < count; i++) recording_add(&recording, FIELD_OPTION, options[i]);
    text_free(&program->answer);
    compile(&recording, &program->answer);
    if (head_of(program)->result) return head_of(program)->result;

    recording_add(&recording, FIELD_METADATA, "in the code object");
    size_t size = elf_size(code_of(program), code_size_of(program));
    bool saved = recording_save(&recording, digest_add(DIGEST_START, code_of(program), size));
    return saved ? HIPRTC_SUCCESS : HIPRTC_ERROR_INTERNAL_ERROR;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression, const char **name) {
    if (!program || !expression || !name) return HIPRTC_ERROR_INVALID_INPUT;
    if (!code_size_of(program)) return HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const char *lowered = log_of(program);
    for (const char *at = NULL; (at = recording_next(&program->inputs, FIELD_EXPRESSION, at));) {
        lowered += strlen(lowered) + 1;
        if (strcmp(at, expression)) continue;
        *name = lowered;
        return HIPRTC_SUCCESS;
    }
    return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

/* As in the real library, neither the size nor the log includes a NUL. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size) {
    if (!program || !size) return HIPRTC_ERROR_INVALID_INPUT;
    *size = strlen(log_of(program));
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *out) {
    if (!program || !out) return HIPRTC_ERROR_INVALID_INPUT;
    memcpy(out, log_of(program), strlen(log_of(program)));
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size) {
    if (!program || !size) return HIPRTC_ERROR_INVALID_INPUT;
    *size = code_size_of(program);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *out) {
    if (!program || !out) return HIPRTC_ERROR_INVALID_INPUT;
    if (code_size_of(program)) memcpy(out, code_of(program), code_size_of(program));
    return HIPRTC_SUCCESS;
}

/* What 6.3.3 reports, which is not its release. */
hiprtcResult hiprtcVersion(int *major, int *minor) {
    if (!major || !minor) return HIPRTC_ERROR_INVALID_INPUT;
    *major = 9;
    *minor = 0;
    return HIPRTC_SUCCESS;
}

const char *hiprtcGetErrorString(hiprtcResult result) {
#define STATUS(name) if (result == name) return #name;
#include "hiprtc_errors.inc"
    return result == HIPRTC_SUCCESS ? "HIPRTC_SUCCESS" : "Invalid HIPRTC error code";
}

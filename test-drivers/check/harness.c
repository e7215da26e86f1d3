#include "harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CASES = 256, SECONDS_PER_CASE = 120 };

static struct test_case {
    const char *name, *violation;
    void (*body)(void);
    enum start start;
} cases[MAX_CASES];
static int case_count;

CUcontext primary;
CUstream stream, other_stream;
CUevent event;
CUdeviceptr device;
CUmodule module;
int *pinned;

void case_register(const char *name, void (*body)(void), enum start start, const char *violation) {
    if (case_count == MAX_CASES) abort();
    cases[case_count++] = (struct test_case){name, violation, body, start};
}

void case_fail(const char *file, int line, const char *what, long actual) {
    char text[4096];
    gamboa_test_violations(text, sizeof text);
    fprintf(stderr, "%s:%d: %s gave %ld\n%s", file, line, what, actual, text);
    _exit(1);
}

CUcontext push_new_context(void) {
    CUcontext context;
    OK(cuCtxCreate(&context, NULL, 0, 1));
    return context;
}

void *map_pages(size_t size, int protection) {
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    return pages;
}

int read_int(CUdeviceptr address) {
    int value;
    OK(cuMemcpyDtoHAsync(&value, address, sizeof value, stream));
    return value;
}

/* The kernel reports a bad address with an error instead of a signal. */
bool host_can_read(CUdeviceptr address) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    bool readable = write(ends[1], (void *)address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static void *call_body(void *body) {
    ((void (*)(void))body)();
    return NULL;
}

void on_other_thread(void (*body)(void)) {
    pthread_t thread;
    EQUAL(0, pthread_create(&thread, NULL, call_body, (void *)body));
    pthread_join(thread, NULL);
}

static void set_up(void) {
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    OK(cuCtxPushCurrent(primary));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuStreamCreate(&other_stream, CU_STREAM_NON_BLOCKING));
    OK(cuEventCreate(&event, 0));
    OK(cuMemAlloc(&device, BYTES));
    OK(cuMemHostAlloc((void **)&pinned, BYTES, CU_MEMHOSTALLOC_DEVICEMAP));
}

static void tear_down(void) {
    OK(cuCtxSynchronize());
    if (module) OK(cuModuleUnload(module));
    OK(cuMemFreeHost(pinned));
    OK(cuMemFree(device));
    OK(cuEventDestroy(event));
    OK(cuStreamDestroy(other_stream));
    OK(cuStreamDestroy(stream));
    OK(cuCtxPopCurrent(NULL));
    EQUAL(0, gamboa_test_context_depth());
    EQUAL(0, gamboa_test_leaks(NULL, 0));
}

static bool run(const struct test_case *test) {
    alarm(SECONDS_PER_CASE);
    if (test->start == WITH_FIXTURE) set_up();
    test->body();
    if (test->start == WITH_FIXTURE && !test->violation) tear_down();
    char text[4096];
    int count = gamboa_test_violations(text, sizeof text);
    if (test->violation ? count == 1 && strstr(text, test->violation) : count == 0) return true;
    fprintf(stderr, "expected %s, but the log has:\n%s", test->violation ?: "no violation", text);
    return false;
}

/* An argument picks the cases whose names contain it. */
int main(int count, char **arguments) {
    unsetenv("GAMBOA_TEST_LOG");
    int passed = 0, failed = 0;
    for (struct test_case *test = cases; test < cases + case_count; test++) {
        if (count > 1 && !strstr(test->name, arguments[1])) continue;
        pid_t child = fork();
        if (child == 0) _exit(!run(test));
        int status = -1;
        if (child > 0) waitpid(child, &status, 0);
        if (status) fprintf(stderr, "FAILED %s (wait status %#x)\n", test->name, status);
        status ? failed++ : passed++;
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}

#include "harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CASES = 256, SECONDS_PER_CASE = 60 };

static struct test_case {
    const char *name, *violation;
    void (*body)(void);
    enum start start;
} cases[MAX_CASES];
static int case_count;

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

void *map_pages(size_t size, int protection) {
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    return pages;
}

/* The kernel reports a bad address with an error instead of a signal. */
bool host_can_read(uintptr_t address) {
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

static bool run(const struct test_case *test) {
    alarm(SECONDS_PER_CASE);
    if (test->start == WITH_FIXTURE) fixture_set_up();
    test->body();
    if (test->start == WITH_FIXTURE && !test->violation) {
        fixture_tear_down();
        EQUAL(0, gamboa_test_context_depth());
        EQUAL(0, gamboa_test_leaks(NULL, 0));
    }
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
    printf("%s: %d passed, %d failed\n", basename(arguments[0]), passed, failed);
    return failed || !passed;
}

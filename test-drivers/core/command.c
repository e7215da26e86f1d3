#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "cache.h"
#include "heap.h"

static bool spawn_and_wait(char **words, const char *output, struct text *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child;
    int error = posix_spawnp(&child, words[0], &actions, NULL, words, environ), status = 1;
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        text_format(log, "cannot start %s: %s\n", words[0], strerror(error));
        return false;
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

bool command_run(const struct text *command, const char *folder, struct text *output) {
    char **words = heap_zeroed((command->length + 1) * sizeof *words);
    size_t count = 0;
    for (size_t at = 0; at < command->length; at += strlen(command->bytes + at) + 1) {
        words[count++] = command->bytes + at;
    }
    SCOPED_TEXT(path);
    text_format(&path, "%s/output", folder);
    bool succeeded = spawn_and_wait(words, path.bytes, output);
    free(words);
    return file_read(path.bytes, output) && succeeded;
}

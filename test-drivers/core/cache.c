#include "cache.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct text folder;

digest digest_add(digest sum, const void *bytes, size_t size) {
    const digest prime = ((digest)1 << 88) | 0x13b;
    for (size_t i = 0; i < size; i++) sum = (sum ^ ((const unsigned char *)bytes)[i]) * prime;
    return sum;
}

/* Libraries lie one folder below the build folder, so all of them arrive at the same cache. */
static void locate_folder(void) {
    const char *chosen = getenv("GAMBOA_TEST_CACHE");
    Dl_info self;
    char *library = dladdr(&folder, &self) ? realpath(self.dli_fname, NULL) : NULL;
    if (chosen && *chosen) {
        text_format(&folder, "%s", chosen);
    } else if (library) {
        text_format(&folder, "%.*s/../cache", (int)(strrchr(library, '/') - library), library);
    } else {
        text_format(&folder, "cache");
    }
    free(library);
}

static void create_parents(const char *path) {
    SCOPED_TEXT(parent);
    text_format(&parent, "%s", path);
    for (char *slash = parent.bytes; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent.bytes, 0777);
        *slash = '/';
    }
}

void cache_path(struct text *path, digest key, const char *suffix) {
    static pthread_once_t located = PTHREAD_ONCE_INIT;
    pthread_once(&located, locate_folder);
    text_format(path, "%s/%016llx%016llx%s", folder.bytes, (unsigned long long)(key >> 64),
                (unsigned long long)key, suffix);
    if (access(folder.bytes, F_OK)) create_parents(path->bytes);
}

bool file_read(const char *path, struct text *content) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char chunk[4096];
    size_t size;
    do {
        size = fread(chunk, 1, sizeof chunk, file);
        text_append(content, chunk, size);
    } while (size);
    bool whole = !ferror(file);
    fclose(file);
    return whole;
}

bool file_publish(const char *path, const void *bytes, size_t size) {
    SCOPED_TEXT(draft);
    text_format(&draft, "%s.XXXXXX", path);
    create_parents(path);
    int file = mkostemp(draft.bytes, O_CLOEXEC);
    if (file < 0) return false;
    bool written = write(file, bytes, size) == (ssize_t)size && !fchmod(file, 0644);
    if (!close(file) && written && !rename(draft.bytes, path)) return true;
    unlink(draft.bytes);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void folder_remove(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

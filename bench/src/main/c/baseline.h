/* What a C programmer would write for each benchmark. There is one implementation per runtime.
 *
 * Every function returns 0, or the status of the first driver call that failed. The timed ones
 * repeat their operation `count` times, so that Java pays one downcall for the whole loop. */
#ifndef BASELINE_H
#define BASELINE_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

enum { LIBRARY_MISSING = -9001, SYMBOL_MISSING = -9002, DEVICE_MISSING = -9003 };
enum { FIRST_COPY_BYTES = 4096 };

/* Java allocates this as an array of words and fills it as CBaseline.Field lists them. */
struct baseline {
  /* Given. */
  void *context;
  void *device;
  /* Made by baseline_open. */
  void *stream;
  /* Given before baseline_prepare: the kernel's arguments. It runs as one group of `items`. */
  void *input;
  void *sums;
  intptr_t scale;
  intptr_t items;
  /* Made by baseline_prepare. */
  void *program;
  void *kernel;
};

int baseline_load(const char *library);
/* All that follows runs between these two, which make the context current where there is one. */
int baseline_enter(struct baseline *s);
int baseline_leave(struct baseline *s);
int baseline_open(struct baseline *s);
int baseline_prepare(struct baseline *s, const char *code, const char *kernel_name);
/* Makes the driver's pool, if it has one, keep what is freed. */
int baseline_keep_pool(struct baseline *s);
int baseline_close(struct baseline *s);

int baseline_upload(struct baseline *s, const void *host, void *buffer, size_t bytes, int count);
int baseline_download(struct baseline *s, void *buffer, void *host, size_t bytes, int count);
int baseline_copy(struct baseline *s, void *source, void *target, size_t bytes, int count);
int baseline_allocate_pooled(struct baseline *s, size_t bytes, int count);
int baseline_allocate_fresh(struct baseline *s, size_t bytes, int count);
int baseline_allocate_pinned(struct baseline *s, size_t bytes, int count);
int baseline_allocate_and_write(struct baseline *s, const void *host, size_t bytes, int count);
int baseline_launch(struct baseline *s, size_t launches_per_wait, int count);

/* Finds the platform and device indexes under which another process finds the same device. */
int baseline_locate(struct baseline *s, int position[2]);
/* Does all that a new process needs to finish one upload. */
int baseline_first_copy(int platform, int device, const void *host);

#define TRY(call)           \
  do {                      \
    int status_ = (call);   \
    if (status_ != 0) {     \
      return status_;       \
    }                       \
  } while (0)

/* For the lists of driver functions: DECLARE makes a pointer, BIND sets it from `handle`. */
#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
#define BIND(result, name, ...) name = dlsym(handle, QUOTED(name));
#define QUOTED(name) #name
#define REQUIRE(result, name, ...) \
  if (name == NULL) {              \
    return SYMBOL_MISSING;         \
  }

#endif

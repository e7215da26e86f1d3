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
enum { FIRST_COPY_BYTES = 4096, STAGES = 3, SLOTS = 3, STATE_WORDS = 32 };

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
  /* Made by baseline_open_stages: a stream for each, and its latest event on each slot. */
  void *stages[STAGES];
  void *events[STAGES][SLOTS];
  /* Made by baseline_open_blas. */
  void *blas;
};
_Static_assert(sizeof(struct baseline) <= STATE_WORDS * sizeof(void *), "as CBaseline allocates it");

int baseline_load(const char *library);
/* Waits for the stream, for a caller that has no context current. */
int baseline_synchronize(struct baseline *s, int count);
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

int baseline_open_stages(struct baseline *s);
int baseline_close_stages(struct baseline *s);
int baseline_hand_over(struct baseline *s, size_t launches_per_wait, int count);
int baseline_pipeline(struct baseline *s, const char *in, char *out, void *const slots[SLOTS],
                      size_t chunk_bytes, size_t chunks, size_t group, int count);

int baseline_open_blas(struct baseline *s, const char *library);
int baseline_close_blas(struct baseline *s);
/* c = a b, for row-major matrices of n by n floats. */
int baseline_gemm(struct baseline *s, void *a, void *b, void *c, size_t n, int count);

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

/* Prints the nanoseconds from main to the first finished copy. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "baseline.h"

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int main(int argc, char **argv) {
  int64_t start = now();
  if (argc != 4) {
    fprintf(stderr, "usage: %s PLATFORM DEVICE LIBRARY\n", argv[0]);
    return 2;
  }
  static char host[FIRST_COPY_BYTES];
  memset(host, 1, sizeof host);
  int status = baseline_load(argv[3]);
  if (status == 0) {
    status = baseline_first_copy(atoi(argv[1]), atoi(argv[2]), host);
  }
  if (status != 0) {
    fprintf(stderr, "the first copy failed with status %d\n", status);
    return 1;
  }
  printf("%lld\n", (long long)(now() - start));
  return 0;
}

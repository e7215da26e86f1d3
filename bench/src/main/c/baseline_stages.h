/* The loops over several streams, with events placed by hand. They are the same on every runtime:
 * the including file defines the static functions that they call. */

enum { UPLOAD, COMPUTE, DOWNLOAD };

int baseline_synchronize(struct baseline *s, int count) {
  TRY(baseline_enter(s));
  while (count-- > 0) {
    TRY(finish(s->stream));
  }
  return baseline_leave(s);
}

int baseline_open_stages(struct baseline *s) {
  for (int stage = 0; stage < STAGES; stage++) {
    TRY(create_stream(s, &s->stages[stage]));
  }
  return 0;
}

int baseline_close_stages(struct baseline *s) {
  for (int stage = 0; stage < STAGES; stage++) {
    for (int slot = 0; slot < SLOTS; slot++) {
      TRY(s->events[stage][slot] == NULL ? 0 : destroy_event(s->events[stage][slot]));
    }
    TRY(destroy_stream(s->stages[stage]));
  }
  return 0;
}

int baseline_hand_over(struct baseline *s, size_t launches_per_wait, int count) {
  while (count-- > 0) {
    for (size_t i = 0; i < launches_per_wait; i++) {
      size_t own = i % 2, other = 1 - own;
      if (i > 0) {
        TRY(record(s->stages[other], &s->events[other][0]));
        TRY(wait_for(s->stages[own], s->events[other][0]));
      }
      TRY(launch_on(s, s->stages[own]));
    }
    TRY(finish(s->stages[(launches_per_wait - 1) % 2]));
  }
  return 0;
}

int baseline_pipeline(struct baseline *s, const char *in, char *out, void *const slots[SLOTS],
                      size_t chunk_bytes, size_t chunks, size_t group, int count) {
  void *up = s->stages[UPLOAD], *compute = s->stages[COMPUTE], *down = s->stages[DOWNLOAD];
  while (count-- > 0) {
    for (size_t chunk = 0; chunk < chunks; chunk++) {
      size_t slot = chunk % SLOTS, at = chunk * chunk_bytes;
      if (chunk >= SLOTS) {
        TRY(wait_for(up, s->events[DOWNLOAD][slot]));
      }
      TRY(queue_upload(up, in + at, slots[slot], chunk_bytes));
      TRY(record(up, &s->events[UPLOAD][slot]));
      TRY(wait_for(compute, s->events[UPLOAD][slot]));
      TRY(launch_in_place(s, compute, slots[slot], chunk_bytes / sizeof(int32_t), group));
      TRY(record(compute, &s->events[COMPUTE][slot]));
      TRY(wait_for(down, s->events[COMPUTE][slot]));
      TRY(queue_download(down, slots[slot], out + at, chunk_bytes));
      TRY(record(down, &s->events[DOWNLOAD][slot]));
    }
    TRY(finish(down));
  }
  return 0;
}

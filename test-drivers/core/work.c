#include "work.h"

#include "heap.h"

void *work_create(size_t size, void (*run)(struct work *, struct domain *)) {
    struct work *work = heap_zeroed(size);
    work->run = run;
    work->references = 1;
    return work;
}

void work_add_use(struct work *work, struct object *object) {
    work->uses = heap_resize(work->uses, (work->use_count + 1) * sizeof *work->uses);
    work->uses[work->use_count++] = object;
}

struct work *work_retain(struct work *work) {
    work->references++;
    return work;
}

void work_release(struct work *work) {
    if (!work || --work->references) return;
    if (work->destroy) work->destroy(work);
    free(work->uses);
    free(work);
}

struct object *work_dead_use(const struct work *work) {
    for (int i = 0; i < work->use_count; i++) {
        if (!work->uses[i]->alive) return work->uses[i];
    }
    return NULL;
}

#include "copy.h"

#include "capture.h"

static bool on_device(struct place place) {
    return place.allocation && place.allocation->kind == MEMORY_DEVICE;
}

static bool on_host(struct place place) {
    return !on_device(place) && !(place.allocation && place.allocation->kind == MEMORY_MANAGED);
}

static bool waits_for_copy(struct place to, struct place from, enum timing timing) {
    if (timing == BLOCKING) return !on_device(to) || (from.allocation && !on_device(from));
    if (!to.allocation) return on_host(from) || !transfer_settings.defer_pageable;
    return !from.allocation && on_host(to);
}

static int submit_staged(struct stream *stream, struct place to, struct place from,
                         struct extent extent, enum timing timing) {
    if (timing == BLOCKING) TRY(stream_await(stream));
    struct work *work = copy_create_staged(to, from, extent);
    if (!work) return STATUS_OUT_OF_MEMORY;
    if (work_dead_use(work)) {
        work_release(work);
        return violation(STATUS_INVALID_VALUE, "the destination was freed during the call");
    }
    stream_submit(stream, work);
    return STATUS_OK;
}

int copy_rows(struct end destination, struct end source, struct extent extent,
              void *handle, enum timing timing) {
    struct stream *stream;
    TRY(stream_usable(handle, &stream));
    if (timing == BLOCKING) TRY(capture_check_unsafe_call());
    if (!extent.width || !extent.height) return STATUS_OK;

    struct place to = {destination.address, NULL, destination.pitch};
    struct place from = {source.address, NULL, source.pitch};
    if (!place_resolve_rows(&to, extent, destination.side, true) ||
        !place_resolve_rows(&from, extent, source.side, false)) {
        return STATUS_INVALID_VALUE;
    }
    if (places_overlap(to, from, extent)) {
        return violation(STATUS_INVALID_VALUE, "source and destination overlap");
    }
    if (!to.allocation || !from.allocation) {
        TRY(capture_forbid(stream, "a copy of pageable memory"));
    }
    bool vendor_waits = (manners.pinned_copies_wait && on_host(to) && on_host(from)) ||
                        (manners.managed_copies_wait && !on_device(to) && !on_device(from));
    bool waits = waits_for_copy(to, from, timing) || (vendor_waits && !stream->capture);
    if (!waits && !from.allocation && (timing == BLOCKING || !transfer_settings.defer_pageable)) {
        return submit_staged(stream, to, from, extent, timing);
    }
    stream_submit(stream, copy_create(to, from, extent));
    return waits ? stream_await(stream) : STATUS_OK;
}

int copy(struct end destination, struct end source, size_t size, void *handle,
         enum timing timing) {
    return copy_rows(destination, source, (struct extent){size, 1}, handle, timing);
}

int fill(uintptr_t address, uint32_t pattern, size_t width, size_t count,
         void *handle, enum timing timing) {
    struct stream *stream;
    TRY(stream_usable(handle, &stream));
    REQUIRE(address % width == 0);
    REQUIRE(count <= SIZE_MAX / width);
    if (count == 0) return STATUS_OK;
    struct place to;
    if (!place_resolve(&to, address, count * width, SIDE_DEVICE, true)) {
        return STATUS_INVALID_VALUE;
    }
    if (!memory_reachable_from(to.allocation, &stream->context->domain)) {
        return violation(STATUS_INVALID_VALUE, "the fill is of another context's %s",
                         object_label(&to.allocation->object));
    }
    enum host_fill manner = on_device(to) ? HOST_FILL_QUEUED : host_fill_manner();
    struct work *work = fill_create(to, count * width, pattern, width);
    work->runs_at_instantiation = manner == HOST_FILL_WAITS_AND_LEAVES_GRAPHS;
    bool waits = (timing == BLOCKING && on_host(to)) || (manner != HOST_FILL_QUEUED && !stream->capture);
    stream_submit(stream, work);
    return waits ? stream_await(stream) : STATUS_OK;
}

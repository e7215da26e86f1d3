#include "image.h"

#include <elf.h>
#include <string.h>

#include "core/address_space.h"
#include "core/recording.h"
#include "hardware.h"
#include "image_key.h"

enum { NEWEST_PTX = POSED_VERSION >= 13000 ? 90 : 74 };

/* The fatbin format has no public header; these are the fields seen in libnvfatbin's output. */
#define FATBIN_MAGIC 0xba55ed50u
enum { FATBIN_PTX = 1, FATBIN_CUBIN = 2 };

struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t content_size;
};

struct fatbin_entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t content_size;
    uint32_t compressed_size, unused[2], architecture;
};

#define REFUSE(status, ...) (text_format(log, "error   : " __VA_ARGS__), (status))

void image_free(struct image *image) {
    text_free(&image->recording);
    ptx_free(&image->ptx);
}

static bool recall(struct image *image, digest key) {
    if (!recording_load(&image->recording, key)) return false;
    ptx_parse(recording_next(&image->recording, FIELD_METADATA, NULL), &image->ptx);
    return true;
}

static CUresult identify_ptx(const char *text, size_t length, struct image *image, struct text *log) {
    if (!recall(image, image_key_of_ptx(text, length))) {
        return REFUSE(CUDA_ERROR_INVALID_PTX,
                      "the PTX is damaged, or the recording NVRTC did not produce it");
    }
    const struct ptx *ptx = &image->ptx;
    if (ptx->version > NEWEST_PTX) {
        return REFUSE(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "PTX %d.%d is newer than this driver's %d.%d",
                      ptx->version / 10, ptx->version % 10, NEWEST_PTX / 10, NEWEST_PTX % 10);
    }
    if (ptx->target > ARCHITECTURE) {
        return REFUSE(CUDA_ERROR_INVALID_PTX, "PTX for sm_%d cannot be compiled for sm_%d",
                      ptx->target, ARCHITECTURE);
    }
    if (ptx->unresolved_function) {
        return REFUSE(CUDA_ERROR_INVALID_PTX, "Unresolved extern function '%s'",
                      ptx->unresolved_function);
    }
    return CUDA_SUCCESS;
}

static CUresult identify_cubin(const char *bytes, size_t available, struct image *image,
                               struct text *log) {
    size_t size = elf_size(bytes, available);
    if (!size || !recall(image, image_key_of_cubin(bytes, size))) {
        return REFUSE(CUDA_ERROR_INVALID_IMAGE,
                      "the cubin is damaged, or the recording NVRTC did not produce it");
    }
    if (image->ptx.target == ARCHITECTURE) return CUDA_SUCCESS;
    return REFUSE(CUDA_ERROR_NO_BINARY_FOR_GPU, "a cubin for sm_%d does not run on sm_%d",
                  image->ptx.target, ARCHITECTURE);
}

/* The matching cubin comes first, and then the newest PTX that the device can take. */
static unsigned preference(const struct fatbin_entry *entry) {
    if (entry->kind == FATBIN_CUBIN && entry->architecture == ARCHITECTURE) return ARCHITECTURE + 1;
    return entry->kind == FATBIN_PTX && entry->architecture <= ARCHITECTURE ? entry->architecture : 0;
}

static CUresult identify_fatbin(const char *bytes, size_t available, struct image *image,
                                struct text *log) {
    struct fatbin_header header = {0};
    if (available >= sizeof header) memcpy(&header, bytes, sizeof header);
    if (header.header_size != sizeof header || header.content_size > available - sizeof header) {
        return REFUSE(CUDA_ERROR_INVALID_IMAGE, "the fatbin's header is damaged");
    }
    struct fatbin_entry best = {0};
    const char *content = NULL, *at = bytes + sizeof header, *end = at + header.content_size;
    while (at < end) {
        struct fatbin_entry entry = {0};
        size_t left = end - at;
        if (left >= sizeof entry) memcpy(&entry, at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left ||
            entry.content_size > left - entry.header_size) {
            return REFUSE(CUDA_ERROR_INVALID_IMAGE, "an entry of the fatbin is damaged");
        }
        if (preference(&entry) > preference(&best)) best = entry, content = at + entry.header_size;
        at += entry.header_size + entry.content_size;
    }
    if (!content) {
        return REFUSE(CUDA_ERROR_NO_BINARY_FOR_GPU, "the fatbin has nothing for sm_%d", ARCHITECTURE);
    }
    if (best.compressed_size) {
        return REFUSE(CUDA_ERROR_NOT_SUPPORTED, "the test driver reads only uncompressed fatbins");
    }
    if (best.kind == FATBIN_CUBIN) return identify_cubin(content, best.content_size, image, log);
    return identify_ptx(content, strnlen(content, best.content_size), image, log);
}

CUresult image_identify(const char *bytes, struct image *image, struct text *log) {
    /* An image comes without a length, and a damaged one must not lead off its mapping. */
    size_t available = host_accessible_bytes((uintptr_t)bytes, false);
    uint32_t magic = 0;
    if (available >= sizeof magic) memcpy(&magic, bytes, sizeof magic);
    if (magic == FATBIN_MAGIC) return identify_fatbin(bytes, available, image, log);
    if (!memcmp(&magic, ELFMAG, SELFMAG)) return identify_cubin(bytes, available, image, log);

    size_t length = strnlen(bytes, available);
    if (!memmem(bytes, length, ".version", strlen(".version"))) {
        return REFUSE(CUDA_ERROR_INVALID_IMAGE, "the image is not PTX, a cubin or a fatbin");
    }
    if (length == available) return REFUSE(CUDA_ERROR_INVALID_PTX, "the PTX does not end in NUL");
    return identify_ptx(bytes, length, image, log);
}

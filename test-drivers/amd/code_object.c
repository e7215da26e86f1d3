#include "code_object.h"

#include <elf.h>
#include <string.h>

#include "core/elf_size.h"
#include "core/heap.h"
#include "msgpack.h"

enum {
    OSABI_HSA = 64,
    METADATA_NOTE = 32,
    MACHINE_MASK = 0xff,
    XNACK_MASK = 0x300,
    XNACK_ON = 0x300,
    SRAMECC_MASK = 0xc00,
    SRAMECC_OFF = 0x800,
};

static bool read_at(struct image image, size_t offset, void *out, size_t size) {
    if (offset > image.size || size > image.size - offset) return false;
    memcpy(out, image.bytes + offset, size);
    return true;
}

static bool starts_with(struct image image, const char *magic) {
    return image.size >= strlen(magic) && !strncmp(image.bytes, magic, strlen(magic));
}

static enum verdict read_header(struct image image, const struct card *card, Elf64_Ehdr *header) {
    if (!starts_with(image, ELFMAG) || !read_at(image, 0, header, sizeof *header) ||
        header->e_machine != EM_AMDGPU || header->e_ident[EI_OSABI] != OSABI_HSA ||
        header->e_type != ET_DYN) {
        return IMAGE_INVALID;
    }
    unsigned flags = header->e_flags;
    bool fits = (flags & MACHINE_MASK) == card->elf_machine && (flags & XNACK_MASK) != XNACK_ON &&
                (flags & SRAMECC_MASK) != SRAMECC_OFF;
    return fits ? IMAGE_GOOD : IMAGE_FOR_OTHER_CARD;
}

enum verdict bundle_select(struct image *image, const struct card *card) {
    static const char magic[] = "__CLANG_OFFLOAD_BUNDLE__";
    if (starts_with(*image, "CCOB")) return IMAGE_UNSUPPORTED;
    if (!starts_with(*image, magic)) return IMAGE_GOOD;
    uint64_t count;
    size_t at = strlen(magic);
    if (!read_at(*image, at, &count, sizeof count)) return IMAGE_INVALID;
    for (at += sizeof count; count--;) {
        struct { uint64_t offset, size, name_length; } entry;
        if (!read_at(*image, at, &entry, sizeof entry)) return IMAGE_INVALID;
        at += sizeof entry;
        if (entry.name_length > image->size - at || entry.offset > image->size ||
            entry.size > image->size - entry.offset) {
            return IMAGE_INVALID;
        }
        struct image content = {image->bytes + entry.offset, entry.size};
        Elf64_Ehdr header;
        if (memmem(image->bytes + at, entry.name_length, card->processor, strlen(card->processor)) &&
            read_header(content, card, &header) == IMAGE_GOOD) {
            *image = content;
            return IMAGE_GOOD;
        }
        at += entry.name_length;
    }
    return IMAGE_FOR_OTHER_CARD;
}

static size_t padded(size_t size) { return (size + 3) & ~(size_t)3; }

static struct packed find_metadata(struct image image, const Elf64_Ehdr *header) {
    Elf64_Phdr segment;
    Elf64_Nhdr note;
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (!read_at(image, header->e_phoff + i * sizeof segment, &segment, sizeof segment)) break;
        if (segment.p_type != PT_NOTE) continue;
        for (size_t at = segment.p_offset; at - segment.p_offset < segment.p_filesz &&
                                           read_at(image, at, &note, sizeof note);) {
            size_t content = at + sizeof note + padded(note.n_namesz);
            at = content + padded(note.n_descsz);
            if (note.n_type != METADATA_NOTE || at > image.size) continue;
            const unsigned char *start = (const unsigned char *)image.bytes + content;
            return (struct packed){start, start + note.n_descsz};
        }
    }
    return (struct packed){0};
}

static size_t number(struct packed map, const char *key) {
    return packed_number(packed_member(map, key));
}

static void read_arguments(struct packed list, struct signature *kernel, struct kernel_layout *layout) {
    size_t count = packed_number(list);
    kernel->parameters = heap_zeroed(count * sizeof *kernel->parameters);
    layout->hidden = heap_zeroed(count * sizeof *layout->hidden);
    for (size_t i = 0; i < count; i++) {
        struct packed argument = packed_element(list, i);
        size_t offset = number(argument, ".offset"), size = number(argument, ".size");
        char *kind = packed_string(packed_member(argument, ".value_kind"));
        if (!strncmp(kind, "hidden_", 7)) {
            layout->hidden[layout->hidden_count++] = (struct hidden_argument){kind, offset, size};
            continue;
        }
        free(kind);
        /* The metadata gives no alignment; all that matters is whether a pointer could be inside. */
        size_t alignment = (offset | size) % sizeof(void *) ? 1 : sizeof(void *);
        kernel->parameters[kernel->parameter_count++] = (struct parameter){offset, size, alignment};
        kernel->argument_bytes = offset + size;
    }
}

static void read_kernel(struct packed map, struct signature *kernel, struct kernel_layout *layout) {
    kernel->name = packed_string(packed_member(map, ".name"));
    kernel->static_shared_bytes = number(map, ".group_segment_fixed_size");
    kernel->max_threads = number(map, ".max_flat_workgroup_size");
    layout->symbol = packed_string(packed_member(map, ".symbol"));
    layout->kernarg_bytes = number(map, ".kernarg_segment_size");
    layout->kernarg_alignment = number(map, ".kernarg_segment_align");
    layout->private_bytes = number(map, ".private_segment_fixed_size");
    layout->dynamic_stack = number(map, ".uses_dynamic_stack");
    read_arguments(packed_member(map, ".args"), kernel, layout);
}

enum verdict code_object_read(struct image *image, const struct card *card, struct code_object *out) {
    *out = (struct code_object){0};
    Elf64_Ehdr header;
    enum verdict verdict = read_header(*image, card, &header);
    if (verdict) return verdict;
    image->size = elf_size(image->bytes, image->size);
    struct packed kernels = packed_member(find_metadata(*image, &header), "amdhsa.kernels");
    if (!packed_element(kernels, 0).at && (!kernels.at || packed_number(kernels))) {
        return IMAGE_INVALID;
    }
    int count = out->interface.kernel_count = packed_number(kernels);
    out->interface.kernels = heap_zeroed(count * sizeof *out->interface.kernels);
    out->layouts = heap_zeroed(count * sizeof *out->layouts);
    for (int i = 0; i < count; i++) {
        read_kernel(packed_element(kernels, i), &out->interface.kernels[i], &out->layouts[i]);
    }
    return IMAGE_GOOD;
}

void code_object_free(struct code_object *code) {
    struct program_interface *interface = &code->interface;
    for (int i = 0; i < interface->kernel_count; i++) {
        struct kernel_layout *layout = &code->layouts[i];
        for (int h = 0; h < layout->hidden_count; h++) free(layout->hidden[h].kind);
        free(layout->hidden);
        free(layout->symbol);
        free(interface->kernels[i].name);
        free(interface->kernels[i].parameters);
    }
    for (int i = 0; i < interface->dynamic_shared_count; i++) free(interface->dynamic_shared_names[i]);
    free(interface->dynamic_shared_names);
    free(interface->kernels);
    free(code->layouts);
}

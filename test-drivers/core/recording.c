#include "recording.h"

#include <string.h>

void recording_add(struct text *recording, enum field field, const char *value) {
    text_format(recording, "%c%s%c", field, value, '\0');
}

const char *recording_next(const struct text *recording, enum field field, const char *previous) {
    const char *at = previous ? previous + strlen(previous) + 1 : recording->bytes;
    for (; at < recording->bytes + recording->length; at += strlen(at) + 1) {
        if (*at == (char)field) return at + 1;
    }
    return NULL;
}

bool recording_save(const struct text *recording, digest image) {
    SCOPED_TEXT(path);
    cache_path(&path, image, ".recording");
    return file_publish(path.bytes, recording->bytes, recording->length);
}

bool recording_load(struct text *recording, digest image) {
    SCOPED_TEXT(path);
    cache_path(&path, image, ".recording");
    return file_read(path.bytes, recording) && recording_next(recording, FIELD_SOURCE, NULL) &&
           recording_next(recording, FIELD_METADATA, NULL);
}

/* Files that test processes share. Each appears whole or not at all. Needs no lock. */
#pragma once
#include <stdbool.h>

#include "text.h"

/* 128-bit FNV-1a: it guards against accidents, not against forgery. */
typedef unsigned __int128 digest;
#define DIGEST_START (((digest)0x6c62272e07bb0142 << 64) | 0x62b821756295c58d)
digest digest_add(digest sum, const void *bytes, size_t size);

/* Appends the path of the entry with this key, and makes sure that its folder exists. */
void cache_path(struct text *path, digest key, const char *suffix);

bool file_read(const char *path, struct text *content);

/* Creates missing folders, writes under another name and renames. */
bool file_publish(const char *path, const void *bytes, size_t size);

void folder_remove(const char *path);

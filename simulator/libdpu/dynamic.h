// Reads a loaded object's dynamic section. It needs no C library.

#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

static inline bool startsWith(const char* text, const char* start) {
    for (; *start != '\0'; ++text, ++start)
        if (*text != *start)
            return false;
    return true;
}

static inline uintptr_t dynamicValue(const struct link_map* object, int tag) {
    for (const ElfW(Dyn)* entry = object->l_ld; entry && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/// The loader relocates these addresses only where the section is writable.
static inline const void* dynamicTable(const struct link_map* object, int tag) {
    const uintptr_t address = dynamicValue(object, tag);
    return (const void*)(address < object->l_addr ? object->l_addr + address : address);
}

/// The first library that the object was linked with whose name starts so, or NULL.
static inline const char* neededLibrary(const struct link_map* object, const char* start) {
    const char* names = dynamicTable(object, DT_STRTAB);
    for (const ElfW(Dyn)* entry = object->l_ld; entry && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_NEEDED && startsWith(names + entry->d_un.d_val, start))
            return names + entry->d_un.d_val;
    return NULL;
}

// Where the host is, and how that is told to dpucheck.

#include "library.h"

#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char ownPath[PATH_MAX];

__attribute__((constructor)) static void findOwnPath(void) {
    if (readlink("/proc/self/exe", ownPath, sizeof ownPath - 1) < 0)
        ownPath[0] = '\0';
}

Stack currentStack(void) {
    Stack stack = {.script = currentScript()};
    stack.count = backtrace(stack.frames, kMostCallers);
    return stack;
}

/// It is called from within `malloc`, so it takes neither memory nor a lock.
static const Stack* keptFrames(void* const* frames, int count, const char* script) {
    enum { kStacks = 4096, kPlaces = 4 * kStacks, kTries = 16 };
    static Stack stacks[kStacks];
    static const Stack* places[kPlaces];
    static unsigned used;
    uint64_t hash = (uintptr_t)script;
    for (int index = 0; index < count; ++index)
        hash = (hash ^ (uintptr_t)frames[index]) * 0x9e3779b97f4a7c15;
    for (unsigned attempt = 0; attempt < kTries; ++attempt) {
        const Stack** place = &places[((hash >> 32) + attempt) % kPlaces];
        const Stack* known = __atomic_load_n(place, __ATOMIC_ACQUIRE);
        if (known && known->count == count && known->script == script && known->frames[0] == frames[0] &&
            (count == 1 || memcmp(known->frames, frames, count * sizeof *frames) == 0))
            return known;
        if (known)
            continue;
        const unsigned index = __atomic_load_n(&used, __ATOMIC_RELAXED) < kStacks
                                   ? __atomic_fetch_add(&used, 1, __ATOMIC_RELAXED)
                                   : kStacks;
        if (index >= kStacks)
            return NULL;
        stacks[index] = (Stack){.count = count, .script = script};
        memcpy(stacks[index].frames, frames, count * sizeof *frames);
        __atomic_store_n(place, &stacks[index], __ATOMIC_RELEASE);
        return &stacks[index];
    }
    return NULL;
}

const Stack* keptStack(const Stack* stack) {
    return keptFrames(stack->frames, stack->count, stack->script);
}

const Stack* keptCaller(void* caller) {
    return keptFrames(&caller, 1, NULL);
}

typedef struct {
    uint64_t address; ///< In the process; then in its file.
    const char* path;
} Place;

static int findPlace(struct dl_phdr_info* object, size_t size, void* argument) {
    (void)size;
    Place* place = argument;
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment != object->dlpi_phdr + object->dlpi_phnum; ++segment) {
        if (segment->p_type == PT_LOAD && place->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            *place = (Place){place->address - object->dlpi_addr, *object->dlpi_name ? object->dlpi_name : ownPath};
            return 1;
        }
    }
    return 0;
}

static Place placeOfAddress(uintptr_t address) {
    Place place = {address, NULL};
    dl_iterate_phdr(findPlace, &place);
    return place;
}

static void appendPlace(Piece* to, uint64_t address, const char* path, size_t size) {
    append(to, &address, sizeof address);
    append(to, path, size);
    append(to, "", 1);
}

uint32_t appendAddress(Piece* to, const void* address) {
    const size_t before = to->size;
    const Place place = placeOfAddress((uintptr_t)address);
    if (place.path)
        appendPlace(to, place.address, place.path, strlen(place.path));
    return to->size - before;
}

uint32_t appendCallers(Piece* to, const Stack* stack) {
    const size_t before = to->size;
    bool hasLeftLibrary = false;
    for (int index = 0; stack && index < stack->count; ++index) {
        const Place place = placeOfAddress((uintptr_t)stack->frames[index] - 1);
        const bool isOurs = place.path && strcmp(place.path, settings.library) == 0;
        // A sanitizer's `backtrace` puts its own frame before ours.
        if (isOurs && !hasLeftLibrary)
            to->size = before;
        else if (isOurs)
            continue;
        hasLeftLibrary |= !isOurs && index > 0;
        if (place.path && !isOurs)
            appendPlace(to, place.address, place.path, strlen(place.path));
    }
    for (const char* line = stack ? stack->script : NULL; line && *line != '\0'; line = strchr(line, '\n') + 1) {
        char* path = NULL;
        const uint64_t number = strtoull(line, &path, 10);
        appendPlace(to, number, path, strchr(path, '\n') - path);
    }
    return to->size - before;
}

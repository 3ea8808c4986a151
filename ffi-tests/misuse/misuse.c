// Each bad argument is tried in a child process, so that neither a crash nor a change affects the calling test.

#define _DEFAULT_SOURCE
#include "misuse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// The first few calls of a function are tried, since they differ in which fields they use.
enum { CALLS_TO_TRY = 3, PATIENCE_SECONDS = 60, EXIT_CHANGED = 100, EXIT_NOT_NULL };

// Sets of statuses.
#define ONLY(status) (1u << (status))
#define HARMLESS (~(ONLY(MATELINE_INTERNAL) | ONLY(MATELINE_POISONED)))
#define REFUSED (HARMLESS & ~ONLY(MATELINE_OK))

static const struct call *current;
static int in_child;
// 1 among the parameters, 2 in a struct, and so on.
static int depth;

static const char *dump(void) {
    mateline_bytes *bytes = NULL;
    if (current->sketch) mateline_sketch_save(current->sketch, NULL, NULL, NULL, NULL, &bytes, NULL);
    if (current->assembly) mateline_assembly_save(current->assembly, NULL, NULL, NULL, NULL, &bytes, NULL);
    return mateline_bytes_data(bytes, NULL);
}

// Sets each output for a handle to `to`, and says whether any was not null.
static int swap_handles(void *to) {
    int any = 0;
    for (const struct slot *slot = current->parameters; slot->name; slot++) {
        if (strcmp(slot->name, "result") && strcmp(slot->name, "bytes") && strcmp(slot->name, "notes")) continue;
        void **output = *(void ***)((char *)current->arguments + slot->offset);
        if (output) any |= *output != NULL, *output = to;
    }
    return any;
}

// The call's status once `size` bytes at `place` are replaced, or -1 if it crashed or hung.
static int status_with(void *place, const void *value, size_t size) {
    fflush(NULL);
    if (fork() == 0) {
        in_child = 1;
        alarm(PATIENCE_SECONDS);
        const char *before = dump();
        if (size) {
            // The test may keep it among its constants.
            size_t into_page = (uintptr_t)place % getpagesize();
            mprotect((char *)place - into_page, into_page + size, PROT_READ | PROT_WRITE);
            memcpy(place, value, size);
        }
        swap_handles(&in_child);
        mateline_status status = current->invoke(current->arguments);
        if (swap_handles(NULL) && status != MATELINE_OK) _exit(EXIT_NOT_NULL);
        int may_change = status == MATELINE_OK || status == MATELINE_BUFFER_TOO_SMALL || status == MATELINE_INTERNAL;
        _exit(may_change || !strcmp(before, dump()) ? (int)status : EXIT_CHANGED);
    }
    int ending;
    wait(&ending);
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

static void expect(unsigned expected, const char *name, const char *fault, void *place, const void *value, size_t size) {
    int status = status_with(place, value, size);
    int passed = status >= 0 && status < 32 && expected & ONLY(status);
    FILE *log = fopen(getenv("MISUSE_LOG"), "a");
    fprintf(log, "%s %s with %s %s: ", passed ? "ok" : "FAILED", current->name, name, fault);
    if (status < 0) fputs("crashed\n", log);
    else if (status == EXIT_CHANGED) fputs("changed the model\n", log);
    else if (status == EXIT_NOT_NULL) fputs("left a handle\n", log);
    else fprintf(log, "status %d\n", status);
    fclose(log);
}

#define TRY(expected, fault, type, value) expect(expected, slot->name, fault, place, &(type){value}, sizeof(type))

// The last `size` bytes before a page that cannot be touched.
static char *before_a_wall(size_t size) {
    static char *wall;
    if (!wall) {
        size_t page = getpagesize();
        wall = (char *)mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
        mprotect(wall, page, PROT_NONE);
    }
    return memset(wall - size, 0, size);
}

static int ends_with(const char *name, const char *end) {
    return name && strlen(name) >= strlen(end) && !strcmp(name + strlen(name) - strlen(end), end);
}

// The struct as a caller of another version would pass it.
static void try_versions(const struct slot *slot, void *place, const char *given) {
    for (size_t size = sizeof(size_t); size <= slot->size + sizeof(size_t); size += sizeof(size_t)) {
        char *copy = memcpy(before_a_wall(size), given, size < slot->size ? size : slot->size);
        memcpy(copy, &size, sizeof size);
        TRY(size < slot->size ? HARMLESS : ONLY(MATELINE_OK), "of another version", char *, copy);
        if (size > slot->size && slot->is_const) {
            copy[slot->size] = 1;
            TRY(ONLY(MATELINE_UNSUPPORTED), "with a newer field", char *, copy);
        }
    }
}

static const mateline_control *cancelled(void) {
    static mateline_control control = {.struct_size = sizeof control};
    mateline_cancel *token;
    if (control.cancel || mateline_cancel_new(&token, NULL) != MATELINE_OK) return &control;
    mateline_cancel_raise(control.cancel = token);
    return &control;
}

static void try_slots(const struct slot *slots, char *base);

static void try_value(const struct slot *slot, void *place) {
    switch (slot->sort) {
    case ID: {
        // From the top, an id holds an owner tag, a kind, a generation and a slot.
        mateline_id id = *(mateline_id *)place;
        if (id == MATELINE_NO_ID) break;
        TRY(ONLY(MATELINE_UNKNOWN_ID), "foreign", mateline_id, id ^ 1ull << 63);
        TRY(REFUSED, "of no kind", mateline_id, id | 15ull << 38);
        TRY(ONLY(MATELINE_UNKNOWN_ID), "stale", mateline_id, id ^ 1ull << 37);
        TRY(ONLY(MATELINE_UNKNOWN_ID), "past the end", mateline_id, id ^ 1ull << 21);
        break;
    }
    case ENUM:
        // An inner struct that was left zero may be one that this call does not use.
        TRY(depth > 2 && *(uint32_t *)place == 0 ? HARMLESS : REFUSED, "out of range", uint32_t, 1u << 30);
        break;
    case REAL:
        // A number that was left zero may be one that this call does not use.
        TRY(*(double *)place == 0 ? HARMLESS : REFUSED, "NaN", double, NAN);
        TRY(HARMLESS, "infinite", double, INFINITY);
        TRY(HARMLESS, "huge", double, -1e300);
        TRY(HARMLESS, "tiny", double, 1e-300);
        break;
    case SIZE:
        TRY(ends_with(slot->name, "struct_size") ? REFUSED : HARMLESS, "huge", size_t, SIZE_MAX);
        TRY(ends_with(slot->name, "struct_size") ? REFUSED : HARMLESS, "zero", size_t, 0);
        break;
    case STRUCT:
        try_slots(slot->fields, place);
        break;
    default:
        break;
    }
}

static void try_pointer(const struct slot *slot, char *base) {
    void *place = base + slot->offset;
    char *given = *(char **)place;
    if (!strcmp(slot->name, "control")) {
        TRY(ONLY(MATELINE_CANCELLED), "cancelled", const mateline_control *, cancelled());
    }
    if (!given || !strcmp(slot->name, "error")) return;
    const struct slot *next = slot + 1;
    int is_counted = next->name && next->sort == SIZE && !next->is_pointer;
    if (is_counted && *(size_t *)(base + next->offset) == 0) return;

    int is_list = is_counted && (ends_with(next->name, "count") || ends_with(next->name, "capacity"));
    int is_subject = slot == current->parameters && slot->sort == HANDLE;
    int is_needed = is_subject || (slot->is_const && !strcmp(slot->name, "desc")) || !strcmp(slot->name, "result") ||
                    (is_list && (slot->is_const || ends_with(next->name, "capacity")));
    TRY(is_needed ? REFUSED : HARMLESS, "null", char *, NULL);
    if (is_list && ends_with(next->name, "capacity")) {
        // A write to the buffer would crash. The two parameters are neighbours, and are replaced together.
        struct { char *items; size_t capacity; } none = {before_a_wall(0), 0};
        expect(ONLY(MATELINE_BUFFER_TOO_SMALL) | ONLY(MATELINE_OK), slot->name, "short", place, &none, sizeof none);
    }
    if (slot->sort == TEXT && slot->is_const) TRY(REFUSED, "not UTF-8", const char *, "\xff");
    if (slot->sort == STRUCT && !strcmp(slot->fields->name, "struct_size") && !is_list) {
        try_versions(slot, place, given);
        if (!slot->is_const) try_value(slot->fields, given);
    }
    if (slot->is_const) try_value(slot, given);
}

static void try_slots(const struct slot *slots, char *base) {
    depth++;
    for (const struct slot *slot = slots; slot->name; slot++) {
        if (slot->is_pointer) {
            try_pointer(slot, base);
        } else {
            try_value(slot, base + slot->offset);
        }
    }
    depth--;
}

void misuse(const struct call *call) {
    if (in_child || *call->tried == CALLS_TO_TRY) return;
    current = call;
    if (status_with(NULL, NULL, 0) != MATELINE_OK) return;
    ++*call->tried;
    try_slots(call->parameters, call->arguments);
}

// Gives every function bad arguments. `cargo xtask ffi` writes a wrapper for each function in the header, and builds the
// C tests with them. A wrapper takes a call that is about to succeed, and first tries it with one bad argument at a time.

#ifndef MISUSE_H
#define MISUSE_H

#include "mateline.h"

enum sort { PLAIN, HANDLE, ID, ENUM, REAL, TEXT, SIZE, STRUCT };

// A parameter, or a field. A list of them ends with one that has no name.
struct slot {
    const char *name;
    size_t offset;
    enum sort sort;
    // Whether it points to that sort, and whether only for reading.
    int is_pointer, is_const;
    // Of a struct.
    const struct slot *fields;
    size_t size;
};

struct call {
    const char *name;
    const struct slot *parameters;
    void *arguments;
    mateline_status (*invoke)(void *arguments);
    // The model that the call is on, if it is on one.
    const mateline_sketch *sketch;
    const mateline_assembly *assembly;
    // How many calls of this function have been tried.
    int *tried;
};

void misuse(const struct call *call);

#endif

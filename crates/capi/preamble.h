// Mateline: sketches, assemblies, robot kinematics and interference, for CAD programs. C99 or C++.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Written by `cargo xtask header` from the Rust source. Do not edit.
//
// These rules apply to every function. The last line of each function's comment applies them to that function.
//
// Arguments  They come in one order: the handle, inputs, `options`, `control`, outputs, `error`. You may pass null for
//            `options`, `control`, the `id` of a new item, an output struct that has a `struct_size`, and `error`.
// Errors     `*error` is set to null, or to details that you free. A failed call changes no model. Any call may return
//            `MATELINE_INVALID_ARGUMENT`, `_LIMIT`, `_OUT_OF_MEMORY`, `_UNSUPPORTED`, `_BUSY`, `_INTERNAL` or
//            `_POISONED`. The library never prints or throws, and preserves your floating-point modes and traps.
// Units      Lengths are in the model's unit, and angles in radians. A quaternion is w, x, y, z.
// Ownership  What you pass in is copied or read during the call, and stays yours. A handle that comes back is yours
//            until you give it to its `_free`, which accepts null; after a failure it is null. A clone is an undo
//            snapshot. A string or an array that a call returns is constant and owned by the handle. It stays valid
//            until the handle is freed, whatever is edited meanwhile.
// Threads    Calls that take a handle as `const` only read it, and may run concurrently. Any other call needs
//            exclusive access.
//            Separate handles, clones too, are independent.
// Structs    Zero is the default of every field. A struct that starts with `struct_size` may grow in later releases:
//            start it from `MATELINE_INIT`, as an output too. Any other struct never changes, and can be an array element.
//            What you read into a `_desc` can be changed and passed back.
// Lists      `T *items, size_t capacity, size_t *count` receives a list, and `*count`, unless `count` is null, its whole
//            length. Pass null and 0 to learn the length.
// Text       Strings and paths are UTF-8, on Windows too.

#ifndef MATELINE_H
#define MATELINE_H

#include <stddef.h>
#include <stdint.h>

// A struct at its defaults, with its `struct_size` set:
//     mateline_control control = MATELINE_INIT(mateline_control);
// In C, `{.struct_size = sizeof control, .threads = 4}` does the same and sets fields as well.
#ifdef __cplusplus
#define MATELINE_INIT(type) ([] { type made_{}; made_.struct_size = sizeof made_; return made_; }())
#else
#define MATELINE_INIT(type) ((type){.struct_size = sizeof(type)})
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The structs keep their layout in a host that packs its own.
#pragma pack(push, 8)

// DECLARATIONS

#pragma pack(pop)

#ifdef __cplusplus
}
#endif

#endif

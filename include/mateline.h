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

// =====================================================================================================================
// Basic declarations: versions, ids and statuses.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// The version and the features of the loaded library.
// ---------------------------------------------------------------------------------------------------------------------

// The version of this header. It grows by one with each release that adds to it.
#define MATELINE_ABI_VERSION 1

// A bit set of the optional features of a build. The functions of an absent feature return `MATELINE_UNSUPPORTED`.
typedef uint32_t mateline_build_features;
// Clash checks.
#define MATELINE_WITH_INTERFERENCE 1
// Reading meshes from glTF, 3MF and COLLADA files.
#define MATELINE_WITH_FORMATS 2

// The `MATELINE_ABI_VERSION` of the loaded library, which may be another plugin's copy. It is compatible if it is at
// least your header's.
uint32_t mateline_abi_version(void);

// The release, such as "0.1.0". The library owns the string.
const char *mateline_version(void);

// The features of the loaded library.
mateline_build_features mateline_features(void);

// ---------------------------------------------------------------------------------------------------------------------
// Flags, ids and their kinds.
// ---------------------------------------------------------------------------------------------------------------------

// Zero is false, and any other value true. The library returns 0 or 1.
typedef uint32_t mateline_bool;

// Identifies one item of a model, and the same item in the model's later clones. An id of the wrong kind, of a removed
// item or of another model is rejected. Ids last as long as the process: to find an item after loading, use its name or
// tag.
typedef uint64_t mateline_id;
// No item has this id.
#define MATELINE_NO_ID 0

// The kind of item that an id identifies.
typedef uint32_t mateline_kind;
// Not an id.
#define MATELINE_KIND_NONE 0
// A point or a curve of a sketch.
#define MATELINE_KIND_ENTITY 1
// A constraint of a sketch.
#define MATELINE_KIND_CONSTRAINT 2
// A part of an assembly.
#define MATELINE_KIND_PART 3
// An instance in an assembly.
#define MATELINE_KIND_INSTANCE 4
// A joint of an assembly.
#define MATELINE_KIND_JOINT 5
// A mate of an assembly.
#define MATELINE_KIND_MATE 6
// A relation of an assembly.
#define MATELINE_KIND_RELATION 7

// Selects a list of a diagnosis.
typedef uint32_t mateline_finding;
// The conflicts: an irreducible infeasible subset of the items for each, each followed by `MATELINE_NO_ID`.
#define MATELINE_FINDING_CONFLICTS 0
// The redundant items: those whose equations follow from earlier ones, wholly or in part.
#define MATELINE_FINDING_REDUNDANT 1
// The fully constrained entities of a sketch, without the origin.
#define MATELINE_FINDING_DETERMINED 2
// The instances of each ungrounded component of an assembly, each component followed by `MATELINE_NO_ID`.
#define MATELINE_FINDING_UNANCHORED 3

// ---------------------------------------------------------------------------------------------------------------------
// Statuses.
// ---------------------------------------------------------------------------------------------------------------------

// How a call ended. A conflict, a target out of reach and a clash are answers, and come with `MATELINE_OK`.
typedef uint32_t mateline_status;
// The call succeeded.
#define MATELINE_OK 0
// A null pointer, a number that is not finite, an unknown enum value, or an invalid edit.
#define MATELINE_INVALID_ARGUMENT 1
// An id that is of another kind, of another model, or of a removed item; or a name that no item has.
#define MATELINE_UNKNOWN_ID 2
// The buffer is untouched, and `*count` is the capacity that it needs. A call that solves first has done so.
#define MATELINE_BUFFER_TOO_SMALL 3
// A size or a coordinate is past the library's limits.
#define MATELINE_LIMIT 4
// The call was cancelled through its token.
#define MATELINE_CANCELLED 5
// A file could not be read or written, or is not what its format demands.
#define MATELINE_BAD_FILE 6
// The library lacks the feature, or is older than a field that you set.
#define MATELINE_UNSUPPORTED 7
// Memory for a large input or result could not be allocated.
#define MATELINE_OUT_OF_MEMORY 8
// Another call is changing the handle: for example, the call whose callback is running.
#define MATELINE_BUSY 9
// An internal error in Mateline. A handle that the call was changing is now poisoned.
#define MATELINE_INTERNAL 10
// An earlier call on the handle returned `MATELINE_INTERNAL`. The handle can only be freed.
#define MATELINE_POISONED 11

// The details of a failure. Free it with `mateline_error_free`.
typedef struct mateline_error mateline_error;

// =====================================================================================================================
// Common declarations: errors, poses, control of long calls, and files in memory.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// The kind of an id.
// ---------------------------------------------------------------------------------------------------------------------

// The kind of an id that the library gave you, whether or not its item still exists.
mateline_kind mateline_id_kind(mateline_id id);

// ---------------------------------------------------------------------------------------------------------------------
// The error that the caller owns.
// ---------------------------------------------------------------------------------------------------------------------

// The status that the call returned; `MATELINE_OK` for null.
mateline_status mateline_error_status(const mateline_error *error);

// An English sentence that names the item and the cause; "" for null. It lives as long as `error`.
const char *mateline_error_message(const mateline_error *error);

// The `*count` items that caused the error, which may be none. The list lives as long as `error`.
const mateline_id *mateline_error_ids(const mateline_error *error, size_t *count);

// Frees an error.
void mateline_error_free(mateline_error *error);

// ---------------------------------------------------------------------------------------------------------------------
// Units and poses.
// ---------------------------------------------------------------------------------------------------------------------

// The unit of every length in a model.
typedef uint32_t mateline_unit;
// Millimetres.
#define MATELINE_UNIT_MM 0
// Centimetres.
#define MATELINE_UNIT_CM 1
// Metres.
#define MATELINE_UNIT_M 2
// Inches.
#define MATELINE_UNIT_IN 3

// A rotation followed by a translation.
typedef struct mateline_pose {
    // x, y, z.
    double position[3];
    // The quaternion w, x, y, z, of any length. All zeros mean the identity.
    double rotation[4];
} mateline_pose;

// Writes `count` column-major 4x4 matrices, 16 numbers each.
//
// Thread-safe.
mateline_status mateline_poses_to_matrices(const mateline_pose *poses, size_t count, double *matrices,
    mateline_error **error);

// Reads `count` column-major 4x4 matrices. One that scales, shears or mirrors by more than 1e-5 is rejected.
//
// Thread-safe.
mateline_status mateline_poses_from_matrices(const double *matrices, size_t count, mateline_pose *poses,
    mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Cancellation, progress and threads.
// ---------------------------------------------------------------------------------------------------------------------

// A cancellation token. Any thread may use it at any time, and it must outlive the calls that were given it.
typedef struct mateline_cancel mateline_cancel;

// Receives the fraction of a call that is `done`, from 0 to 1. It runs on the calling thread, in the default
// floating-point state, and must neither throw nor change the handles of that call.
typedef void (*mateline_progress)(void *user, double done);

// How a long call runs. Null means single-threaded, without progress reports or cancellation.
typedef struct mateline_control {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Once this token is cancelled, the call returns `MATELINE_CANCELLED`. May be null.
    const mateline_cancel *cancel;
    // May be null.
    mateline_progress progress;
    // Passed to `progress`.
    void *user;
    // The maximum thread count, including the calling thread; 0 means 1. The result does not depend on it, and no
    // thread outlives the call.
    size_t threads;
} mateline_control;

// Creates a token that is not cancelled.
//
// You free `*result`.
mateline_status mateline_cancel_new(mateline_cancel **result, mateline_error **error);

// Requests cancellation of every call that was given the token, now and until it is reset.
void mateline_cancel_raise(const mateline_cancel *cancel);

// Clears the request, so that the token can be used for another call.
void mateline_cancel_reset(const mateline_cancel *cancel);

// Frees a token.
void mateline_cancel_free(mateline_cancel *cancel);

// ---------------------------------------------------------------------------------------------------------------------
// Files in memory.
// ---------------------------------------------------------------------------------------------------------------------

// A file or a text in memory.
typedef struct mateline_bytes mateline_bytes;

// Returns the `*size` bytes. A NUL follows them, so text is a C string. They are valid until `bytes` is freed.
const char *mateline_bytes_data(const mateline_bytes *bytes, size_t *size);

// Frees a file in memory.
void mateline_bytes_free(mateline_bytes *bytes);

// =====================================================================================================================
// Sketches: add entities and constraints, and then solve, drag or diagnose. Edits move no geometry until one of these
// three.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// The sketch handle, and the calls that apply to entities and constraints alike.
// ---------------------------------------------------------------------------------------------------------------------

// A 2D sketch.
typedef struct mateline_sketch mateline_sketch;

// Creates a sketch that has only the fixed point "origin". `mateline_sketch_find` returns its id.
//
// You free `*result`.
mateline_status mateline_sketch_new(mateline_unit unit, mateline_sketch **result, mateline_error **error);

// Creates a copy, in which every id identifies the same item.
//
// Only reads `sketch`. You free `*result`.
mateline_status mateline_sketch_clone(const mateline_sketch *sketch, mateline_sketch **result, mateline_error **error);

// Frees a sketch.
void mateline_sketch_free(mateline_sketch *sketch);

// Returns the sketch's length unit.
//
// Only reads `sketch`.
mateline_status mateline_sketch_unit(const mateline_sketch *sketch, mateline_unit *unit, mateline_error **error);

// Lists the entities (the origin first) or the constraints, in insertion order.
//
// Only reads `sketch`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_sketch_items(const mateline_sketch *sketch, mateline_kind kind, mateline_id *items,
    size_t capacity, size_t *count, mateline_error **error);

// Finds an entity or a constraint by name. An unknown name fails with `MATELINE_UNKNOWN_ID`.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_find(const mateline_sketch *sketch, mateline_kind kind, const char *name,
    mateline_id *id, mateline_error **error);

// Returns an item's name, or "" if it has none. The string is borrowed from the sketch.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_name(const mateline_sketch *sketch, mateline_id id, const char **name,
    mateline_error **error);

// Returns an item's tag.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_tag(const mateline_sketch *sketch, mateline_id id, uint64_t *tag,
    mateline_error **error);

// Removes entities and constraints, the curves that they define, and the constraints on any of these. A dimension that
// was linked to a removed one keeps its present measure. Each call scans the whole sketch, so pass many items at once.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_remove(mateline_sketch *sketch, const mateline_id *items, size_t count,
    mateline_error **error);

// Suppresses or unsuppresses a constraint.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_suppress(mateline_sketch *sketch, mateline_id id, mateline_bool suppressed,
    mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// A sketch's points and curves.
// ---------------------------------------------------------------------------------------------------------------------

// The type of an entity, which determines its defining `points` and the parameters (`numbers`) that solving may
// change.
typedef uint32_t mateline_entity_type;
// Parameters: x, y.
#define MATELINE_ENTITY_POINT 0
// Points: start, end.
#define MATELINE_ENTITY_LINE 1
// Points: centre. Parameters: radius.
#define MATELINE_ENTITY_CIRCLE 2
// Points: centre, start, end. The arc runs counter-clockwise.
#define MATELINE_ENTITY_ARC 3
// Points: centre, an end of the major axis. Parameters: minor radius.
#define MATELINE_ENTITY_ELLIPSE 4
// Points: centre, an end of the major axis, start, end. Parameters: minor radius.
#define MATELINE_ENTITY_ELLIPTICAL_ARC 5
// Points: the interpolated points. Parameters: the tangent angles at the start and the end, in (-pi, pi].
#define MATELINE_ENTITY_SPLINE 6
// Points: the interpolated points.
#define MATELINE_ENTITY_CLOSED_SPLINE 7
// Points: the control points.
#define MATELINE_ENTITY_B_SPLINE 8

// A point or a curve.
typedef struct mateline_entity_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The type of the entity.
    mateline_entity_type type;
    // The degree of a B-spline. Zero selects 3, or `point_count - 1` if that is smaller.
    uint32_t degree;
    // A name that is unique among the entities, or null.
    const char *name;
    // User data, which Mateline only stores.
    uint64_t tag;
    // The defining points, as the type lists them.
    const mateline_id *points;
    // The length of `points`.
    size_t point_count;
    // The parameters, as the type lists them. Unused entries are zero.
    double numbers[2];
    // The knot vector of a B-spline. The default is clamped and uniform.
    const double *knots;
    // Zero, or `point_count + degree + 1`.
    size_t knot_count;
    // The weights of a B-spline's control points. The default is all 1.
    const double *weights;
    // Zero, or `point_count`.
    size_t weight_count;
    // Whether `numbers` has the end angles of an open spline. If not, they are those of the parabola through the three
    // nearest points.
    mateline_bool has_angles;
} mateline_entity_desc;

// Adds a point without a name. This is shorthand for `mateline_sketch_add_entity`.
//
// Needs exclusive access to `sketch`.
mateline_status mateline_sketch_add_point(mateline_sketch *sketch, double x, double y, mateline_id *id,
    mateline_error **error);

// Adds any entity. Curves may share points.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_add_entity(mateline_sketch *sketch, const mateline_entity_desc *desc, mateline_id *id,
    mateline_error **error);

// Describes an entity with its present parameters. The pointers in `desc` are borrowed from the sketch.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_entity(const mateline_sketch *sketch, mateline_id id, mateline_entity_desc *desc,
    mateline_error **error);

// Returns two parameters for each of `count` entities, as its type lists them and padded with zeros: a point's x
// and y, a radius (of an arc too), or a spline's two angles.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_numbers(const mateline_sketch *sketch, const mateline_id *entities, size_t count,
    double *numbers, mateline_error **error);

// Sets the parameters that an entity's type lists, regardless of the constraints. They are the next solve's initial
// guess.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_set_numbers(mateline_sketch *sketch, mateline_id entity, const double *numbers,
    size_t count, mateline_error **error);

// A point on a curve.
typedef struct mateline_curve_point {
    // The coordinates.
    double position[2];
    // The unit tangent, in the direction of increasing parameter.
    double tangent[2];
    // The signed curvature, which is positive where the curve bends to the left.
    double curvature;
} mateline_curve_point;

// Evaluates a curve at `count` parameters, which run from 0 at its start to 1 at its end or after one period. `places`
// receives the points.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_evaluate(const mateline_sketch *sketch, mateline_id curve, const double *parameters,
    size_t count, mateline_curve_point *places, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// A sketch's constraints and dimensions.
// ---------------------------------------------------------------------------------------------------------------------

// The type of a constraint. Two operands of different types may come in either order.
typedef uint32_t mateline_constraint_type;
// On a point, and a point or any curve.
#define MATELINE_CONSTRAINT_COINCIDENT 0
// On a line, or two points.
#define MATELINE_CONSTRAINT_HORIZONTAL 1
// On a line, or two points.
#define MATELINE_CONSTRAINT_VERTICAL 2
// On two lines.
#define MATELINE_CONSTRAINT_PARALLEL 3
// On two lines.
#define MATELINE_CONSTRAINT_PERPENDICULAR 4
// On two lines.
#define MATELINE_CONSTRAINT_COLLINEAR 5
// On two circles, arcs or ellipses.
#define MATELINE_CONSTRAINT_CONCENTRIC 6
// On two curves that are not both lines.
#define MATELINE_CONSTRAINT_TANGENT 7
// On two lines, or two circles or arcs.
#define MATELINE_CONSTRAINT_EQUAL 8
// On a point, and a line or two points.
#define MATELINE_CONSTRAINT_MIDPOINT 9
// On two points, two lines, or two circles or arcs, and then the mirror line.
#define MATELINE_CONSTRAINT_SYMMETRIC 10
// On one point or curve.
#define MATELINE_CONSTRAINT_FIX 11
// On a line, or any two of points, lines, circles and arcs.
#define MATELINE_CONSTRAINT_DISTANCE 12
// On two points, or a line.
#define MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE 13
// On two points, or a line.
#define MATELINE_CONSTRAINT_VERTICAL_DISTANCE 14
// On two lines.
#define MATELINE_CONSTRAINT_ANGLE 15
// On a circle or an arc.
#define MATELINE_CONSTRAINT_RADIUS 16
// On a circle or an arc.
#define MATELINE_CONSTRAINT_DIAMETER 17
// On an ellipse or an elliptical arc.
#define MATELINE_CONSTRAINT_MINOR_RADIUS 18
// On an arc.
#define MATELINE_CONSTRAINT_ARC_LENGTH 19
// On an arc.
#define MATELINE_CONSTRAINT_SWEEP 20
// On an open spline.
#define MATELINE_CONSTRAINT_START_ANGLE 21
// On an open spline.
#define MATELINE_CONSTRAINT_END_ANGLE 22
// On an open spline or a B-spline, and a curve that it joins.
#define MATELINE_CONSTRAINT_EQUAL_CURVATURE 23
// On a chain of lines and arcs, and then their copies in the same order.
#define MATELINE_CONSTRAINT_OFFSET 24
// On `count` groups of entities of matching types, one group after another.
#define MATELINE_CONSTRAINT_LINEAR_PATTERN 25
// On a centre point, and then `count` groups of entities of matching types.
#define MATELINE_CONSTRAINT_CIRCULAR_PATTERN 26
// On any points and curves.
#define MATELINE_CONSTRAINT_RIGID 27

// How a dimension gets its value.
typedef uint32_t mateline_dimension;
// A driving dimension with `value`, which must be zero for a type without one. Zero spreads a circular pattern over 2
// pi.
#define MATELINE_DIMENSION_VALUE 0
// The inequality `min` <= measure <= `max`. `max` may be infinite.
#define MATELINE_DIMENSION_RANGE 1
// A reference (driven) dimension, which only measures.
#define MATELINE_DIMENSION_REFERENCE 2
// The value is `ratio` times the measure of `source`, plus `offset`.
#define MATELINE_DIMENSION_LINKED 3

// A constraint.
typedef struct mateline_constraint_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The type of the constraint.
    mateline_constraint_type type;
    // The source of the value.
    mateline_dimension dimension;
    // A name that is unique among the constraints, or null.
    const char *name;
    // User data, which Mateline only stores.
    uint64_t tag;
    // The operands: the entities that the type lists.
    const mateline_id *on;
    // The length of `on`.
    size_t on_count;
    // A length or an angle. Only a spline's angle has a sign.
    double value;
    // The lower bound of a range.
    double min;
    // The upper bound of a range.
    double max;
    // The dimension on which a linked dimension depends.
    mateline_id source;
    // The factor of a linked dimension.
    double ratio;
    // The constant term of a linked dimension.
    double offset;
    // The group count of a pattern. Zero makes each entity a group.
    size_t count;
    // The chirality: 1 (left, counter-clockwise, outside, the same direction, greater x or y) or -1 for the mirror
    // solution. Zero reads it from the geometry, and is the side of a constraint that has none.
    int32_t side;
    // Whether the constraint is suppressed, so that it has no equations.
    mateline_bool suppressed;
} mateline_constraint_desc;

// Adds a constraint. Its side, the position of a `fix` and the shape of a rigid set are read from the present
// geometry.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_add_constraint(mateline_sketch *sketch, const mateline_constraint_desc *desc,
    mateline_id *id, mateline_error **error);

// Describes a constraint, with its stored side. The pointers in `desc` are borrowed from the sketch.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_constraint(const mateline_sketch *sketch, mateline_id id,
    mateline_constraint_desc *desc, mateline_error **error);

// Replaces a constraint, for example to flip its side or to make it a reference. It keeps its id and its position in
// the order. If its type and operands are unchanged, a `side` of zero keeps the stored side.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_replace_constraint(mateline_sketch *sketch, mateline_id id,
    const mateline_constraint_desc *desc, mateline_error **error);

// Sets the length or angle of a dimension. The value is kept even if the next solve cannot satisfy it. On a driving
// dimension this does not recompile the sketch, unlike `mateline_sketch_replace_constraint`.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_set_value(mateline_sketch *sketch, mateline_id dimension, double value,
    mateline_error **error);

// Returns what each of `count` dimensions measures on the present geometry.
//
// Only reads `sketch`. Errors: UNKNOWN_ID.
mateline_status mateline_sketch_measure(const mateline_sketch *sketch, const mateline_id *dimensions, size_t count,
    double *values, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Solving and dragging a sketch. A conflict is a result, not an error: the connected component that has it is
// unchanged, and the others are solved.
// ---------------------------------------------------------------------------------------------------------------------

// The termination reason of the sketch solver.
typedef uint32_t mateline_sketch_stop;
// Every constraint is satisfied, to 1e-9 of the characteristic length or 1e-9 rad.
#define MATELINE_SKETCH_STOP_CONVERGED 0
// Redundant constraints are consistent only to 1e-8. This is still `ok`.
#define MATELINE_SKETCH_STOP_ACCEPTABLE 1
// The only nearby solution has a line or a radius of zero length.
#define MATELINE_SKETCH_STOP_COLLAPSED 2
// The constraints have no solution near the geometry.
#define MATELINE_SKETCH_STOP_STALLED 3
// The maximum number of iterations was reached.
#define MATELINE_SKETCH_STOP_ITERATION_LIMIT 4

// The result of a solve or a drag.
typedef struct mateline_sketch_outcome {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether every constraint is satisfied.
    mateline_bool ok;
    // The worst termination reason of any connected component.
    mateline_sketch_stop stop;
    // The largest iteration count of any connected component.
    uint32_t iterations;
    // Whether a drag reached every target.
    mateline_bool met;
} mateline_sketch_outcome;

// Moves the geometry to the nearby solution that changes its shape least. After `mateline_sketch_set_value` on a
// driving dimension, only its connected components are solved. After any other edit the whole sketch is first
// recompiled, in linear time.
//
// Needs exclusive access to `sketch`. Errors: CANCELLED.
mateline_status mateline_sketch_solve(mateline_sketch *sketch, const mateline_control *control,
    mateline_sketch_outcome *outcome, mateline_error **error);

// A drag target.
typedef struct mateline_sketch_grip {
    // A point, or a curve, which is translated with its first point.
    mateline_id entity;
    // The target position of that point.
    double to[2];
    // If not zero, the target radius of the curve, in place of `to`. The centre stays fixed if it can.
    double radius;
} mateline_sketch_grip;

// Solves, and moves each entity in `grips` as near to its target as the constraints allow. The geometry stays on its
// branch, however far away the target is. An unreachable target leaves `ok` set and `met` clear.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID, CANCELLED.
mateline_status mateline_sketch_drag(mateline_sketch *sketch, const mateline_sketch_grip *grips, size_t count,
    const mateline_control *control, mateline_sketch_outcome *outcome, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// The degrees of freedom, redundant constraints and conflicts of a sketch.
// ---------------------------------------------------------------------------------------------------------------------

// How constrained a sketch is.
typedef uint32_t mateline_sketch_status;
// The sketch has no entity but the origin.
#define MATELINE_SKETCH_STATUS_EMPTY 0
// Under-constrained: there are degrees of freedom.
#define MATELINE_SKETCH_STATUS_UNDER 1
// Fully constrained.
#define MATELINE_SKETCH_STATUS_FULL 2
// Over-constrained: some constraints conflict or are redundant.
#define MATELINE_SKETCH_STATUS_OVER 3

// The analysis of a solved sketch. `mateline_sketch_findings` lists the items that are counted here.
typedef struct mateline_sketch_diagnosis {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether every constraint is satisfied.
    mateline_bool ok;
    // The summary of the other fields.
    mateline_sketch_status status;
    // The number of degrees of freedom, counting finite motions only.
    size_t dof;
    // The number of independent conflicts.
    size_t conflicts;
    // The number of constraints that are redundant with earlier ones.
    size_t redundant;
    // The number of fully constrained entities.
    size_t determined;
} mateline_sketch_diagnosis;

// Solves, and counts the degrees of freedom, the redundant constraints and the conflicts. The results are cached for
// the connected components that later values and drags do not affect.
//
// Needs exclusive access to `sketch`. Errors: CANCELLED.
mateline_status mateline_sketch_diagnose(mateline_sketch *sketch, const mateline_control *control,
    mateline_sketch_diagnosis *diagnosis, mateline_error **error);

// Solves, and returns one list of the diagnosis.
//
// Needs exclusive access to `sketch`. Errors: BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_sketch_findings(mateline_sketch *sketch, mateline_finding finding,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

// Solves, and lists a minimal set of earlier constraints with which `constraint` is redundant. The list is empty if
// `constraint` is independent of them.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID, BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_sketch_repeats(mateline_sketch *sketch, mateline_id constraint,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

// The degrees of freedom of a point.
typedef struct mateline_point_freedom {
    // 0, 1 or 2.
    size_t dof;
    // If `dof` is 1, the unit vector along which the point can move in both senses.
    double direction[2];
} mateline_point_freedom;

// Solves, and returns the degrees of freedom of `point`.
//
// Needs exclusive access to `sketch`. Errors: UNKNOWN_ID, CANCELLED.
mateline_status mateline_sketch_freedom(mateline_sketch *sketch, mateline_id point, const mateline_control *control,
    mateline_point_freedom *freedom, mateline_error **error);

// The result of checking a constraint before it is added.
typedef uint32_t mateline_verdict;
// The constraint would be consistent with the others, and independent of them.
#define MATELINE_VERDICT_FITS 0
// The constraint would be wholly or partly redundant.
#define MATELINE_VERDICT_REPEATS 1
// The constraint would conflict with others.
#define MATELINE_VERDICT_CONFLICTS 2

// Checks a constraint without adding it, and lists the `others` with which it would be redundant or conflict.
//
// Only reads `sketch`. Errors: UNKNOWN_ID, BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_sketch_try_constraint(const mateline_sketch *sketch, const mateline_constraint_desc *desc,
    const mateline_control *control, mateline_verdict *verdict, mateline_id *others, size_t capacity, size_t *count,
    mateline_error **error);

// =====================================================================================================================
// Assemblies: add parts, instances, joints, mates and relations, and then solve, set, drag or diagnose. Edits move
// nothing until one of these four.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// The assembly handle, and the calls that apply to items of every kind.
// ---------------------------------------------------------------------------------------------------------------------

// Instances of parts, constrained by joints, mates and relations.
typedef struct mateline_assembly mateline_assembly;

// Creates an empty assembly.
//
// You free `*result`.
mateline_status mateline_assembly_new(mateline_unit unit, mateline_assembly **result, mateline_error **error);

// Creates a copy, in which every id identifies the same item. Only the poses and the joint coordinates are copied; the
// items are shared until one side edits them.
//
// Only reads `assembly`. You free `*result`.
mateline_status mateline_assembly_clone(const mateline_assembly *assembly, mateline_assembly **result,
    mateline_error **error);

// Frees an assembly.
void mateline_assembly_free(mateline_assembly *assembly);

// Returns the assembly's unit.
//
// Only reads `assembly`.
mateline_status mateline_assembly_unit(const mateline_assembly *assembly, mateline_unit *unit, mateline_error **error);

// Sets the assembly's name, which exports use. A null `name` removes it.
//
// Needs exclusive access to `assembly`.
mateline_status mateline_assembly_set_name(mateline_assembly *assembly, const char *name, mateline_error **error);

// The closure error that is accepted in a loop that cannot close exactly, as when its dimensions were rounded.
typedef struct mateline_tolerance {
    // In the assembly's unit. The default is 0.0001 mm.
    double length;
    // In radians. The default is 0.0005 degrees.
    double angle;
} mateline_tolerance;

// Returns the assembly's tolerance.
//
// Only reads `assembly`.
mateline_status mateline_assembly_tolerance(const mateline_assembly *assembly, mateline_tolerance *tolerance,
    mateline_error **error);

// Sets the assembly's tolerance.
//
// Needs exclusive access to `assembly`.
mateline_status mateline_assembly_set_tolerance(mateline_assembly *assembly, const mateline_tolerance *tolerance,
    mateline_error **error);

// Lists the items of one kind, oldest first.
//
// Only reads `assembly`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_assembly_items(const mateline_assembly *assembly, mateline_kind kind, mateline_id *items,
    size_t capacity, size_t *count, mateline_error **error);

// Finds an item by name, or inside a sub-assembly by path: "left/arm". Fails with `MATELINE_UNKNOWN_ID` if there is
// none.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_find(const mateline_assembly *assembly, mateline_kind kind, const char *name,
    mateline_id *id, mateline_error **error);

// Returns an item's name, or the assembly's for `MATELINE_NO_ID`, or "" if it has none. The assembly owns the string.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_name(const mateline_assembly *assembly, mateline_id id, const char **name,
    mateline_error **error);

// Returns an item's tag.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_tag(const mateline_assembly *assembly, mateline_id id, uint64_t *tag,
    mateline_error **error);

// Removes `items`, the descendants of removed instances, and every joint, mate and relation that loses an end. A part
// can be removed only with all of its instances. Each call scans the whole assembly, so pass many items at once.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_remove(mateline_assembly *assembly, const mateline_id *items, size_t count,
    mateline_error **error);

// Suppresses an instance, a joint, a mate or a relation, with everything that depends on it. If `suppressed` is zero,
// restores it.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_suppress(mateline_assembly *assembly, mateline_id id, mateline_bool suppressed,
    mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Features: the geometry that joints and mates attach to, in a part's own coordinates.
// ---------------------------------------------------------------------------------------------------------------------

// The type of a feature.
typedef uint32_t mateline_feature_type;
// No geometry.
#define MATELINE_FEATURE_NONE 0
// A point at `origin`.
#define MATELINE_FEATURE_POINT 1
// An axis through `origin` along `direction`.
#define MATELINE_FEATURE_AXIS 2
// A plane through `origin` with the normal `direction`, and optionally `x`.
#define MATELINE_FEATURE_PLANE 3
// A cylinder of `radius` about the axis through `origin` along `direction`.
#define MATELINE_FEATURE_CYLINDER 4
// A sphere of `radius` about `origin`.
#define MATELINE_FEATURE_SPHERE 5

// A geometric element. In a joint or a mate, one with a `name` refers to the part's feature of that name, and follows
// when the part is replaced. It then needs no other field, and is returned with its current geometry.
typedef struct mateline_feature {
    // Selects the fields that are used.
    mateline_feature_type type;
    // The feature's name on a part, or null.
    const char *name;
    // A point on the axis or the plane, or the centre.
    double origin[3];
    // The axis's direction or the plane's normal, of any length but zero.
    double direction[3];
    // The x axis of a frame on a plane, or zero.
    double x[3];
    // The radius, above zero.
    double radius;
} mateline_feature;

// ---------------------------------------------------------------------------------------------------------------------
// Shapes: the solids that a part is made of.
// ---------------------------------------------------------------------------------------------------------------------

// The solid of a shape. A primitive is centred on its origin, with its axis along z.
typedef uint32_t mateline_shape_type;
// `positions` and `triangles`.
#define MATELINE_SHAPE_MESH 0
// The mesh file at `path`, which is read when it is needed.
#define MATELINE_SHAPE_FILE 1
// `size` is the three side lengths.
#define MATELINE_SHAPE_BOX 2
// `size` is the radius and the length.
#define MATELINE_SHAPE_CYLINDER 3
// `size` is the radius.
#define MATELINE_SHAPE_SPHERE 4
// `size` is the radius, and the length between the centres of the caps.
#define MATELINE_SHAPE_CAPSULE 5

// The purpose of a shape.
typedef uint32_t mateline_role;
// The shape is displayed, and checked for interference.
#define MATELINE_ROLE_BOTH 0
// The shape is only displayed.
#define MATELINE_ROLE_VISUAL 1
// The shape is only checked for interference.
#define MATELINE_ROLE_COLLISION 2

// One solid of a part.
typedef struct mateline_shape {
    // Selects the fields that are used.
    mateline_shape_type type;
    // The purpose of the shape.
    mateline_role role;
    // Three numbers for each vertex.
    const double *positions;
    // The vertex count.
    size_t vertex_count;
    // Three indices for each triangle, counter-clockwise from outside.
    const uint32_t *triangles;
    // The triangle count.
    size_t triangle_count;
    // A mesh file.
    const char *path;
    // See `mateline_shape_type`.
    double size[3];
    // The pose in the part's coordinates.
    mateline_pose pose;
    // The scale factors along the shape's own axes. Negative factors mirror it. All zero means 1.
    double scale[3];
    // Red, green, blue and opacity, from 0 to 1. All zero means none.
    double colour[4];
    // A display name, or null. It need not be unique.
    const char *name;
    // For URDF: the name of its material, or null.
    const char *material;
    // For URDF: an image file, which is never decoded; or null.
    const char *texture;
    // For URDF: the URI of `path`, such as "package://arm/base.stl"; or null.
    const char *uri;
} mateline_shape;

// ---------------------------------------------------------------------------------------------------------------------
// Parts: the shapes that instances share. An instance needs a part only for named features, interference and export.
// ---------------------------------------------------------------------------------------------------------------------

// A part. It is immutable, so any number of assemblies and threads may share it.
typedef struct mateline_part mateline_part;

// A thread that the meshes do not model.
typedef struct mateline_thread {
    // The start of the thread on its axis.
    double origin[3];
    // The direction in which the thread extends.
    double direction[3];
    // The length along the axis.
    double depth;
    // The radius over the crests of the screw.
    double major_radius;
    // The radius at the roots, or zero if it is unknown.
    double minor_radius;
} mateline_thread;

// A part, in its own coordinates and the unit of the assemblies that use it.
typedef struct mateline_part_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Unique among an assembly's parts, or null.
    const char *name;
    // An integer for the caller's use.
    uint64_t tag;
    // The solids whose union is the part.
    const mateline_shape *shapes;
    // The length of `shapes`.
    size_t shape_count;
    // The maximum distance between the meshes and the true surfaces.
    double chord_tolerance;
    // Cosmetic threads.
    const mateline_thread *threads;
    // The length of `threads`.
    size_t thread_count;
    // The features that joints and mates can refer to. Each needs a type and a name.
    const mateline_feature *features;
    // The length of `features`.
    size_t feature_count;
    // In kilograms, or zero for no inertial.
    double mass;
    // The centre of mass, and the axes of `inertia`.
    mateline_pose mass_pose;
    // xx, xy, xz, yy, yz and zz, in kilograms times the unit squared.
    double inertia[6];
    // The exact shape as a STEP file, which a STEP export embeds; or null.
    const char *step_path;
    // The exact shape as the text of a STEP file, or null.
    const char *step_text;
} mateline_part_desc;

// Creates a part.
//
// You free `*result`.
mateline_status mateline_part_new(const mateline_part_desc *desc, mateline_part **result, mateline_error **error);

// Releases the caller's reference to a part. The assemblies that use the part keep their own.
void mateline_part_free(mateline_part *part);

// Returns the description of a part, with its features sorted by name. The part owns what `desc` points to.
//
// Only reads `part`.
mateline_status mateline_part_describe(const mateline_part *part, mateline_part_desc *desc, mateline_error **error);

// Adds a part, and returns the `id` by which instances refer to it.
//
// Needs exclusive access to `assembly`. Only reads `part`.
mateline_status mateline_assembly_add_part(mateline_assembly *assembly, const mateline_part *part, mateline_id *id,
    mateline_error **error);

// Returns a new reference to one of the parts, for example to describe it or to add it to another assembly.
//
// Only reads `assembly`. You free `*result`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_part(const mateline_assembly *assembly, mateline_id id, mateline_part **result,
    mateline_error **error);

// Replaces a part after the host has rebuilt it. Joints and mates on its named features follow at the next solve. If
// one of them would lose its feature, the call fails, and the error has the ids of that item and of the part.
//
// Needs exclusive access to `assembly`. Only reads `part`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_replace_part(mateline_assembly *assembly, mateline_id id, const mateline_part *part,
    mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Instances, sub-assemblies and poses. Every pose is in world coordinates, including nested ones.
// ---------------------------------------------------------------------------------------------------------------------

// One occurrence of a part; or a sub-assembly, which is an instance that others have as their `parent`.
typedef struct mateline_instance_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Unique among the instances, or null.
    const char *name;
    // An integer for the caller's use.
    uint64_t tag;
    // The instance's part, or `MATELINE_NO_ID`.
    mateline_id part;
    // The instance that contains this one, or `MATELINE_NO_ID`.
    mateline_id parent;
    // The pose in the world.
    mateline_pose pose;
    // Red, green, blue and opacity, from 0 to 1. All zero means the parent's, or else the part's.
    double colour[4];
    // Whether the instance is fixed to its parent, or to the world if it has no parent.
    mateline_bool fixed;
    // Whether the children can move relative to each other. Otherwise they form one rigid body.
    mateline_bool flexible;
    // Whether the instance is excluded, with its children and the joints and mates on them.
    mateline_bool suppressed;
} mateline_instance_desc;

// Adds an instance.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_add_instance(mateline_assembly *assembly, const mateline_instance_desc *desc,
    mateline_id *id, mateline_error **error);

// Adds an instance with a copy of `source` as its children. Each copy moves independently, and the parts are shared.
// The copied names get the prefix of the instance's name and a slash. If the instance has no name, the copies have
// none.
//
// Needs exclusive access to `assembly`. Only reads `source`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_add_subassembly(mateline_assembly *assembly, const mateline_assembly *source,
    const mateline_instance_desc *desc, mateline_id *id, mateline_error **error);

// Returns the current description of an instance. The assembly owns the name.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_instance(const mateline_assembly *assembly, mateline_id id,
    mateline_instance_desc *desc, mateline_error **error);

// Replaces the description of an instance. A different `pose` has the effect of `mateline_assembly_set_pose`.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_replace_instance(mateline_assembly *assembly, mateline_id id,
    const mateline_instance_desc *desc, mateline_error **error);

// An instance in the tree of sub-assemblies.
typedef struct mateline_tree_entry {
    // The instance.
    mateline_id instance;
    // The count of its ancestors.
    size_t depth;
} mateline_tree_entry;

// Traverses the tree of sub-assemblies: lists the instances that are not suppressed, in depth-first pre-order.
//
// Only reads `assembly`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_assembly_walk(const mateline_assembly *assembly, mateline_tree_entry *entries,
    size_t capacity, size_t *count, mateline_error **error);

// Lists the pose of every instance, in the order of `mateline_assembly_items`.
//
// Only reads `assembly`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_assembly_poses(const mateline_assembly *assembly, mateline_pose *poses, size_t capacity,
    size_t *count, mateline_error **error);

// Returns the pose of one instance.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_pose(const mateline_assembly *assembly, mateline_id instance, mateline_pose *pose,
    mateline_error **error);

// Moves an instance to `pose`, with its descendants, regardless of its constraints. Joints keep their coordinates, so
// the next solve moves its kinematic children with it, and moves it back if it has a kinematic parent. To move an
// instance within its constraints, drag it.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_set_pose(mateline_assembly *assembly, mateline_id instance,
    const mateline_pose *pose, mateline_error **error);

// Rotates an instance by `angle` about an axis in the world, with the effect of `mateline_assembly_set_pose`. `origin`
// and `direction` each point to three numbers.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_turn(mateline_assembly *assembly, mateline_id instance, const double *origin,
    const double *direction, double angle, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Joints. A joint is the constraint world(a) * frame(a) * flip * motion = world(b) * frame(b). Its coordinates, which
// the names here call values, never wrap.
// ---------------------------------------------------------------------------------------------------------------------

// The motion of a joint. Its free coordinates are in the order in which they are mentioned.
typedef uint32_t mateline_joint_type;
// Tz(offset) Rz(angle), both constant.
#define MATELINE_JOINT_RIGID 0
// Tz(offset) Rz(angle); `angle` is free.
#define MATELINE_JOINT_REVOLUTE 1
// A prismatic joint, Tz(offset) Rz(angle); `offset` is free.
#define MATELINE_JOINT_SLIDER 2
// Tz(offset) Rz(angle); `angle` and then `offset` are free.
#define MATELINE_JOINT_CYLINDRICAL 3
// T(dx, dy, 0) Rz(angle).
#define MATELINE_JOINT_PLANAR 4
// Rx(tilt_x) Ry(tilt_y) Rz(angle).
#define MATELINE_JOINT_BALL 5
// A translation by `slide` along the slot, then Rz(angle).
#define MATELINE_JOINT_PIN_SLOT 6
// Rx(tilt_x) Ry(tilt_y).
#define MATELINE_JOINT_UNIVERSAL 7
// Tz(pitch * angle / 2 pi) Rz(angle).
#define MATELINE_JOINT_SCREW 8
// T(dx, dy, offset) Rx(tilt_x) Ry(tilt_y) Rz(angle).
#define MATELINE_JOINT_FREE 9

// The name of a joint coordinate.
typedef uint32_t mateline_value;
// A joint's first free coordinate, or a mate's value.
#define MATELINE_VALUE_FIRST 0
// A rotation about z.
#define MATELINE_VALUE_ANGLE 1
// A translation along z.
#define MATELINE_VALUE_OFFSET 2
// A translation along x.
#define MATELINE_VALUE_DX 3
// A translation along y.
#define MATELINE_VALUE_DY 4
// A translation along the slot.
#define MATELINE_VALUE_SLIDE 5
// A rotation about x.
#define MATELINE_VALUE_TILT_X 6
// A rotation about y.
#define MATELINE_VALUE_TILT_Y 7

// The description of one joint coordinate. An omitted constant is zero, and an omitted free coordinate is measured
// from the poses. An entry that is all zero is unused.
typedef struct mateline_joint_value {
    // The coordinate.
    mateline_value value;
    // Whether `number` is given.
    mateline_bool has_number;
    // Whether `limits` are given.
    mateline_bool has_limits;
    // Whether only `mateline_assembly_set` changes the coordinate.
    mateline_bool driven;
    // The constant, or the initial value of a free coordinate. It is clamped to the limits.
    double number;
    // The bounds of the coordinate, in either order.
    double limits[2];
} mateline_joint_value;

// A frame on an instance, in the instance's coordinates.
typedef struct mateline_joint_end {
    // The instance.
    mateline_id instance;
    // The frame. If `plane` and `axis` are given they define it instead, and it is returned as computed from them.
    mateline_pose frame;
    // The plane whose normal is the frame's z.
    mateline_feature plane;
    // The axis that intersects `plane` at the frame's origin.
    mateline_feature axis;
} mateline_joint_end;

// A joint.
typedef struct mateline_joint_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Unique among the joints, or null.
    const char *name;
    // An integer for the caller's use.
    uint64_t tag;
    // The motion.
    mateline_joint_type type;
    // Whether a rotation by pi about x precedes the motion.
    mateline_bool flip;
    // The parent end, where the motion starts.
    mateline_joint_end a;
    // The child end.
    mateline_joint_end b;
    // The coordinates, in any order.
    mateline_joint_value values[6];
    // The advance of a screw in one revolution.
    double pitch;
    // The angle from x to the slot of a pin-in-slot joint.
    double slot_direction;
    // For URDF: the maximum force or torque. This and the next three fields are in SI units, and zero means
    // unspecified.
    double effort;
    // The maximum speed.
    double velocity;
    // The viscous damping: the force or torque for each unit of speed.
    double damping;
    // The Coulomb friction, as a force or torque.
    double friction;
    // Whether the constraint is excluded.
    mateline_bool suppressed;
} mateline_joint_desc;

// Adds a joint.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_add_joint(mateline_assembly *assembly, const mateline_joint_desc *desc,
    mateline_id *id, mateline_error **error);

// Returns the current description of a joint, with all its coordinates, the free ones first. The assembly owns the
// names.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_joint(const mateline_assembly *assembly, mateline_id id, mateline_joint_desc *desc,
    mateline_error **error);

// Replaces the description of a joint. Coordinates that are not given are unchanged.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_replace_joint(mateline_assembly *assembly, mateline_id id,
    const mateline_joint_desc *desc, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Mates: geometric constraints between the features of two instances. If either could move to satisfy one, b moves.
// ---------------------------------------------------------------------------------------------------------------------

// The constraint of a mate. Except in a tangent mate, a cylinder represents its axis and a sphere its centre.
typedef uint32_t mateline_mate_type;
// Of any two points, axes or planes, one lies in the other.
#define MATELINE_MATE_COINCIDENT 0
// The features are parallel and `value` apart. From a plane the distance is signed along the normal (a's, of two
// planes).
#define MATELINE_MATE_DISTANCE 1
// Two axes coincide.
#define MATELINE_MATE_CONCENTRIC 2
// Two axes or planes, in any combination, are parallel.
#define MATELINE_MATE_PARALLEL 3
// Two axes or planes, in any combination, are perpendicular.
#define MATELINE_MATE_PERPENDICULAR 4
// `value` is the angle between two directions, from 0 to pi; or between an axis and a plane, from 0 to pi / 2.
#define MATELINE_MATE_ANGLE 5
// A cylinder or a sphere touches a plane, a cylinder or a sphere: externally if the alignment is opposed, and
// internally if it is the same.
#define MATELINE_MATE_TANGENT 6
// Two points, axes or planes are mirror images in the plane `mirror`.
#define MATELINE_MATE_SYMMETRIC 7
// b, or the bisector of b's two faces, lies midway between a's two faces.
#define MATELINE_MATE_WIDTH 8

// The relative sense of two parallel directions.
typedef uint32_t mateline_align;
// The alignment that is nearer when the mate is added, which is then kept.
#define MATELINE_ALIGN_NEARER 0
// The directions are equal.
#define MATELINE_ALIGN_SAME 1
// The directions are opposite, like the normals of two faces in contact.
#define MATELINE_ALIGN_OPPOSED 2

// A feature on an instance, in the instance's coordinates.
typedef struct mateline_mate_end {
    // The instance.
    mateline_id instance;
    // The feature.
    mateline_feature feature;
    // The second face of a width mate.
    mateline_feature second;
} mateline_mate_end;

// A mate.
typedef struct mateline_mate_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Unique among the mates, or null.
    const char *name;
    // An integer for the caller's use.
    uint64_t tag;
    // The constraint.
    mateline_mate_type type;
    // The alignment.
    mateline_align align;
    // The first feature.
    mateline_mate_end a;
    // The second feature.
    mateline_mate_end b;
    // The plane of a symmetric mate.
    mateline_mate_end mirror;
    // The distance or the angle.
    double value;
    // If `min` or `max` is not zero, they bound the distance or the angle, and `value` is ignored.
    double min;
    // See `min`.
    double max;
    // Whether the constraint is excluded.
    mateline_bool suppressed;
} mateline_mate_desc;

// Adds a mate. A pair of features for which its type is not defined is rejected.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_add_mate(mateline_assembly *assembly, const mateline_mate_desc *desc,
    mateline_id *id, mateline_error **error);

// Returns the description of a mate. The assembly owns the names.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_mate(const mateline_assembly *assembly, mateline_id id, mateline_mate_desc *desc,
    mateline_error **error);

// Replaces the description of a mate.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_replace_mate(mateline_assembly *assembly, mateline_id id,
    const mateline_mate_desc *desc, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Relations: gears, racks, belts, and any other fixed ratio between two joint coordinates.
// ---------------------------------------------------------------------------------------------------------------------

// The way in which a relation's ratio is specified.
typedef uint32_t mateline_relation_type;
// `ratio` itself.
#define MATELINE_RELATION_RATIO 0
// Gears of `size_a` and `size_b` teeth, on joints whose z axes point the same way. A ring gear's count is negative.
#define MATELINE_RELATION_GEARS 1
// The pinion a, of the pitch radius `size_a`, advances the rack b. A negative radius reverses it.
#define MATELINE_RELATION_RACK 2
// Pulleys of the radii `size_a` and `size_b` under an open belt. A negative radius crosses the belt.
#define MATELINE_RELATION_BELT 3

// The coupling b = ratio * a + offset between two free joint coordinates.
typedef struct mateline_relation_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Unique among the relations, or null.
    const char *name;
    // An integer for the caller's use.
    uint64_t tag;
    // The joint of the independent coordinate.
    mateline_id a;
    // The joint of the dependent coordinate.
    mateline_id b;
    // The coordinate of `a`.
    mateline_value a_value;
    // The coordinate of `b`.
    mateline_value b_value;
    // Selects which of `ratio`, `size_a` and `size_b` are used.
    mateline_relation_type type;
    // Whether `offset` is given. Otherwise the coordinates keep their current phase.
    mateline_bool has_offset;
    // The derivative of b by a.
    double ratio;
    // See `mateline_relation_type`.
    double size_a;
    // See `mateline_relation_type`.
    double size_b;
    // The value of b where a is zero.
    double offset;
    // Whether the constraint is excluded.
    mateline_bool suppressed;
} mateline_relation_desc;

// Adds a relation.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_add_relation(mateline_assembly *assembly, const mateline_relation_desc *desc,
    mateline_id *id, mateline_error **error);

// Returns the description of a relation by its ratio and its offset. The assembly owns the name.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_relation(const mateline_assembly *assembly, mateline_id id,
    mateline_relation_desc *desc, mateline_error **error);

// Replaces the description of a relation.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_replace_relation(mateline_assembly *assembly, mateline_id id,
    const mateline_relation_desc *desc, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Joint coordinates and the values of mates.
// ---------------------------------------------------------------------------------------------------------------------

// Identifies a joint coordinate or a mate's value.
typedef struct mateline_target {
    // The joint or the mate.
    mateline_id id;
    // The joint's coordinate.
    mateline_value value;
} mateline_target;

// A drive target: a joint coordinate or a mate's value, and a number for it.
typedef struct mateline_setting {
    // The joint or the mate.
    mateline_id id;
    // The joint's coordinate.
    mateline_value value;
    // A length, or an angle in radians.
    double number;
} mateline_setting;

// Returns one coordinate of a joint, or the value of a mate.
//
// Only reads `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_assembly_value(const mateline_assembly *assembly, mateline_id id, mateline_value value,
    double *number, mateline_error **error);

// Lists every free coordinate of every joint.
//
// Only reads `assembly`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_assembly_values(const mateline_assembly *assembly, mateline_setting *values, size_t capacity,
    size_t *count, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Solving an assembly, and the result of a solve or a motion. A conflict is a result, not an error.
// ---------------------------------------------------------------------------------------------------------------------

// The reason why a motion terminated early.
typedef uint32_t mateline_stop;
// The motion was completed.
#define MATELINE_STOP_NONE 0
// The branch has a turning point, past which the mechanism cannot be driven.
#define MATELINE_STOP_DEAD_POINT 1
// A joint is at a limit, or a mate at a bound of its range.
#define MATELINE_STOP_LIMIT 2
// The component to be moved has conflicting constraints.
#define MATELINE_STOP_CONFLICT 3
// Two parts have come into contact.
#define MATELINE_STOP_CONTACT 4
// The step callback `veto` rejected the next step.
#define MATELINE_STOP_VETOED 5

// The result of a solve, a drive or a drag.
typedef struct mateline_assembly_outcome {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether every joint, mate and relation is satisfied, and a drive has reached its targets.
    mateline_bool ok;
    // The reason why the motion terminated early.
    mateline_stop stop;
    // The last feasible value of the first setting, if the drive terminated early.
    double reached;
    // The coordinate or the mate whose limit stopped the motion.
    mateline_target limit;
    // The two instances whose contact stopped the motion.
    mateline_id contact[2];
} mateline_assembly_outcome;

// Satisfies every joint, mate and relation. What is satisfied already does not move. A connected component with a
// conflict is unchanged, and the other components are solved.
//
// Needs exclusive access to `assembly`. Errors: CANCELLED.
mateline_status mateline_assembly_solve(mateline_assembly *assembly, const mateline_control *control,
    mateline_assembly_outcome *outcome, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Diagnosis and velocity analysis of an assembly. Each call solves the assembly first if it was edited.
// ---------------------------------------------------------------------------------------------------------------------

// The diagnosis of a solved assembly. `mateline_assembly_findings` lists the items that are counted here.
typedef struct mateline_assembly_diagnosis {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether there is no conflict.
    mateline_bool ok;
    // The degrees of freedom: the count of independent finite motions, with the driven coordinates and the first
    // instance of each ungrounded component fixed.
    size_t dof;
    // The count of independent conflicts.
    size_t conflicts;
    // The count of joints, mates and relations that are redundant with earlier ones.
    size_t redundant;
    // The count of ungrounded components: connected components without a fixed instance.
    size_t unanchored;
} mateline_assembly_diagnosis;

// Counts the degrees of freedom, the conflicts and the redundant constraints. Only the loops that were edited or have
// moved since the last call are analysed again.
//
// Needs exclusive access to `assembly`. Errors: CANCELLED.
mateline_status mateline_assembly_diagnose(mateline_assembly *assembly, const mateline_control *control,
    mateline_assembly_diagnosis *diagnosis, mateline_error **error);

// Returns the list `finding` of the diagnosis.
//
// Needs exclusive access to `assembly`. Errors: BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_assembly_findings(mateline_assembly *assembly, mateline_finding finding,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

// The closure error of one loop.
typedef struct mateline_gap {
    // The joint or the mate that closes the loop.
    mateline_id id;
    // The norm of the sum of the translation errors around the loop.
    double length;
    // The norm of the sum of the rotation errors around the loop.
    double angle;
} mateline_gap;

// Lists the closure error of each loop.
//
// Needs exclusive access to `assembly`. Errors: BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_assembly_gaps(mateline_assembly *assembly, const mateline_control *control,
    mateline_gap *gaps, size_t capacity, size_t *count, mateline_error **error);

// The type of a degree of freedom of an instance.
typedef uint32_t mateline_freedom_type;
// A translation along `direction`.
#define MATELINE_FREEDOM_SLIDES 0
// A rotation about the axis through `origin` along `direction`.
#define MATELINE_FREEDOM_TURNS 1
// A helical motion about that axis, which advances by `pitch` in each revolution.
#define MATELINE_FREEDOM_SCREWS 2

// One degree of freedom of an instance at its current pose, in world coordinates.
typedef struct mateline_freedom {
    // The instance.
    mateline_id instance;
    // Selects the fields that are used.
    mateline_freedom_type type;
    // The point of the axis that is nearest to the instance's origin.
    double origin[3];
    // A unit vector.
    double direction[3];
    // The advance in one revolution.
    double pitch;
} mateline_freedom;

// Lists the degrees of freedom of each instance, in the order of the instances. An instance that cannot move has no
// entry.
//
// Needs exclusive access to `assembly`. Errors: BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_assembly_mobility(mateline_assembly *assembly, const mateline_control *control,
    mateline_freedom *freedoms, size_t capacity, size_t *count, mateline_error **error);

// Lists the velocity ratios: the derivative of every free coordinate by the target `id` and `value`, with the driven
// and the `held` coordinates constant. The list is empty if the target cannot move: at a dead point, at a limit, or in
// a conflict.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID, BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_assembly_rates(mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_target *held, size_t held_count, const mateline_control *control, mateline_setting *rates,
    size_t capacity, size_t *count, mateline_error **error);

// The velocity of a frame, in world axes.
typedef struct mateline_twist {
    // The velocity of the frame's origin.
    double linear[3];
    // The angular velocity, in radians.
    double angular[3];
} mateline_twist;

// Lists the derivative of every instance's pose, in the order of `mateline_assembly_items`. The arguments are those of
// `mateline_assembly_rates`.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID, BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_assembly_twists(mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_target *held, size_t held_count, const mateline_control *control, mateline_twist *twists,
    size_t capacity, size_t *count, mateline_error **error);

// =====================================================================================================================
// Driving and dragging an assembly. A dead point is a result, not an error. Each call solves the assembly first if it
// was edited.
// =====================================================================================================================

// A drag target: a point or a frame on an instance, and its target pose.
typedef struct mateline_goal {
    // The instance.
    mateline_id instance;
    // The dragged frame, in the instance's coordinates.
    mateline_pose tip;
    // The target, in world coordinates. If its quaternion is all zero, the rotation is free.
    mateline_pose to;
    // The weight of the position error. Zero means 1.
    double position_weight;
    // The weight of the rotation error, in which a radian equals the mechanism's length scale. Zero means 1.
    double rotation_weight;
} mateline_goal;

// A step callback: receives the assembly after a step, and returns whether to accept that step. It may read or clone
// `step`, which is valid until it returns. The rules of `mateline_progress` apply to it too.
typedef mateline_bool (*mateline_veto)(void *user, const mateline_assembly *step);

// The restrictions on a drive or a drag. After a contact or a veto, the assembly stays at the last accepted step.
typedef struct mateline_motion_options {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // For a drag: the joints whose coordinates stay constant.
    const mateline_id *locked;
    // The length of `locked`.
    size_t locked_count;
    // If it is not null, the motion stops where the first new clash would begin. A pair that clashes at the start
    // stops it only if it separates and touches again. The call needs exclusive use of the checker, and may fail as a
    // check does.
    struct mateline_checker *checker;
    // The options of `checker`. May be null.
    const struct mateline_clash_options *clash_options;
    // A step callback, in place of a checker. A step that it rejects is shortened. May be null.
    mateline_veto veto;
    // Passed to `veto`.
    void *user;
} mateline_motion_options;

// Drives all `settings` together to their numbers, clamped to their limits, with the loops following on the same
// branch. If a dead point or another limit blocks the path, nothing changes, and `outcome` reports where and why.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID, CANCELLED, BAD_FILE.
mateline_status mateline_assembly_set(mateline_assembly *assembly, const mateline_setting *settings, size_t count,
    const mateline_motion_options *options, const mateline_control *control, mateline_assembly_outcome *outcome,
    mateline_error **error);

// Moves each of `goals` as near to its target as the constraints allow, on the same branch for any distance. Not
// reaching a target is not a failure. After the first call with the same frames, it allocates nothing.
//
// Needs exclusive access to `assembly`. Errors: UNKNOWN_ID, CANCELLED, BAD_FILE.
mateline_status mateline_assembly_drag(mateline_assembly *assembly, const mateline_goal *goals, size_t count,
    const mateline_motion_options *options, const mateline_control *control, mateline_assembly_outcome *outcome,
    mateline_error **error);

// =====================================================================================================================
// Standalone meshes, for display, measurement and repair. `mateline_mesh_load` and
// `mateline_mesh_save` are in the section on files.
// =====================================================================================================================

// An immutable triangle mesh. It is thread-safe.
typedef struct mateline_mesh mateline_mesh;

// Creates one mesh of `shapes`, each scaled and posed, whatever its role. They are concatenated, not united. Mesh
// files are read now, into `unit`; an unreadable one gives `MATELINE_BAD_FILE`.
//
// You free `*result`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_mesh_new(const mateline_shape *shapes, size_t count, mateline_unit unit,
    const mateline_control *control, mateline_mesh **result, mateline_error **error);

// Frees a mesh.
void mateline_mesh_free(mateline_mesh *mesh);

// A mesh's arrays and measurements. To use the mesh in a part, pass its positions and triangles to a `mateline_shape`.
typedef struct mateline_mesh_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The x, y and z of each vertex.
    const double *positions;
    // The number of vertices.
    size_t vertex_count;
    // The three vertex indices of each triangle.
    const uint32_t *triangles;
    // The number of triangles.
    size_t triangle_count;
    // The signed volume of a closed mesh. It is negative if the normals point inward.
    double volume;
    // The total area of the triangles.
    double area;
    // The minimum and maximum corners of the bounding box. Without vertices they are +infinity and -infinity.
    double bounds[2][3];
    // The maximum quantization error of one coordinate, from the number format of the source.
    double rounding;
} mateline_mesh_desc;

// Counts of the changes that a repair made, and of the defects that remain.
typedef struct mateline_repair_report {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Vertices that were merged into another.
    size_t welded_vertices;
    // Duplicate or degenerate triangles that were removed.
    size_t dropped_triangles;
    // Triangles whose winding order was reversed.
    size_t flipped_triangles;
    // Zero-width cracks that were closed.
    size_t closed_seams;
    // Closed shells.
    size_t shells;
    // Triangles that belong to no closed shell.
    size_t open_triangles;
} mateline_repair_report;

// Describes `mesh`. The positions and the triangles are borrowed pointers, owned by the handle.
//
// Only reads `mesh`.
mateline_status mateline_mesh_describe(const mateline_mesh *mesh, mateline_mesh_desc *desc, mateline_error **error);

// Creates a repaired copy of `mesh`, as an interference check does: vertices are welded, seams are closed, and normals
// point out of the material. Holes are never filled: the last `report->open_triangles` triangles are in no closed
// shell.
//
// Only reads `mesh`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_mesh_repair(const mateline_mesh *mesh, const mateline_control *control,
    mateline_repair_report *report, mateline_mesh **result, mateline_error **error);

// =====================================================================================================================
// Kinematics: compile an assembly to a robot, and compute poses, Jacobians, joint coordinates and trajectories.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// Robots: any assembly, compiled for kinematics.
//
// A robot's values are its joint coordinates: the free coordinates of all joints, in one array of doubles that
// `mateline_robot_values` describes. A dependent coordinate, which a relation derives from another, is ignored in
// inputs and computed in outputs. The length of every array is checked. Without loops or mates, forward kinematics,
// Jacobians and `mateline_ik_solve` allocate nothing.
// ---------------------------------------------------------------------------------------------------------------------

// A solved and compiled copy of an assembly, with the assembly's ids. It is immutable, so threads can share it.
typedef struct mateline_robot mateline_robot;

// The description of one joint coordinate of a robot.
typedef struct mateline_robot_value {
    // The joint.
    mateline_id joint;
    // The kind of the coordinate within `joint`.
    mateline_value value;
    // The mimic source: the index of the independent coordinate that determines this one through relations, or this
    // one's own index.
    uint32_t leader;
    // The home value: the coordinate in the assembly that was compiled.
    double start;
    // The lower and the upper limit, which are infinite if the coordinate has none.
    double limits[2];
} mateline_robot_value;

// Solves and compiles a copy of `assembly`, which is not modified. Fails if `assembly` has a conflict.
//
// Only reads `assembly`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_robot_new(const mateline_assembly *assembly, const mateline_control *control,
    mateline_robot **result, mateline_error **error);

// Frees a robot. Handles that were created from it stay valid.
void mateline_robot_free(mateline_robot *robot);

// Lists the instances, in the order of the poses of `mateline_robot_forward`.
//
// Only reads `robot`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_robot_instances(const mateline_robot *robot, mateline_id *instances, size_t capacity,
    size_t *count, mateline_error **error);

// Lists the joint coordinates.
//
// Only reads `robot`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_robot_values(const mateline_robot *robot, mateline_robot_value *values, size_t capacity,
    size_t *count, mateline_error **error);

// Forward kinematics: writes the world pose of each instance at `values`, which may exceed the limits.
//
// With loops or mates, `values` that close the loops are used unchanged. Otherwise the coordinates that differ from
// their `start` are driven there continuously, and the loops determine the others.
//
// Only reads `robot`.
mateline_status mateline_robot_forward(const mateline_robot *robot, const double *values, size_t value_count,
    mateline_pose *poses, size_t pose_count, mateline_error **error);

// Runs `mateline_robot_forward` for `sets` consecutive sets of coordinates. The counts are the lengths of the whole
// arrays.
//
// Only reads `robot`. Errors: CANCELLED.
mateline_status mateline_robot_forward_batch(const mateline_robot *robot, size_t sets, const double *values,
    size_t value_count, const mateline_control *control, mateline_pose *poses, size_t pose_count,
    mateline_error **error);

// Creates a copy of the assembly at `values`, which are interpreted as by `mateline_robot_forward` and must be within
// the limits.
//
// Only reads `robot`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_robot_assembly_at(const mateline_robot *robot, const double *values, size_t value_count,
    const mateline_control *control, mateline_assembly **result, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// The pose and the Jacobian of one end effector (tip).
// ---------------------------------------------------------------------------------------------------------------------

// The kinematics of one end effector of a robot. It is immutable, so threads can share it. Its calls take all of the
// robot's coordinates.
typedef struct mateline_chain mateline_chain;

// Creates the chain to the frame `offset` on `instance`. A null `offset` is the instance's own frame.
//
// Only reads `robot`. You free `*result`. Errors: UNKNOWN_ID.
mateline_status mateline_chain_new(const mateline_robot *robot, mateline_id instance, const mateline_pose *offset,
    mateline_chain **result, mateline_error **error);

// Frees a chain.
void mateline_chain_free(mateline_chain *chain);

// Writes the end effector's `pose` at the coordinates `values`, in world coordinates.
//
// Only reads `chain`.
mateline_status mateline_chain_pose(const mateline_chain *chain, const double *values, size_t value_count,
    mateline_pose *pose, mateline_error **error);

// Writes the geometric Jacobian. `columns` receives, for each of `values`, the end effector's twist at a unit rate of
// that coordinate. A dependent coordinate has a zero column. `pose`, unless null, receives the end effector's pose.
//
// Only reads `chain`.
mateline_status mateline_chain_jacobian(const mateline_chain *chain, const double *values, size_t value_count,
    mateline_twist *columns, mateline_pose *pose, mateline_error **error);

// Runs `mateline_chain_jacobian` for `sets` consecutive sets of coordinates. `value_count` is the length of the whole
// array.
//
// Only reads `chain`. Errors: CANCELLED.
mateline_status mateline_chain_jacobian_batch(const mateline_chain *chain, size_t sets, const double *values,
    size_t value_count, const mateline_control *control, mateline_twist *columns, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Inverse kinematics. A target is a pose in world coordinates. If its rotation is all zeros, only its position is
// constrained.
// ---------------------------------------------------------------------------------------------------------------------

// An inverse kinematics solver for some end effectors of a robot. Each thread needs its own.
typedef struct mateline_ik mateline_ik;

// An end effector: a frame on an instance that is to reach a target. Every field but `instance` may be zero.
typedef struct mateline_ik_tip {
    // The instance to which the end effector is attached.
    mateline_id instance;
    // The end effector's pose in the instance's frame.
    mateline_pose offset;
    // The weight of the position error, which matters when not all targets can be reached; 0 means 1.
    double position_weight;
    // The weight of the rotation error; 0 means 1. At equal weights, one radian costs as much as 0.3 of the arm's
    // length.
    double rotation_weight;
} mateline_ik_tip;

// The options of inverse kinematics.
typedef struct mateline_ik_options {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The maximum number of iterations of one local solve; 0 means 200.
    size_t iterations;
    // The maximum position error of a solution; 0 means 1e-5.
    double position_tolerance;
    // The maximum rotation error of a solution, in radians; 0 means 1e-5.
    double rotation_tolerance;
    // The damping, as a multiple of the squared error; 0 means 0.03. A larger value gives shorter steps.
    double damping;
    // The maximum number of random restarts, which are made if the initial guess does not converge; 0 means 250.
    size_t restarts;
    // The seed of the random restarts.
    uint64_t seed;
    // The indices of the coordinates that keep their initial values. Driven coordinates always do.
    const size_t *locked;
    // The length of `locked`.
    size_t locked_count;
    // Whether to make no restarts, so that the result is on the branch of the initial guess.
    mateline_bool no_restarts;
} mateline_ik_options;

// The summary of an inverse kinematics solve.
typedef struct mateline_ik_outcome {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether every end effector is within the tolerances of its target.
    mateline_bool ok;
    // The maximum position error of the end effectors.
    double position_error;
    // The maximum rotation error of the end effectors.
    double rotation_error;
    // The total number of iterations of all local solves.
    size_t iterations;
    // The number of random restarts. After a restart, the result may be far from the initial guess.
    size_t restarts;
} mateline_ik_outcome;

// The pose error of an end effector.
typedef struct mateline_ik_miss {
    // The distance to the target.
    double position_error;
    // The angle to the target; 0 for a target without a rotation.
    double rotation_error;
} mateline_ik_miss;

// Creates a solver that moves all of `tips` simultaneously.
//
// Only reads `robot`. You free `*result`. Errors: UNKNOWN_ID.
mateline_status mateline_ik_new(const mateline_robot *robot, const mateline_ik_tip *tips, size_t tip_count,
    const mateline_ik_options *options, mateline_ik **result, mateline_error **error);

// Frees a solver.
void mateline_ik_free(mateline_ik *ik);

// Solves for `targets`, one for each end effector. `values` is the initial guess on input, and the result, within the
// limits, on output.
//
// A solution on the branch of the initial guess is preferred. If a target is unreachable, `values` is the
// configuration with the minimum error found, and `outcome->ok` is zero.
//
// Needs exclusive access to `ik`. Errors: CANCELLED.
mateline_status mateline_ik_solve(mateline_ik *ik, const mateline_pose *targets, size_t target_count, double *values,
    size_t value_count, const mateline_control *control, mateline_ik_outcome *outcome, mateline_error **error);

// Runs `mateline_ik_solve` for `sets` consecutive sets of targets, each with its own set in `values`. The counts are
// the lengths of the whole arrays. `ok` receives a flag for each set, and `misses`, unless null, each set's maximum
// errors.
//
// Needs exclusive access to `ik`. Errors: CANCELLED.
mateline_status mateline_ik_solve_batch(mateline_ik *ik, size_t sets, const mateline_pose *targets,
    size_t target_count, double *values, size_t value_count, const mateline_control *control, mateline_bool *ok,
    mateline_ik_miss *misses, mateline_error **error);

// Lists the coordinates of up to `most` distinct solutions from `start` and from every restart, consecutively, the
// closest to `start` first. Each call repeats the search, so pass a `capacity` of `most * value_count`.
//
// Needs exclusive access to `ik`. Errors: BUFFER_TOO_SMALL, CANCELLED.
mateline_status mateline_ik_solutions(mateline_ik *ik, const mateline_pose *targets, size_t target_count,
    const double *start, size_t value_count, size_t most, const mateline_control *control, double *solutions,
    size_t capacity, size_t *count, mateline_error **error);

// Lists the pose error of each end effector in the last result.
//
// Only reads `ik`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_ik_misses(const mateline_ik *ik, mateline_ik_miss *misses, size_t capacity, size_t *count,
    mateline_error **error);

// Creates a copy of the assembly in the configuration of the last result. It has the poses of instances that only
// mates constrain, which the coordinates do not determine.
//
// Only reads `ik`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_ik_assembly(const mateline_ik *ik, const mateline_control *control,
    mateline_assembly **result, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Trajectories: joint-space interpolation and Cartesian linear moves.
// ---------------------------------------------------------------------------------------------------------------------

// The samples of a robot's motion.
typedef struct mateline_trajectory mateline_trajectory;

// The final value of one coordinate in a joint-space interpolation.
typedef struct mateline_robot_move {
    // The index of the coordinate.
    size_t index;
    // The final value.
    double to;
} mateline_robot_move;

// The status of the segment from the previous sample to a sample.
typedef uint32_t mateline_passage;
// The joints move continuously, and any end effectors stay on their lines.
#define MATELINE_PASSAGE_SMOOTH 0
// The sample is reached, but only if the joints jump or an end effector leaves its line.
#define MATELINE_PASSAGE_JUMP 1
// The sample is outside the workspace. Its coordinates are the closest that were found.
#define MATELINE_PASSAGE_OUT_OF_REACH 2

// Joint-space interpolation: creates `steps` + 1 equally spaced samples from `start`, with exact ends. Coordinates
// that are not in `moves` are constant, unless a relation or a loop moves them. Fails if an end exceeds a limit.
//
// Only reads `robot`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_robot_joint_line(const mateline_robot *robot, const double *start, size_t value_count,
    const mateline_robot_move *moves, size_t move_count, size_t steps, const mateline_control *control,
    mateline_trajectory **result, mateline_error **error);

// A Cartesian linear move: creates `steps` + 1 samples that move each end effector from its pose at `start` to its
// target, along a straight line and at a constant angular velocity. The line is tracked between the samples too, and
// `mateline_trajectory_passages` reports any discontinuity.
//
// Only reads `ik`. You free `*result`. Errors: CANCELLED.
mateline_status mateline_ik_tip_line(const mateline_ik *ik, const mateline_pose *targets, size_t target_count,
    const double *start, size_t value_count, size_t steps, const mateline_control *control,
    mateline_trajectory **result, mateline_error **error);

// Frees a trajectory.
void mateline_trajectory_free(mateline_trajectory *trajectory);

// Lists the robot's coordinates at each sample, consecutively.
//
// Only reads `trajectory`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_trajectory_values(const mateline_trajectory *trajectory, double *values, size_t capacity,
    size_t *count, mateline_error **error);

// Lists the pose of every instance at each sample, consecutively.
//
// Only reads `trajectory`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_trajectory_poses(const mateline_trajectory *trajectory, mateline_pose *poses, size_t capacity,
    size_t *count, mateline_error **error);

// Lists the status of the segment that ends at each sample. `reached`, unless null, receives the fraction of the line,
// from 0 to 1, before the first discontinuity.
//
// Only reads `trajectory`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_trajectory_passages(const mateline_trajectory *trajectory, double *reached,
    mateline_passage *passages, size_t capacity, size_t *count, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Denavit-Hartenberg tables.
// ---------------------------------------------------------------------------------------------------------------------

// The order of a row's four factors.
typedef uint32_t mateline_dh_convention;
// Rz(theta) Tz(d) Tx(a) Rx(alpha).
#define MATELINE_DH_STANDARD 0
// Rx(alpha) Tx(a) Rz(theta) Tz(d).
#define MATELINE_DH_MODIFIED 1

// The DH parameters of one joint and one link.
typedef struct mateline_dh_row {
    // The link offset: the translation along z.
    double d;
    // The joint angle: the rotation about z, in radians.
    double theta;
    // The link length: the translation along x.
    double a;
    // The link twist: the rotation about x, in radians.
    double alpha;
    // The lower and the upper limit of the joint coordinate.
    double limits[2];
    // Whether `limits` is valid.
    mateline_bool has_limits;
    // Whether the joint is prismatic, so that its coordinate is added to `d`. That of a revolute joint is added to
    // `theta`.
    mateline_bool slides;
} mateline_dh_row;

// A DH table. The tool's pose is the product of `base`, each row in order, and `tool`.
typedef struct mateline_dh_desc {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The unit of every length.
    mateline_unit unit;
    // The convention of the rows.
    mateline_dh_convention convention;
    // The pose of the base, in world coordinates.
    mateline_pose base;
    // The rows, from the base outward.
    const mateline_dh_row *rows;
    // The length of `rows`.
    size_t row_count;
    // The pose of the tool in the last link's frame. All zeros means no tool.
    mateline_pose tool;
} mateline_dh_desc;

// Creates an assembly with the instances "base", "link1", ... and the joints "joint1", .... A tool adds the instance
// "tool". Each coordinate starts at 0, or at its nearest limit.
//
// You free `*result`. Errors: CANCELLED.
mateline_status mateline_assembly_from_dh(const mateline_dh_desc *desc, const mateline_control *control,
    mateline_assembly **result, mateline_error **error);

// Writes a DH table with the forward kinematics of `chain`, whose rows `chain` owns. Lists in `indexes` the index of
// the robot's coordinate for each row. Fails for loops, screws and dependent coordinates.
//
// Only reads `chain`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_chain_to_dh(const mateline_chain *chain, mateline_dh_convention convention,
    mateline_dh_desc *desc, size_t *indexes, size_t capacity, size_t *count, mateline_error **error);

// =====================================================================================================================
// Interference detection: a checker finds the instances that overlap, touch or violate a clearance, at rest or along a
// motion, and returns a `mateline_clashes`. Without `MATELINE_WITH_INTERFERENCE`, each of these calls returns
// `MATELINE_UNSUPPORTED`.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// The options of a check.
// ---------------------------------------------------------------------------------------------------------------------

// The margins by which a thread zone exceeds its cosmetic thread. Zero is a margin of zero, not the default.
typedef struct mateline_thread_margins {
    // The radial margin, inside and outside, as a fraction of each radius. The default is 0.03.
    double radial;
    // The axial margin at each end, as a fraction of the major radius. The default is 0.05.
    double axial;
    // The minimum margin: a length that is added to the outer radius, and the lower bound on the axial margin. The
    // default is 0.001 mm.
    double least;
    // The minor radius of a thread that specifies none, as a fraction of the major radius. The default is 0.8.
    double default_minor;
    // The maximum fraction of an overlap's volume that may lie outside a zone. The default is 0.0001.
    double outside;
} mateline_thread_margins;

// The options of a check. By default every pair is checked, and only overlaps are reported. A sub-assembly represents
// its descendants.
typedef struct mateline_clash_options {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether to also report pairs at a distance of at most 0.001 mm.
    mateline_bool touch;
    // Whether to skip each pair of instances that a joint connects.
    mateline_bool skip_jointed;
    // Whether to check only within the selection: both instances of a pair must be in `chosen`.
    mateline_bool among_chosen;
    // The minimum clearance. A smaller distance is a clash.
    double clearance;
    // The maximum depth of an overlap that counts as a touch, for poses that were stored in 32 bits. The rounding of
    // meshes is tolerated without it.
    double tolerance;
    // The selection. If it is not empty, only pairs with a selected instance are checked.
    const mateline_id *chosen;
    // The length of `chosen`.
    size_t chosen_count;
    // The pairs that are not checked, as two consecutive instances for each pair.
    const mateline_id *ignored;
    // The number of pairs in `ignored`.
    size_t ignored_count;
    // The dimensions of thread zones, or null for the defaults.
    const mateline_thread_margins *threads;
} mateline_clash_options;

// ---------------------------------------------------------------------------------------------------------------------
// The interference checker. Keep one checker for each assembly: it caches the prepared parts and the last result, so a
// later check tests only what has moved or changed. An unreadable mesh is the error `MATELINE_BAD_FILE`, and is never
// reported as clear. To stop a drive or a drag at a contact, pass the checker in its `mateline_motion_options`.
// ---------------------------------------------------------------------------------------------------------------------

// An interference checker: a cache of prepared parts and of the last result.
typedef struct mateline_checker mateline_checker;

// Creates a checker.
//
// You free `*result`.
mateline_status mateline_checker_new(mateline_checker **result, mateline_error **error);

// Creates a copy of `checker` for another thread. The prepared parts are shared, not copied.
//
// Only reads `checker`. You free `*result`.
mateline_status mateline_checker_clone(const mateline_checker *checker, mateline_checker **result,
    mateline_error **error);

// Frees a checker.
void mateline_checker_free(mateline_checker *checker);

// The frames, pairs and contacts that a check found. A check at rest has one frame.
typedef struct mateline_clashes mateline_clashes;

// Checks `assembly` at its current poses. Solve `assembly` first if it has been edited.
//
// Needs exclusive access to `checker`. Only reads `assembly`. You free `*result`. Errors: UNKNOWN_ID, CANCELLED,
// BAD_FILE.
mateline_status mateline_checker_check(mateline_checker *checker, const mateline_assembly *assembly,
    const mateline_clash_options *options, const mateline_control *control, mateline_clashes **result,
    mateline_error **error);

// Continuous collision detection over a range of one joint coordinate. Checks `steps + 1` frames from `from` to `to`,
// clamped to the limits, and the path between the frames. The ends of each contact interval are accurate to 1e-7 of
// the range, however thin the parts and however few the steps. `assembly` is not modified.
//
// Needs exclusive access to `checker`. Only reads `assembly`. You free `*result`. Errors: UNKNOWN_ID, CANCELLED,
// BAD_FILE.
mateline_status mateline_checker_sweep(mateline_checker *checker, const mateline_assembly *assembly, mateline_id id,
    mateline_value value, double from, double to, size_t steps, const mateline_clash_options *options,
    const mateline_control *control, mateline_clashes **result, mateline_error **error);

// Checks a trajectory, as `mateline_checker_sweep` checks a range. `waypoints` has `waypoint_count` rows of
// `target_count` coordinates, which are interpolated linearly. The path parameter in the result is a fractional row
// index: 2.5 is midway between rows 2 and 3.
//
// Needs exclusive access to `checker`. Only reads `assembly`. You free `*result`. Errors: UNKNOWN_ID, CANCELLED,
// BAD_FILE.
mateline_status mateline_checker_follow(mateline_checker *checker, const mateline_assembly *assembly,
    const mateline_target *targets, size_t target_count, const double *waypoints, size_t waypoint_count,
    const mateline_clash_options *options, const mateline_control *control, mateline_clashes **result,
    mateline_error **error);

// Writes the repairs made to `part` of the assembly that was last checked. `*report` is all zeros if no instance uses
// `part`.
//
// Only reads `checker` and `assembly`. Errors: UNKNOWN_ID.
mateline_status mateline_checker_repairs(const mateline_checker *checker, const mateline_assembly *assembly,
    mateline_id part, mateline_repair_report *report, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// The result of a check. It is a copy, and stays valid when the assembly or the checker is changed or freed.
// ---------------------------------------------------------------------------------------------------------------------

// The classification of a pair of instances.
typedef uint32_t mateline_pair_kind;
// The solids have a common volume. This is a clash.
#define MATELINE_PAIR_OVERLAP 0
// The common volume lies within the thread zones of both parts.
#define MATELINE_PAIR_THREAD 1
// The common volume lies within the union of the thread zones, but not within those of both parts. This is a clash.
#define MATELINE_PAIR_THREAD_DEPTH 2
// The overlap is no deeper than the sum of the two parts' chord tolerances.
#define MATELINE_PAIR_FACETING 3
// The solids have no common volume, and their distance is at most 0.001 mm.
#define MATELINE_PAIR_TOUCH 4
// The distance is below the required clearance. This is a clash.
#define MATELINE_PAIR_CLEARANCE 5

// Two instances that overlap, touch or violate the clearance.
typedef struct mateline_pair {
    // The instance that is first in the assembly's order.
    mateline_id a;
    // The other instance.
    mateline_id b;
    // The index of the frame in which the pair was found.
    size_t frame;
    // The classification.
    mateline_pair_kind kind;
    // Whether `kind` is a clash.
    mateline_bool is_clash;
    // The common volume, or -1 if a mesh encloses no volume.
    double volume;
    // The diameter of the largest ball found inside the common volume, or -1 for an overlap without a volume.
    double depth;
    // The minimum distance, which is 0 for an overlap.
    double distance;
    // The location, in world coordinates. For a touch or a clearance violation, the closest points on `a` and on `b`.
    // Otherwise the minimum and the maximum corner of the overlap's bounding box.
    double place[2][3];
} mateline_pair;

// The closest approach: the minimum distance between instances that are in relative motion.
typedef struct mateline_approach {
    // The instance that is first in the assembly's order, or `MATELINE_NO_ID` if no pair is in relative motion.
    mateline_id a;
    // The other instance.
    mateline_id b;
    // The distance, which is 0 if the instances touch or overlap.
    double distance;
    // The path parameter: the swept coordinate, or a fractional waypoint index.
    double value;
    // The closest points on `a` and on `b`, in world coordinates.
    double points[2][3];
} mateline_approach;

// One frame of a motion.
typedef struct mateline_clash_frame {
    // The path parameter: the swept coordinate, or the waypoint's index.
    double value;
    // Whether the mechanism reached this frame without a conflict.
    mateline_bool ok;
    // The termination reason if the frame was not reached. The mechanism then stays at the last frame that it reached.
    mateline_stop stop;
    // The closest approach in this frame.
    mateline_approach closest;
} mateline_clash_frame;

// An interval of a motion during which two instances clash.
typedef struct mateline_contact {
    // The instance that is first in the assembly's order.
    mateline_id a;
    // The other instance.
    mateline_id b;
    // The path parameter at which the clash begins, in the direction of the motion.
    double from;
    // The path parameter at which the clash ends.
    double to;
    // Whether the clash is certain. If not, some of the interval is included because it could not be proven clear.
    mateline_bool proven;
} mateline_contact;

// The summary of a check.
typedef struct mateline_clash_summary {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // Whether the check is clash-free: every frame was reached, and nothing clashes in or between the frames.
    mateline_bool clear;
    // Whether every frame is `ok`. The path to a frame that was not reached is not checked.
    mateline_bool ok;
    // The number of instances that have collision geometry.
    size_t instances;
    // For a check at rest, the number of pairs on which the narrow phase ran. Cached results are not counted.
    size_t examined;
    // The closest approach over the whole path.
    mateline_approach closest;
    // An upper estimate of the distance between the interpolated path and the mechanism's true path.
    double accuracy;
} mateline_clash_summary;

// Writes the summary of `clashes`.
//
// Only reads `clashes`.
mateline_status mateline_clashes_summary(const mateline_clashes *clashes, mateline_clash_summary *summary,
    mateline_error **error);

// Lists the pairs, by frame and then in the order of the instances.
//
// Only reads `clashes`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_clashes_pairs(const mateline_clashes *clashes, mateline_pair *pairs, size_t capacity,
    size_t *count, mateline_error **error);

// Lists the frames.
//
// Only reads `clashes`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_clashes_frames(const mateline_clashes *clashes, mateline_clash_frame *frames, size_t capacity,
    size_t *count, mateline_error **error);

// Lists the contact intervals of a motion, including those between frames, sorted by instances and then in the
// direction of the motion.
//
// Only reads `clashes`. Errors: BUFFER_TOO_SMALL.
mateline_status mateline_clashes_contacts(const mateline_clashes *clashes, mateline_contact *contacts, size_t capacity,
    size_t *count, mateline_error **error);

// Creates a mesh of the common volume of the pair at `index`, in world coordinates. The mesh is empty if the pair has
// no volume.
//
// Only reads `clashes`. You free `*result`.
mateline_status mateline_clashes_overlap(const mateline_clashes *clashes, size_t index, mateline_mesh **result,
    mateline_error **error);

// Frees the result of a check.
void mateline_clashes_free(mateline_clashes *clashes);

// =====================================================================================================================
// Files: documents, URDF, STEP, glTF, meshes, SVG drawings and CSV tables.
//
// A `_load` reads the `size` bytes at `data`, or the file at `path` if `data` is null. With `data`, `path` is used only
// for its extension, for messages and for relative paths. A `_save` writes to `path` or returns `bytes`; exactly one of
// the two is null. A write to a path is atomic. `notes`, unless it is null, receives warnings about irregular input or
// lost information, one per line.
// =====================================================================================================================

// ---------------------------------------------------------------------------------------------------------------------
// File formats.
// ---------------------------------------------------------------------------------------------------------------------

// A file format.
typedef uint32_t mateline_format;
// Chosen by the extension of the path. Without a path, a document.
#define MATELINE_FORMAT_AUTO 0
// A Mateline document: the whole model, exactly.
#define MATELINE_FORMAT_JSON 1
// A robot.
#define MATELINE_FORMAT_URDF 2
// A product structure; export only.
#define MATELINE_FORMAT_STEP 3
// glTF: written in binary, and read only as a mesh.
#define MATELINE_FORMAT_GLB 4
// One mesh, written in binary with 32-bit coordinates.
#define MATELINE_FORMAT_STL 5
// One mesh, written with exact 64-bit coordinates.
#define MATELINE_FORMAT_OBJ 6
// A drawing of a sketch or a mechanism, or the plot of a sweep; export only.
#define MATELINE_FORMAT_SVG 7
// The table of a sweep; export only.
#define MATELINE_FORMAT_CSV 8
// A mesh; import only.
#define MATELINE_FORMAT_3MF 9
// A mesh; import only.
#define MATELINE_FORMAT_COLLADA 10

// ---------------------------------------------------------------------------------------------------------------------
// Loading. The `steps` of a document are not applied.
// ---------------------------------------------------------------------------------------------------------------------

// Options for loading a file.
typedef struct mateline_load_options {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The file's format.
    mateline_format format;
    // The unit to convert a mesh to. A file that declares no unit is assumed to be in this unit.
    mateline_unit unit;
    // The package directories to search for a URDF's `package://` URIs, before the directories near the file.
    const char *const *package_folders;
    // The number of package directories.
    size_t package_folder_count;
} mateline_load_options;

// Reads a sketch from a document.
//
// You free `*notes` and `*result`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_sketch_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_sketch **result, mateline_error **error);

// Reads an assembly from a document, a DH document or a URDF. Mesh files are opened only when they are needed.
//
// You free `*notes` and `*result`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_assembly_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_assembly **result, mateline_error **error);

// Reads the whole scene of an STL, OBJ, glTF, 3MF or COLLADA file as one mesh, without repairing it. Without
// `MATELINE_WITH_FORMATS`, the last three are `MATELINE_UNSUPPORTED`.
//
// You free `*notes` and `*result`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_mesh_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_mesh **result, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Saving. The output is deterministic.
// ---------------------------------------------------------------------------------------------------------------------

// Where a document stores its meshes.
typedef uint32_t mateline_meshes;
// Meshes in memory are embedded, and mesh files stay referenced.
#define MATELINE_MESHES_KEEP 0
// Embedded: the document contains all meshes and needs no other file. Use it for bug reports.
#define MATELINE_MESHES_INSIDE 1
// External: all meshes are written to a directory next to the document.
#define MATELINE_MESHES_BESIDE 2

// The view direction of a mechanism's diagram.
typedef uint32_t mateline_view;
// Along the joint axes if they are all parallel, and otherwise isometric.
#define MATELINE_VIEW_AUTO 0
// From +z, with x to the right.
#define MATELINE_VIEW_TOP 1
// From -y, with z up.
#define MATELINE_VIEW_FRONT 2
// From +x, with z up.
#define MATELINE_VIEW_RIGHT 3
// From (1, -1, 1), with z up.
#define MATELINE_VIEW_ISOMETRIC 4

// Options for saving a file.
typedef struct mateline_save_options {
    // Set by `MATELINE_INIT`.
    size_t struct_size;
    // The format to write.
    mateline_format format;
    // Where a document stores its meshes.
    mateline_meshes meshes;
    // Whether `unit` is given.
    mateline_bool has_unit;
    // The length unit of an assembly in STEP, STL or OBJ, instead of its own.
    mateline_unit unit;
    // For glTF: a motion to animate, or one frame whose clashes are shown, in a diagram too. May be null.
    const struct mateline_recording *recording;
    // The data of CSV. SVG plots it, or, if it has traced points, draws their paths in the diagram. May be null.
    const struct mateline_sweep_log *sweep;
    // The view of a diagram.
    mateline_view view;
    // Whether a diagram has the outlines of the parts. It always has them if there are clashes, or no joints.
    mateline_bool shapes;
} mateline_save_options;

// Writes a sketch as a document, which reads back bit for bit. Or draws it in SVG: solved, with its dimensions and
// constraint marks, and coloured by whether entities are fully constrained, under-constrained or in conflict.
//
// Only reads `sketch`. You free `*notes` and `*bytes`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_sketch_save(const mateline_sketch *sketch, const char *path,
    const mateline_save_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_bytes **bytes, mateline_error **error);

// Writes an assembly in its current configuration. A document reads back bit for bit. A document or a URDF that has
// external meshes needs a `path`.
//
// Only reads `assembly`. You free `*notes` and `*bytes`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_assembly_save(const mateline_assembly *assembly, const char *path,
    const mateline_save_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_bytes **bytes, mateline_error **error);

// Writes a mesh as STL or OBJ.
//
// Only reads `mesh`. You free `*notes` and `*bytes`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_mesh_save(const mateline_mesh *mesh, const char *path, const mateline_save_options *options,
    const mateline_control *control, mateline_bytes **notes, mateline_bytes **bytes, mateline_error **error);

// Writes a DH table as a document, which `mateline_assembly_load` reads.
//
// You free `*notes` and `*bytes`. Errors: CANCELLED, BAD_FILE.
mateline_status mateline_dh_save(const mateline_dh_desc *desc, const char *path, const mateline_save_options *options,
    const mateline_control *control, mateline_bytes **notes, mateline_bytes **bytes, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Recording a motion, for an animation. Put the recording in a `mateline_save_options`.
// ---------------------------------------------------------------------------------------------------------------------

// The poses of an assembly's instances over time, and their clashes.
typedef struct mateline_recording mateline_recording;

// Creates a recording without frames.
//
// You free `*result`.
mateline_status mateline_recording_new(mateline_recording **result, mateline_error **error);

// Frees a recording.
void mateline_recording_free(mateline_recording *recording);

// Adds the assembly in its current configuration. `seconds` must be non-negative and strictly increasing,
// and the instances must not change. Unless `clashes` is null, its clashes at the index `frame` are shown in red.
//
// Needs exclusive access to `recording`. Only reads `assembly` and `clashes`.
mateline_status mateline_recording_add_frame(mateline_recording *recording, double seconds,
    const mateline_assembly *assembly, const mateline_clashes *clashes, size_t frame, mateline_error **error);

// Adds each sample of a robot's trajectory, the first at `seconds` and the others `interval` apart.
//
// Needs exclusive access to `recording`. Only reads `robot` and `trajectory`.
mateline_status mateline_recording_add_trajectory(mateline_recording *recording, double seconds, double interval,
    const mateline_robot *robot, const mateline_trajectory *trajectory, mateline_error **error);

// ---------------------------------------------------------------------------------------------------------------------
// Logging a sweep, for a table, a plot or the paths of points. Put the log in a `mateline_save_options`.
// ---------------------------------------------------------------------------------------------------------------------

// The record of a sweep: for each frame, the joint coordinates, the traced points and the minimum clearance.
typedef struct mateline_sweep_log mateline_sweep_log;

// A point whose path is recorded.
typedef struct mateline_trace {
    // The instance that the point is attached to.
    mateline_id instance;
    // The point, in the instance's coordinates.
    double point[3];
} mateline_trace;

// Creates an empty log for a sweep of a joint coordinate or a mate's value.
//
// Only reads `assembly`. You free `*result`. Errors: UNKNOWN_ID.
mateline_status mateline_sweep_log_new(const mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_trace *traces, size_t trace_count, mateline_sweep_log **result, mateline_error **error);

// Frees a log.
void mateline_sweep_log_free(mateline_sweep_log *log);

// Adds the frame for the swept value `number`. The state of `assembly` is recorded unless `reached` is 0.
// `clearance` may be null.
//
// Needs exclusive access to `log`. Only reads `assembly`.
mateline_status mateline_sweep_log_add_frame(mateline_sweep_log *log, const mateline_assembly *assembly, double number,
    mateline_bool reached, const double *clearance, mateline_error **error);

// Marks the range of the swept value in which the instances `a` and `b` clash.
//
// Needs exclusive access to `log`. Errors: UNKNOWN_ID.
mateline_status mateline_sweep_log_add_contact(mateline_sweep_log *log, mateline_id a, mateline_id b, double from,
    double to, mateline_error **error);

#pragma pack(pop)

#ifdef __cplusplus
}
#endif

#endif

// The released interface. Written by `cargo xtask abi --accept`.

#ifndef MATELINE_H
#define MATELINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define MATELINE_INIT(type) ([] { type made_{}; made_.struct_size = sizeof made_; return made_; }())
#else
#define MATELINE_INIT(type) ((type){.struct_size = sizeof(type)})
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma pack(push, 8)

#define MATELINE_ABI_VERSION 1

typedef uint32_t mateline_build_features;
#define MATELINE_WITH_INTERFERENCE 1
#define MATELINE_WITH_FORMATS 2

uint32_t mateline_abi_version(void);

const char *mateline_version(void);

mateline_build_features mateline_features(void);

typedef uint32_t mateline_bool;

typedef uint64_t mateline_id;
#define MATELINE_NO_ID 0

typedef uint32_t mateline_kind;
#define MATELINE_KIND_NONE 0
#define MATELINE_KIND_ENTITY 1
#define MATELINE_KIND_CONSTRAINT 2
#define MATELINE_KIND_PART 3
#define MATELINE_KIND_INSTANCE 4
#define MATELINE_KIND_JOINT 5
#define MATELINE_KIND_MATE 6
#define MATELINE_KIND_RELATION 7

typedef uint32_t mateline_finding;
#define MATELINE_FINDING_CONFLICTS 0
#define MATELINE_FINDING_REDUNDANT 1
#define MATELINE_FINDING_DETERMINED 2
#define MATELINE_FINDING_UNANCHORED 3

mateline_kind mateline_id_kind(mateline_id id);

typedef uint32_t mateline_status;
#define MATELINE_OK 0
#define MATELINE_INVALID_ARGUMENT 1
#define MATELINE_UNKNOWN_ID 2
#define MATELINE_BUFFER_TOO_SMALL 3
#define MATELINE_LIMIT 4
#define MATELINE_CANCELLED 5
#define MATELINE_BAD_FILE 6
#define MATELINE_UNSUPPORTED 7
#define MATELINE_OUT_OF_MEMORY 8
#define MATELINE_BUSY 9
#define MATELINE_INTERNAL 10
#define MATELINE_POISONED 11

typedef struct mateline_error mateline_error;

mateline_status mateline_error_status(const mateline_error *error);

const char *mateline_error_message(const mateline_error *error);

const mateline_id *mateline_error_ids(const mateline_error *error, size_t *count);

void mateline_error_free(mateline_error *error);

typedef uint32_t mateline_unit;
#define MATELINE_UNIT_MM 0
#define MATELINE_UNIT_CM 1
#define MATELINE_UNIT_M 2
#define MATELINE_UNIT_IN 3

typedef struct mateline_pose {
    double position[3];
    double rotation[4];
} mateline_pose;

mateline_status mateline_poses_to_matrices(const mateline_pose *poses, size_t count, double *matrices,
    mateline_error **error);

mateline_status mateline_poses_from_matrices(const double *matrices, size_t count, mateline_pose *poses,
    mateline_error **error);

typedef struct mateline_cancel mateline_cancel;

typedef void (*mateline_progress)(void *user, double done);

typedef struct mateline_control {
    size_t struct_size;
    const mateline_cancel *cancel;
    mateline_progress progress;
    void *user;
    size_t threads;
} mateline_control;

mateline_status mateline_cancel_new(mateline_cancel **result, mateline_error **error);

void mateline_cancel_raise(const mateline_cancel *cancel);

void mateline_cancel_reset(const mateline_cancel *cancel);

void mateline_cancel_free(mateline_cancel *cancel);

typedef struct mateline_bytes mateline_bytes;

const char *mateline_bytes_data(const mateline_bytes *bytes, size_t *size);

void mateline_bytes_free(mateline_bytes *bytes);

typedef struct mateline_sketch mateline_sketch;

mateline_status mateline_sketch_new(mateline_unit unit, mateline_sketch **result, mateline_error **error);

mateline_status mateline_sketch_clone(const mateline_sketch *sketch, mateline_sketch **result, mateline_error **error);

void mateline_sketch_free(mateline_sketch *sketch);

mateline_status mateline_sketch_unit(const mateline_sketch *sketch, mateline_unit *unit, mateline_error **error);

mateline_status mateline_sketch_items(const mateline_sketch *sketch, mateline_kind kind, mateline_id *items,
    size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_sketch_find(const mateline_sketch *sketch, mateline_kind kind, const char *name,
    mateline_id *id, mateline_error **error);

mateline_status mateline_sketch_name(const mateline_sketch *sketch, mateline_id id, const char **name,
    mateline_error **error);

mateline_status mateline_sketch_tag(const mateline_sketch *sketch, mateline_id id, uint64_t *tag,
    mateline_error **error);

mateline_status mateline_sketch_remove(mateline_sketch *sketch, const mateline_id *items, size_t count,
    mateline_error **error);

mateline_status mateline_sketch_suppress(mateline_sketch *sketch, mateline_id id, mateline_bool suppressed,
    mateline_error **error);

typedef uint32_t mateline_entity_type;
#define MATELINE_ENTITY_POINT 0
#define MATELINE_ENTITY_LINE 1
#define MATELINE_ENTITY_CIRCLE 2
#define MATELINE_ENTITY_ARC 3
#define MATELINE_ENTITY_ELLIPSE 4
#define MATELINE_ENTITY_ELLIPTICAL_ARC 5
#define MATELINE_ENTITY_SPLINE 6
#define MATELINE_ENTITY_CLOSED_SPLINE 7
#define MATELINE_ENTITY_B_SPLINE 8

typedef struct mateline_entity_desc {
    size_t struct_size;
    mateline_entity_type type;
    uint32_t degree;
    const char *name;
    uint64_t tag;
    const mateline_id *points;
    size_t point_count;
    double numbers[2];
    const double *knots;
    size_t knot_count;
    const double *weights;
    size_t weight_count;
    mateline_bool has_angles;
} mateline_entity_desc;

mateline_status mateline_sketch_add_point(mateline_sketch *sketch, double x, double y, mateline_id *id,
    mateline_error **error);

mateline_status mateline_sketch_add_entity(mateline_sketch *sketch, const mateline_entity_desc *desc, mateline_id *id,
    mateline_error **error);

mateline_status mateline_sketch_entity(const mateline_sketch *sketch, mateline_id id, mateline_entity_desc *desc,
    mateline_error **error);

mateline_status mateline_sketch_numbers(const mateline_sketch *sketch, const mateline_id *entities, size_t count,
    double *numbers, mateline_error **error);

mateline_status mateline_sketch_set_numbers(mateline_sketch *sketch, mateline_id entity, const double *numbers,
    size_t count, mateline_error **error);

typedef struct mateline_curve_point {
    double position[2];
    double tangent[2];
    double curvature;
} mateline_curve_point;

mateline_status mateline_sketch_evaluate(const mateline_sketch *sketch, mateline_id curve, const double *parameters,
    size_t count, mateline_curve_point *places, mateline_error **error);

typedef uint32_t mateline_constraint_type;
#define MATELINE_CONSTRAINT_COINCIDENT 0
#define MATELINE_CONSTRAINT_HORIZONTAL 1
#define MATELINE_CONSTRAINT_VERTICAL 2
#define MATELINE_CONSTRAINT_PARALLEL 3
#define MATELINE_CONSTRAINT_PERPENDICULAR 4
#define MATELINE_CONSTRAINT_COLLINEAR 5
#define MATELINE_CONSTRAINT_CONCENTRIC 6
#define MATELINE_CONSTRAINT_TANGENT 7
#define MATELINE_CONSTRAINT_EQUAL 8
#define MATELINE_CONSTRAINT_MIDPOINT 9
#define MATELINE_CONSTRAINT_SYMMETRIC 10
#define MATELINE_CONSTRAINT_FIX 11
#define MATELINE_CONSTRAINT_DISTANCE 12
#define MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE 13
#define MATELINE_CONSTRAINT_VERTICAL_DISTANCE 14
#define MATELINE_CONSTRAINT_ANGLE 15
#define MATELINE_CONSTRAINT_RADIUS 16
#define MATELINE_CONSTRAINT_DIAMETER 17
#define MATELINE_CONSTRAINT_MINOR_RADIUS 18
#define MATELINE_CONSTRAINT_ARC_LENGTH 19
#define MATELINE_CONSTRAINT_SWEEP 20
#define MATELINE_CONSTRAINT_START_ANGLE 21
#define MATELINE_CONSTRAINT_END_ANGLE 22
#define MATELINE_CONSTRAINT_EQUAL_CURVATURE 23
#define MATELINE_CONSTRAINT_OFFSET 24
#define MATELINE_CONSTRAINT_LINEAR_PATTERN 25
#define MATELINE_CONSTRAINT_CIRCULAR_PATTERN 26
#define MATELINE_CONSTRAINT_RIGID 27

typedef uint32_t mateline_dimension;
#define MATELINE_DIMENSION_VALUE 0
#define MATELINE_DIMENSION_RANGE 1
#define MATELINE_DIMENSION_REFERENCE 2
#define MATELINE_DIMENSION_LINKED 3

typedef struct mateline_constraint_desc {
    size_t struct_size;
    mateline_constraint_type type;
    mateline_dimension dimension;
    const char *name;
    uint64_t tag;
    const mateline_id *on;
    size_t on_count;
    double value;
    double min;
    double max;
    mateline_id source;
    double ratio;
    double offset;
    size_t count;
    int32_t side;
    mateline_bool suppressed;
} mateline_constraint_desc;

mateline_status mateline_sketch_add_constraint(mateline_sketch *sketch, const mateline_constraint_desc *desc,
    mateline_id *id, mateline_error **error);

mateline_status mateline_sketch_constraint(const mateline_sketch *sketch, mateline_id id,
    mateline_constraint_desc *desc, mateline_error **error);

mateline_status mateline_sketch_replace_constraint(mateline_sketch *sketch, mateline_id id,
    const mateline_constraint_desc *desc, mateline_error **error);

mateline_status mateline_sketch_set_value(mateline_sketch *sketch, mateline_id dimension, double value,
    mateline_error **error);

mateline_status mateline_sketch_measure(const mateline_sketch *sketch, const mateline_id *dimensions, size_t count,
    double *values, mateline_error **error);

typedef uint32_t mateline_sketch_stop;
#define MATELINE_SKETCH_STOP_CONVERGED 0
#define MATELINE_SKETCH_STOP_ACCEPTABLE 1
#define MATELINE_SKETCH_STOP_COLLAPSED 2
#define MATELINE_SKETCH_STOP_STALLED 3
#define MATELINE_SKETCH_STOP_ITERATION_LIMIT 4

typedef struct mateline_sketch_outcome {
    size_t struct_size;
    mateline_bool ok;
    mateline_sketch_stop stop;
    uint32_t iterations;
    mateline_bool met;
} mateline_sketch_outcome;

mateline_status mateline_sketch_solve(mateline_sketch *sketch, const mateline_control *control,
    mateline_sketch_outcome *outcome, mateline_error **error);

typedef struct mateline_sketch_grip {
    mateline_id entity;
    double to[2];
    double radius;
} mateline_sketch_grip;

mateline_status mateline_sketch_drag(mateline_sketch *sketch, const mateline_sketch_grip *grips, size_t count,
    const mateline_control *control, mateline_sketch_outcome *outcome, mateline_error **error);

typedef uint32_t mateline_sketch_status;
#define MATELINE_SKETCH_STATUS_EMPTY 0
#define MATELINE_SKETCH_STATUS_UNDER 1
#define MATELINE_SKETCH_STATUS_FULL 2
#define MATELINE_SKETCH_STATUS_OVER 3

typedef struct mateline_sketch_diagnosis {
    size_t struct_size;
    mateline_bool ok;
    mateline_sketch_status status;
    size_t dof;
    size_t conflicts;
    size_t redundant;
    size_t determined;
} mateline_sketch_diagnosis;

mateline_status mateline_sketch_diagnose(mateline_sketch *sketch, const mateline_control *control,
    mateline_sketch_diagnosis *diagnosis, mateline_error **error);

mateline_status mateline_sketch_findings(mateline_sketch *sketch, mateline_finding finding,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_sketch_repeats(mateline_sketch *sketch, mateline_id constraint,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

typedef struct mateline_point_freedom {
    size_t dof;
    double direction[2];
} mateline_point_freedom;

mateline_status mateline_sketch_freedom(mateline_sketch *sketch, mateline_id point, const mateline_control *control,
    mateline_point_freedom *freedom, mateline_error **error);

typedef uint32_t mateline_verdict;
#define MATELINE_VERDICT_FITS 0
#define MATELINE_VERDICT_REPEATS 1
#define MATELINE_VERDICT_CONFLICTS 2

mateline_status mateline_sketch_try_constraint(const mateline_sketch *sketch, const mateline_constraint_desc *desc,
    const mateline_control *control, mateline_verdict *verdict, mateline_id *others, size_t capacity, size_t *count,
    mateline_error **error);

typedef struct mateline_assembly mateline_assembly;

mateline_status mateline_assembly_new(mateline_unit unit, mateline_assembly **result, mateline_error **error);

mateline_status mateline_assembly_clone(const mateline_assembly *assembly, mateline_assembly **result,
    mateline_error **error);

void mateline_assembly_free(mateline_assembly *assembly);

mateline_status mateline_assembly_unit(const mateline_assembly *assembly, mateline_unit *unit, mateline_error **error);

mateline_status mateline_assembly_set_name(mateline_assembly *assembly, const char *name, mateline_error **error);

typedef struct mateline_tolerance {
    double length;
    double angle;
} mateline_tolerance;

mateline_status mateline_assembly_tolerance(const mateline_assembly *assembly, mateline_tolerance *tolerance,
    mateline_error **error);

mateline_status mateline_assembly_set_tolerance(mateline_assembly *assembly, const mateline_tolerance *tolerance,
    mateline_error **error);

mateline_status mateline_assembly_items(const mateline_assembly *assembly, mateline_kind kind, mateline_id *items,
    size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_assembly_find(const mateline_assembly *assembly, mateline_kind kind, const char *name,
    mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_name(const mateline_assembly *assembly, mateline_id id, const char **name,
    mateline_error **error);

mateline_status mateline_assembly_tag(const mateline_assembly *assembly, mateline_id id, uint64_t *tag,
    mateline_error **error);

mateline_status mateline_assembly_remove(mateline_assembly *assembly, const mateline_id *items, size_t count,
    mateline_error **error);

mateline_status mateline_assembly_suppress(mateline_assembly *assembly, mateline_id id, mateline_bool suppressed,
    mateline_error **error);

typedef uint32_t mateline_feature_type;
#define MATELINE_FEATURE_NONE 0
#define MATELINE_FEATURE_POINT 1
#define MATELINE_FEATURE_AXIS 2
#define MATELINE_FEATURE_PLANE 3
#define MATELINE_FEATURE_CYLINDER 4
#define MATELINE_FEATURE_SPHERE 5

typedef struct mateline_feature {
    mateline_feature_type type;
    const char *name;
    double origin[3];
    double direction[3];
    double x[3];
    double radius;
} mateline_feature;

typedef uint32_t mateline_shape_type;
#define MATELINE_SHAPE_MESH 0
#define MATELINE_SHAPE_FILE 1
#define MATELINE_SHAPE_BOX 2
#define MATELINE_SHAPE_CYLINDER 3
#define MATELINE_SHAPE_SPHERE 4
#define MATELINE_SHAPE_CAPSULE 5

typedef uint32_t mateline_role;
#define MATELINE_ROLE_BOTH 0
#define MATELINE_ROLE_VISUAL 1
#define MATELINE_ROLE_COLLISION 2

typedef struct mateline_shape {
    mateline_shape_type type;
    mateline_role role;
    const double *positions;
    size_t vertex_count;
    const uint32_t *triangles;
    size_t triangle_count;
    const char *path;
    double size[3];
    mateline_pose pose;
    double scale[3];
    double colour[4];
    const char *name;
    const char *material;
    const char *texture;
    const char *uri;
} mateline_shape;

typedef struct mateline_part mateline_part;

typedef struct mateline_thread {
    double origin[3];
    double direction[3];
    double depth;
    double major_radius;
    double minor_radius;
} mateline_thread;

typedef struct mateline_part_desc {
    size_t struct_size;
    const char *name;
    uint64_t tag;
    const mateline_shape *shapes;
    size_t shape_count;
    double chord_tolerance;
    const mateline_thread *threads;
    size_t thread_count;
    const mateline_feature *features;
    size_t feature_count;
    double mass;
    mateline_pose mass_pose;
    double inertia[6];
    const char *step_path;
    const char *step_text;
} mateline_part_desc;

mateline_status mateline_part_new(const mateline_part_desc *desc, mateline_part **result, mateline_error **error);

void mateline_part_free(mateline_part *part);

mateline_status mateline_part_describe(const mateline_part *part, mateline_part_desc *desc, mateline_error **error);

mateline_status mateline_assembly_add_part(mateline_assembly *assembly, const mateline_part *part, mateline_id *id,
    mateline_error **error);

mateline_status mateline_assembly_part(const mateline_assembly *assembly, mateline_id id, mateline_part **result,
    mateline_error **error);

mateline_status mateline_assembly_replace_part(mateline_assembly *assembly, mateline_id id, const mateline_part *part,
    mateline_error **error);

typedef struct mateline_instance_desc {
    size_t struct_size;
    const char *name;
    uint64_t tag;
    mateline_id part;
    mateline_id parent;
    mateline_pose pose;
    double colour[4];
    mateline_bool fixed;
    mateline_bool flexible;
    mateline_bool suppressed;
} mateline_instance_desc;

mateline_status mateline_assembly_add_instance(mateline_assembly *assembly, const mateline_instance_desc *desc,
    mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_add_subassembly(mateline_assembly *assembly, const mateline_assembly *source,
    const mateline_instance_desc *desc, mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_instance(const mateline_assembly *assembly, mateline_id id,
    mateline_instance_desc *desc, mateline_error **error);

mateline_status mateline_assembly_replace_instance(mateline_assembly *assembly, mateline_id id,
    const mateline_instance_desc *desc, mateline_error **error);

typedef struct mateline_tree_entry {
    mateline_id instance;
    size_t depth;
} mateline_tree_entry;

mateline_status mateline_assembly_walk(const mateline_assembly *assembly, mateline_tree_entry *entries,
    size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_assembly_poses(const mateline_assembly *assembly, mateline_pose *poses, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_assembly_pose(const mateline_assembly *assembly, mateline_id instance, mateline_pose *pose,
    mateline_error **error);

mateline_status mateline_assembly_set_pose(mateline_assembly *assembly, mateline_id instance,
    const mateline_pose *pose, mateline_error **error);

mateline_status mateline_assembly_turn(mateline_assembly *assembly, mateline_id instance, const double *origin,
    const double *direction, double angle, mateline_error **error);

typedef uint32_t mateline_joint_type;
#define MATELINE_JOINT_RIGID 0
#define MATELINE_JOINT_REVOLUTE 1
#define MATELINE_JOINT_SLIDER 2
#define MATELINE_JOINT_CYLINDRICAL 3
#define MATELINE_JOINT_PLANAR 4
#define MATELINE_JOINT_BALL 5
#define MATELINE_JOINT_PIN_SLOT 6
#define MATELINE_JOINT_UNIVERSAL 7
#define MATELINE_JOINT_SCREW 8
#define MATELINE_JOINT_FREE 9

typedef uint32_t mateline_value;
#define MATELINE_VALUE_FIRST 0
#define MATELINE_VALUE_ANGLE 1
#define MATELINE_VALUE_OFFSET 2
#define MATELINE_VALUE_DX 3
#define MATELINE_VALUE_DY 4
#define MATELINE_VALUE_SLIDE 5
#define MATELINE_VALUE_TILT_X 6
#define MATELINE_VALUE_TILT_Y 7

typedef struct mateline_joint_value {
    mateline_value value;
    mateline_bool has_number;
    mateline_bool has_limits;
    mateline_bool driven;
    double number;
    double limits[2];
} mateline_joint_value;

typedef struct mateline_joint_end {
    mateline_id instance;
    mateline_pose frame;
    mateline_feature plane;
    mateline_feature axis;
} mateline_joint_end;

typedef struct mateline_joint_desc {
    size_t struct_size;
    const char *name;
    uint64_t tag;
    mateline_joint_type type;
    mateline_bool flip;
    mateline_joint_end a;
    mateline_joint_end b;
    mateline_joint_value values[6];
    double pitch;
    double slot_direction;
    double effort;
    double velocity;
    double damping;
    double friction;
    mateline_bool suppressed;
} mateline_joint_desc;

mateline_status mateline_assembly_add_joint(mateline_assembly *assembly, const mateline_joint_desc *desc,
    mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_joint(const mateline_assembly *assembly, mateline_id id, mateline_joint_desc *desc,
    mateline_error **error);

mateline_status mateline_assembly_replace_joint(mateline_assembly *assembly, mateline_id id,
    const mateline_joint_desc *desc, mateline_error **error);

typedef uint32_t mateline_mate_type;
#define MATELINE_MATE_COINCIDENT 0
#define MATELINE_MATE_DISTANCE 1
#define MATELINE_MATE_CONCENTRIC 2
#define MATELINE_MATE_PARALLEL 3
#define MATELINE_MATE_PERPENDICULAR 4
#define MATELINE_MATE_ANGLE 5
#define MATELINE_MATE_TANGENT 6
#define MATELINE_MATE_SYMMETRIC 7
#define MATELINE_MATE_WIDTH 8

typedef uint32_t mateline_align;
#define MATELINE_ALIGN_NEARER 0
#define MATELINE_ALIGN_SAME 1
#define MATELINE_ALIGN_OPPOSED 2

typedef struct mateline_mate_end {
    mateline_id instance;
    mateline_feature feature;
    mateline_feature second;
} mateline_mate_end;

typedef struct mateline_mate_desc {
    size_t struct_size;
    const char *name;
    uint64_t tag;
    mateline_mate_type type;
    mateline_align align;
    mateline_mate_end a;
    mateline_mate_end b;
    mateline_mate_end mirror;
    double value;
    double min;
    double max;
    mateline_bool suppressed;
} mateline_mate_desc;

mateline_status mateline_assembly_add_mate(mateline_assembly *assembly, const mateline_mate_desc *desc,
    mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_mate(const mateline_assembly *assembly, mateline_id id, mateline_mate_desc *desc,
    mateline_error **error);

mateline_status mateline_assembly_replace_mate(mateline_assembly *assembly, mateline_id id,
    const mateline_mate_desc *desc, mateline_error **error);

typedef uint32_t mateline_relation_type;
#define MATELINE_RELATION_RATIO 0
#define MATELINE_RELATION_GEARS 1
#define MATELINE_RELATION_RACK 2
#define MATELINE_RELATION_BELT 3

typedef struct mateline_relation_desc {
    size_t struct_size;
    const char *name;
    uint64_t tag;
    mateline_id a;
    mateline_id b;
    mateline_value a_value;
    mateline_value b_value;
    mateline_relation_type type;
    mateline_bool has_offset;
    double ratio;
    double size_a;
    double size_b;
    double offset;
    mateline_bool suppressed;
} mateline_relation_desc;

mateline_status mateline_assembly_add_relation(mateline_assembly *assembly, const mateline_relation_desc *desc,
    mateline_id *id, mateline_error **error);

mateline_status mateline_assembly_relation(const mateline_assembly *assembly, mateline_id id,
    mateline_relation_desc *desc, mateline_error **error);

mateline_status mateline_assembly_replace_relation(mateline_assembly *assembly, mateline_id id,
    const mateline_relation_desc *desc, mateline_error **error);

typedef struct mateline_target {
    mateline_id id;
    mateline_value value;
} mateline_target;

typedef struct mateline_setting {
    mateline_id id;
    mateline_value value;
    double number;
} mateline_setting;

mateline_status mateline_assembly_value(const mateline_assembly *assembly, mateline_id id, mateline_value value,
    double *number, mateline_error **error);

mateline_status mateline_assembly_values(const mateline_assembly *assembly, mateline_setting *values, size_t capacity,
    size_t *count, mateline_error **error);

typedef uint32_t mateline_stop;
#define MATELINE_STOP_NONE 0
#define MATELINE_STOP_DEAD_POINT 1
#define MATELINE_STOP_LIMIT 2
#define MATELINE_STOP_CONFLICT 3
#define MATELINE_STOP_CONTACT 4
#define MATELINE_STOP_VETOED 5

typedef struct mateline_assembly_outcome {
    size_t struct_size;
    mateline_bool ok;
    mateline_stop stop;
    double reached;
    mateline_target limit;
    mateline_id contact[2];
} mateline_assembly_outcome;

typedef struct mateline_goal {
    mateline_id instance;
    mateline_pose tip;
    mateline_pose to;
    double position_weight;
    double rotation_weight;
} mateline_goal;

typedef mateline_bool (*mateline_veto)(void *user, const mateline_assembly *step);

typedef struct mateline_motion_options {
    size_t struct_size;
    const mateline_id *locked;
    size_t locked_count;
    struct mateline_checker *checker;
    const struct mateline_clash_options *clash_options;
    mateline_veto veto;
    void *user;
} mateline_motion_options;

mateline_status mateline_assembly_solve(mateline_assembly *assembly, const mateline_control *control,
    mateline_assembly_outcome *outcome, mateline_error **error);

mateline_status mateline_assembly_set(mateline_assembly *assembly, const mateline_setting *settings, size_t count,
    const mateline_motion_options *options, const mateline_control *control, mateline_assembly_outcome *outcome,
    mateline_error **error);

mateline_status mateline_assembly_drag(mateline_assembly *assembly, const mateline_goal *goals, size_t count,
    const mateline_motion_options *options, const mateline_control *control, mateline_assembly_outcome *outcome,
    mateline_error **error);

typedef struct mateline_assembly_diagnosis {
    size_t struct_size;
    mateline_bool ok;
    size_t dof;
    size_t conflicts;
    size_t redundant;
    size_t unanchored;
} mateline_assembly_diagnosis;

mateline_status mateline_assembly_diagnose(mateline_assembly *assembly, const mateline_control *control,
    mateline_assembly_diagnosis *diagnosis, mateline_error **error);

mateline_status mateline_assembly_findings(mateline_assembly *assembly, mateline_finding finding,
    const mateline_control *control, mateline_id *items, size_t capacity, size_t *count, mateline_error **error);

typedef struct mateline_gap {
    mateline_id id;
    double length;
    double angle;
} mateline_gap;

mateline_status mateline_assembly_gaps(mateline_assembly *assembly, const mateline_control *control,
    mateline_gap *gaps, size_t capacity, size_t *count, mateline_error **error);

typedef uint32_t mateline_freedom_type;
#define MATELINE_FREEDOM_SLIDES 0
#define MATELINE_FREEDOM_TURNS 1
#define MATELINE_FREEDOM_SCREWS 2

typedef struct mateline_freedom {
    mateline_id instance;
    mateline_freedom_type type;
    double origin[3];
    double direction[3];
    double pitch;
} mateline_freedom;

mateline_status mateline_assembly_mobility(mateline_assembly *assembly, const mateline_control *control,
    mateline_freedom *freedoms, size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_assembly_rates(mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_target *held, size_t held_count, const mateline_control *control, mateline_setting *rates,
    size_t capacity, size_t *count, mateline_error **error);

typedef struct mateline_twist {
    double linear[3];
    double angular[3];
} mateline_twist;

mateline_status mateline_assembly_twists(mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_target *held, size_t held_count, const mateline_control *control, mateline_twist *twists,
    size_t capacity, size_t *count, mateline_error **error);

typedef struct mateline_mesh mateline_mesh;

mateline_status mateline_mesh_new(const mateline_shape *shapes, size_t count, mateline_unit unit,
    const mateline_control *control, mateline_mesh **result, mateline_error **error);

void mateline_mesh_free(mateline_mesh *mesh);

typedef struct mateline_mesh_desc {
    size_t struct_size;
    const double *positions;
    size_t vertex_count;
    const uint32_t *triangles;
    size_t triangle_count;
    double volume;
    double area;
    double bounds[2][3];
    double rounding;
} mateline_mesh_desc;

typedef struct mateline_repair_report {
    size_t struct_size;
    size_t welded_vertices;
    size_t dropped_triangles;
    size_t flipped_triangles;
    size_t closed_seams;
    size_t shells;
    size_t open_triangles;
} mateline_repair_report;

mateline_status mateline_mesh_describe(const mateline_mesh *mesh, mateline_mesh_desc *desc, mateline_error **error);

mateline_status mateline_mesh_repair(const mateline_mesh *mesh, const mateline_control *control,
    mateline_repair_report *report, mateline_mesh **result, mateline_error **error);

typedef struct mateline_robot mateline_robot;

typedef struct mateline_robot_value {
    mateline_id joint;
    mateline_value value;
    uint32_t leader;
    double start;
    double limits[2];
} mateline_robot_value;

mateline_status mateline_robot_new(const mateline_assembly *assembly, const mateline_control *control,
    mateline_robot **result, mateline_error **error);

void mateline_robot_free(mateline_robot *robot);

mateline_status mateline_robot_instances(const mateline_robot *robot, mateline_id *instances, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_robot_values(const mateline_robot *robot, mateline_robot_value *values, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_robot_forward(const mateline_robot *robot, const double *values, size_t value_count,
    mateline_pose *poses, size_t pose_count, mateline_error **error);

mateline_status mateline_robot_forward_batch(const mateline_robot *robot, size_t sets, const double *values,
    size_t value_count, const mateline_control *control, mateline_pose *poses, size_t pose_count,
    mateline_error **error);

mateline_status mateline_robot_assembly_at(const mateline_robot *robot, const double *values, size_t value_count,
    const mateline_control *control, mateline_assembly **result, mateline_error **error);

typedef struct mateline_chain mateline_chain;

mateline_status mateline_chain_new(const mateline_robot *robot, mateline_id instance, const mateline_pose *offset,
    mateline_chain **result, mateline_error **error);

void mateline_chain_free(mateline_chain *chain);

mateline_status mateline_chain_pose(const mateline_chain *chain, const double *values, size_t value_count,
    mateline_pose *pose, mateline_error **error);

mateline_status mateline_chain_jacobian(const mateline_chain *chain, const double *values, size_t value_count,
    mateline_twist *columns, mateline_pose *pose, mateline_error **error);

mateline_status mateline_chain_jacobian_batch(const mateline_chain *chain, size_t sets, const double *values,
    size_t value_count, const mateline_control *control, mateline_twist *columns, mateline_error **error);

typedef struct mateline_ik mateline_ik;

typedef struct mateline_ik_tip {
    mateline_id instance;
    mateline_pose offset;
    double position_weight;
    double rotation_weight;
} mateline_ik_tip;

typedef struct mateline_ik_options {
    size_t struct_size;
    size_t iterations;
    double position_tolerance;
    double rotation_tolerance;
    double damping;
    size_t restarts;
    uint64_t seed;
    const size_t *locked;
    size_t locked_count;
    mateline_bool no_restarts;
} mateline_ik_options;

typedef struct mateline_ik_outcome {
    size_t struct_size;
    mateline_bool ok;
    double position_error;
    double rotation_error;
    size_t iterations;
    size_t restarts;
} mateline_ik_outcome;

typedef struct mateline_ik_miss {
    double position_error;
    double rotation_error;
} mateline_ik_miss;

mateline_status mateline_ik_new(const mateline_robot *robot, const mateline_ik_tip *tips, size_t tip_count,
    const mateline_ik_options *options, mateline_ik **result, mateline_error **error);

void mateline_ik_free(mateline_ik *ik);

mateline_status mateline_ik_solve(mateline_ik *ik, const mateline_pose *targets, size_t target_count, double *values,
    size_t value_count, const mateline_control *control, mateline_ik_outcome *outcome, mateline_error **error);

mateline_status mateline_ik_solve_batch(mateline_ik *ik, size_t sets, const mateline_pose *targets,
    size_t target_count, double *values, size_t value_count, const mateline_control *control, mateline_bool *ok,
    mateline_ik_miss *misses, mateline_error **error);

mateline_status mateline_ik_solutions(mateline_ik *ik, const mateline_pose *targets, size_t target_count,
    const double *start, size_t value_count, size_t most, const mateline_control *control, double *solutions,
    size_t capacity, size_t *count, mateline_error **error);

mateline_status mateline_ik_misses(const mateline_ik *ik, mateline_ik_miss *misses, size_t capacity, size_t *count,
    mateline_error **error);

mateline_status mateline_ik_assembly(const mateline_ik *ik, const mateline_control *control,
    mateline_assembly **result, mateline_error **error);

typedef struct mateline_trajectory mateline_trajectory;

typedef struct mateline_robot_move {
    size_t index;
    double to;
} mateline_robot_move;

typedef uint32_t mateline_passage;
#define MATELINE_PASSAGE_SMOOTH 0
#define MATELINE_PASSAGE_JUMP 1
#define MATELINE_PASSAGE_OUT_OF_REACH 2

mateline_status mateline_robot_joint_line(const mateline_robot *robot, const double *start, size_t value_count,
    const mateline_robot_move *moves, size_t move_count, size_t steps, const mateline_control *control,
    mateline_trajectory **result, mateline_error **error);

mateline_status mateline_ik_tip_line(const mateline_ik *ik, const mateline_pose *targets, size_t target_count,
    const double *start, size_t value_count, size_t steps, const mateline_control *control,
    mateline_trajectory **result, mateline_error **error);

void mateline_trajectory_free(mateline_trajectory *trajectory);

mateline_status mateline_trajectory_values(const mateline_trajectory *trajectory, double *values, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_trajectory_poses(const mateline_trajectory *trajectory, mateline_pose *poses, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_trajectory_passages(const mateline_trajectory *trajectory, double *reached,
    mateline_passage *passages, size_t capacity, size_t *count, mateline_error **error);

typedef uint32_t mateline_dh_convention;
#define MATELINE_DH_STANDARD 0
#define MATELINE_DH_MODIFIED 1

typedef struct mateline_dh_row {
    double d;
    double theta;
    double a;
    double alpha;
    double limits[2];
    mateline_bool has_limits;
    mateline_bool slides;
} mateline_dh_row;

typedef struct mateline_dh_desc {
    size_t struct_size;
    mateline_unit unit;
    mateline_dh_convention convention;
    mateline_pose base;
    const mateline_dh_row *rows;
    size_t row_count;
    mateline_pose tool;
} mateline_dh_desc;

mateline_status mateline_assembly_from_dh(const mateline_dh_desc *desc, const mateline_control *control,
    mateline_assembly **result, mateline_error **error);

mateline_status mateline_chain_to_dh(const mateline_chain *chain, mateline_dh_convention convention,
    mateline_dh_desc *desc, size_t *indexes, size_t capacity, size_t *count, mateline_error **error);

typedef struct mateline_thread_margins {
    double radial;
    double axial;
    double least;
    double default_minor;
    double outside;
} mateline_thread_margins;

typedef struct mateline_clash_options {
    size_t struct_size;
    mateline_bool touch;
    mateline_bool skip_jointed;
    mateline_bool among_chosen;
    double clearance;
    double tolerance;
    const mateline_id *chosen;
    size_t chosen_count;
    const mateline_id *ignored;
    size_t ignored_count;
    const mateline_thread_margins *threads;
} mateline_clash_options;

typedef struct mateline_checker mateline_checker;

mateline_status mateline_checker_new(mateline_checker **result, mateline_error **error);

mateline_status mateline_checker_clone(const mateline_checker *checker, mateline_checker **result,
    mateline_error **error);

void mateline_checker_free(mateline_checker *checker);

typedef struct mateline_clashes mateline_clashes;

mateline_status mateline_checker_check(mateline_checker *checker, const mateline_assembly *assembly,
    const mateline_clash_options *options, const mateline_control *control, mateline_clashes **result,
    mateline_error **error);

mateline_status mateline_checker_sweep(mateline_checker *checker, const mateline_assembly *assembly, mateline_id id,
    mateline_value value, double from, double to, size_t steps, const mateline_clash_options *options,
    const mateline_control *control, mateline_clashes **result, mateline_error **error);

mateline_status mateline_checker_follow(mateline_checker *checker, const mateline_assembly *assembly,
    const mateline_target *targets, size_t target_count, const double *waypoints, size_t waypoint_count,
    const mateline_clash_options *options, const mateline_control *control, mateline_clashes **result,
    mateline_error **error);

mateline_status mateline_checker_repairs(const mateline_checker *checker, const mateline_assembly *assembly,
    mateline_id part, mateline_repair_report *report, mateline_error **error);

typedef uint32_t mateline_pair_kind;
#define MATELINE_PAIR_OVERLAP 0
#define MATELINE_PAIR_THREAD 1
#define MATELINE_PAIR_THREAD_DEPTH 2
#define MATELINE_PAIR_FACETING 3
#define MATELINE_PAIR_TOUCH 4
#define MATELINE_PAIR_CLEARANCE 5

typedef struct mateline_pair {
    mateline_id a;
    mateline_id b;
    size_t frame;
    mateline_pair_kind kind;
    mateline_bool is_clash;
    double volume;
    double depth;
    double distance;
    double place[2][3];
} mateline_pair;

typedef struct mateline_approach {
    mateline_id a;
    mateline_id b;
    double distance;
    double value;
    double points[2][3];
} mateline_approach;

typedef struct mateline_clash_frame {
    double value;
    mateline_bool ok;
    mateline_stop stop;
    mateline_approach closest;
} mateline_clash_frame;

typedef struct mateline_contact {
    mateline_id a;
    mateline_id b;
    double from;
    double to;
    mateline_bool proven;
} mateline_contact;

typedef struct mateline_clash_summary {
    size_t struct_size;
    mateline_bool clear;
    mateline_bool ok;
    size_t instances;
    size_t examined;
    mateline_approach closest;
    double accuracy;
} mateline_clash_summary;

mateline_status mateline_clashes_summary(const mateline_clashes *clashes, mateline_clash_summary *summary,
    mateline_error **error);

mateline_status mateline_clashes_pairs(const mateline_clashes *clashes, mateline_pair *pairs, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_clashes_frames(const mateline_clashes *clashes, mateline_clash_frame *frames, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_clashes_contacts(const mateline_clashes *clashes, mateline_contact *contacts, size_t capacity,
    size_t *count, mateline_error **error);

mateline_status mateline_clashes_overlap(const mateline_clashes *clashes, size_t index, mateline_mesh **result,
    mateline_error **error);

void mateline_clashes_free(mateline_clashes *clashes);

typedef uint32_t mateline_format;
#define MATELINE_FORMAT_AUTO 0
#define MATELINE_FORMAT_JSON 1
#define MATELINE_FORMAT_URDF 2
#define MATELINE_FORMAT_STEP 3
#define MATELINE_FORMAT_GLB 4
#define MATELINE_FORMAT_STL 5
#define MATELINE_FORMAT_OBJ 6
#define MATELINE_FORMAT_SVG 7
#define MATELINE_FORMAT_CSV 8
#define MATELINE_FORMAT_3MF 9
#define MATELINE_FORMAT_COLLADA 10

typedef struct mateline_load_options {
    size_t struct_size;
    mateline_format format;
    mateline_unit unit;
    const char *const *package_folders;
    size_t package_folder_count;
} mateline_load_options;

mateline_status mateline_sketch_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_sketch **result, mateline_error **error);

mateline_status mateline_assembly_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_assembly **result, mateline_error **error);

mateline_status mateline_mesh_load(const char *path, const void *data, size_t size,
    const mateline_load_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_mesh **result, mateline_error **error);

typedef uint32_t mateline_meshes;
#define MATELINE_MESHES_KEEP 0
#define MATELINE_MESHES_INSIDE 1
#define MATELINE_MESHES_BESIDE 2

typedef uint32_t mateline_view;
#define MATELINE_VIEW_AUTO 0
#define MATELINE_VIEW_TOP 1
#define MATELINE_VIEW_FRONT 2
#define MATELINE_VIEW_RIGHT 3
#define MATELINE_VIEW_ISOMETRIC 4

typedef struct mateline_save_options {
    size_t struct_size;
    mateline_format format;
    mateline_meshes meshes;
    mateline_bool has_unit;
    mateline_unit unit;
    const struct mateline_recording *recording;
    const struct mateline_sweep_log *sweep;
    mateline_view view;
    mateline_bool shapes;
} mateline_save_options;

mateline_status mateline_sketch_save(const mateline_sketch *sketch, const char *path,
    const mateline_save_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_bytes **bytes, mateline_error **error);

mateline_status mateline_assembly_save(const mateline_assembly *assembly, const char *path,
    const mateline_save_options *options, const mateline_control *control, mateline_bytes **notes,
    mateline_bytes **bytes, mateline_error **error);

mateline_status mateline_mesh_save(const mateline_mesh *mesh, const char *path, const mateline_save_options *options,
    const mateline_control *control, mateline_bytes **notes, mateline_bytes **bytes, mateline_error **error);

mateline_status mateline_dh_save(const mateline_dh_desc *desc, const char *path, const mateline_save_options *options,
    const mateline_control *control, mateline_bytes **notes, mateline_bytes **bytes, mateline_error **error);

typedef struct mateline_recording mateline_recording;

mateline_status mateline_recording_new(mateline_recording **result, mateline_error **error);

void mateline_recording_free(mateline_recording *recording);

mateline_status mateline_recording_add_frame(mateline_recording *recording, double seconds,
    const mateline_assembly *assembly, const mateline_clashes *clashes, size_t frame, mateline_error **error);

mateline_status mateline_recording_add_trajectory(mateline_recording *recording, double seconds, double interval,
    const mateline_robot *robot, const mateline_trajectory *trajectory, mateline_error **error);

typedef struct mateline_sweep_log mateline_sweep_log;

typedef struct mateline_trace {
    mateline_id instance;
    double point[3];
} mateline_trace;

mateline_status mateline_sweep_log_new(const mateline_assembly *assembly, mateline_id id, mateline_value value,
    const mateline_trace *traces, size_t trace_count, mateline_sweep_log **result, mateline_error **error);

void mateline_sweep_log_free(mateline_sweep_log *log);

mateline_status mateline_sweep_log_add_frame(mateline_sweep_log *log, const mateline_assembly *assembly, double number,
    mateline_bool reached, const double *clearance, mateline_error **error);

mateline_status mateline_sweep_log_add_contact(mateline_sweep_log *log, mateline_id a, mateline_id b, double from,
    double to, mateline_error **error);

#pragma pack(pop)

#ifdef __cplusplus
}
#endif

#endif

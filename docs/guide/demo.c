// Drags a sketch, turns a four-bar, reaches a pose with an arm, and finds a clash. docs/guide.md explains it.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "mateline.h"

#define DEGREE (3.14159265358979323846 / 180)

static mateline_error *error;

static void check(mateline_status status) {
    if (status == MATELINE_OK) return;
    fprintf(stderr, "%s\n", mateline_error_message(error));
    mateline_error_free(error);
    exit(1);
}

// Prints a result, and compares it with its closed-form value.
static void show(const char *what, double found, double expected) {
    printf("  %-52s %10.4f\n", what, found);
    if (fabs(found - expected) <= 1e-4) return;
    fprintf(stderr, "%s should be %f\n", what, expected);
    exit(1);
}

static void drag_a_sketch(void) {
    mateline_sketch *sketch;
    mateline_id ends[2], line, length;
    check(mateline_sketch_new(MATELINE_UNIT_MM, &sketch, &error));
    check(mateline_sketch_find(sketch, MATELINE_KIND_ENTITY, "origin", &ends[0], &error));
    check(mateline_sketch_add_point(sketch, 48, 1, &ends[1], &error));

    mateline_entity_desc entity = {
        .struct_size = sizeof entity, .type = MATELINE_ENTITY_LINE, .points = ends, .point_count = 2};
    check(mateline_sketch_add_entity(sketch, &entity, &line, &error));
    mateline_constraint_desc distance = {
        .struct_size = sizeof distance, .type = MATELINE_CONSTRAINT_DISTANCE, .on = &line, .on_count = 1, .value = 50};
    check(mateline_sketch_add_constraint(sketch, &distance, &length, &error));

    mateline_sketch_diagnosis diagnosis = MATELINE_INIT(mateline_sketch_diagnosis);
    check(mateline_sketch_diagnose(sketch, NULL, &diagnosis, &error));
    show("degrees of freedom of a line of 50 from the origin", diagnosis.dof, 1);

    mateline_sketch *undo;
    check(mateline_sketch_clone(sketch, &undo, &error));
    mateline_sketch_grip grip = {.entity = ends[1], .to = {60, 80}};
    check(mateline_sketch_drag(sketch, &grip, 1, NULL, NULL, &error));
    double at[2];
    check(mateline_sketch_numbers(sketch, &ends[1], 1, at, &error));
    show("x of its end, dragged towards (60, 80)", at[0], 30);
    show("y", at[1], 40);

    mateline_sketch_free(sketch);
    sketch = undo;
    check(mateline_sketch_set_value(sketch, length, 75, &error));
    check(mateline_sketch_solve(sketch, NULL, NULL, &error));
    check(mateline_sketch_numbers(sketch, &ends[1], 1, at, &error));
    show("its length, after an undo and a new dimension", hypot(at[0], at[1]), 75);
    mateline_sketch_free(sketch);
}

static mateline_id add_link(mateline_assembly *assembly, const char *name, int fixed) {
    mateline_id id;
    mateline_instance_desc link = {.struct_size = sizeof link, .name = name, .fixed = fixed};
    check(mateline_assembly_add_instance(assembly, &link, &id, &error));
    return id;
}

// Pins the point `a_x` along one link to the point `b_x` along another, starting near `angle`.
static mateline_id add_pin(mateline_assembly *assembly, mateline_id a, double a_x, mateline_id b, double b_x,
                           double angle) {
    mateline_id id;
    mateline_joint_desc pin = {
        .struct_size = sizeof pin,
        .type = MATELINE_JOINT_REVOLUTE,
        .a = {.instance = a, .frame.position = {a_x, 0, 0}},
        .b = {.instance = b, .frame.position = {b_x, 0, 0}},
        .values = {{.value = MATELINE_VALUE_ANGLE, .has_number = 1, .number = angle}},
    };
    check(mateline_assembly_add_joint(assembly, &pin, &id, &error));
    return id;
}

static void drive_a_four_bar(void) {
    mateline_assembly *assembly;
    check(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, &error));
    mateline_id ground = add_link(assembly, "ground", 1), crank = add_link(assembly, "crank", 0);
    mateline_id coupler = add_link(assembly, "coupler", 0), rocker = add_link(assembly, "rocker", 0);
    mateline_id drive = add_pin(assembly, ground, 0, crank, 0, 60 * DEGREE);
    add_pin(assembly, crank, 40, coupler, 0, -40 * DEGREE);
    add_pin(assembly, coupler, 120, rocker, 80, 45 * DEGREE);
    mateline_id pivot = add_pin(assembly, ground, 100, rocker, 0, 65 * DEGREE);

    mateline_setting half_turn = {.id = drive, .number = 180 * DEGREE};
    mateline_assembly_outcome outcome = MATELINE_INIT(mateline_assembly_outcome);
    check(mateline_assembly_set(assembly, &half_turn, 1, NULL, NULL, &outcome, &error));
    show("the crank got to 180 degrees", outcome.ok, 1);

    double angle;
    check(mateline_assembly_value(assembly, pivot, MATELINE_VALUE_ANGLE, &angle, &error));
    show("the rocker's angle", angle / DEGREE, acos((120. * 120 - 140 * 140 - 80 * 80) / (2 * 140 * 80)) / DEGREE);
    mateline_assembly_free(assembly);
}

static void reach_with_an_arm(void) {
    const mateline_dh_row rows[] = {{.a = 400}, {.a = 300}, {.a = 100}};
    mateline_assembly *assembly;
    mateline_ik_tip tip = {0};
    const mateline_dh_desc table = {.struct_size = sizeof table, .rows = rows, .row_count = 3};
    check(mateline_assembly_from_dh(&table, NULL, &assembly, &error));
    check(mateline_assembly_find(assembly, MATELINE_KIND_INSTANCE, "link3", &tip.instance, &error));

    mateline_robot *robot;
    mateline_ik *ik;
    check(mateline_robot_new(assembly, NULL, &robot, &error));
    check(mateline_ik_new(robot, &tip, 1, NULL, &ik, &error));

    const mateline_pose target = {.position = {400, 400, 0}, .rotation = {1, 0, 0, 0}};
    double values[] = {0.3, 1, -1};
    mateline_ik_outcome outcome = MATELINE_INIT(mateline_ik_outcome);
    check(mateline_ik_solve(ik, &target, 1, values, 3, NULL, &outcome, &error));
    show("the hand got to (400, 400)", outcome.ok, 1);
    show("the elbow's angle", values[1] / DEGREE, 90);
    mateline_ik_free(ik);
    mateline_robot_free(robot);
    mateline_assembly_free(assembly);
}

static void find_a_clash(void) {
    mateline_assembly *assembly;
    mateline_part *cube;
    const mateline_shape box = {.type = MATELINE_SHAPE_BOX, .size = {10, 10, 10}};
    mateline_part_desc part = {.struct_size = sizeof part, .name = "cube", .shapes = &box, .shape_count = 1};
    mateline_instance_desc instance = MATELINE_INIT(mateline_instance_desc);
    check(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, &error));
    check(mateline_part_new(&part, &cube, &error));
    check(mateline_assembly_add_part(assembly, cube, &instance.part, &error));
    mateline_part_free(cube);
    for (int i = 0; i < 3; i++) {
        mateline_id id;
        instance.pose.position[0] = 8 * i * i;
        check(mateline_assembly_add_instance(assembly, &instance, &id, &error));
    }

    mateline_checker *checker;
    mateline_clashes *clashes;
    size_t count;
    check(mateline_checker_new(&checker, &error));
    check(mateline_checker_check(checker, assembly, NULL, NULL, &clashes, &error));
    check(mateline_clashes_pairs(clashes, NULL, 0, &count, &error));
    mateline_pair *pairs = calloc(count, sizeof *pairs);
    check(mateline_clashes_pairs(clashes, pairs, count, NULL, &error));
    show("clashes among cubes of 10 at x = 0, 8 and 32", count, 1);
    show("the volume that the first two share", pairs[0].volume, 2 * 10 * 10);
    free(pairs);
    mateline_clashes_free(clashes);
    mateline_checker_free(checker);
    mateline_assembly_free(assembly);
}

int main(void) {
    if (mateline_abi_version() < MATELINE_ABI_VERSION) return 1;
    printf("Mateline %s\nA sketch\n", mateline_version());
    drag_a_sketch();
    puts("A four-bar");
    drive_a_four_bar();
    puts("An arm");
    reach_with_an_arm();
    puts("A clash");
    find_a_clash();
    return 0;
}

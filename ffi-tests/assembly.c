// Assemblies through the header alone.

#include "check.h"

static const double PI = 3.14159265358979323846;

static mateline_id instance(mateline_assembly *assembly, const char *name, uint32_t fixed) {
    mateline_instance_desc desc = {.struct_size = sizeof desc, .name = name, .fixed = fixed};
    mateline_id id;
    OK(mateline_assembly_add_instance(assembly, &desc, &id, ERR));
    return id;
}

// A hinge about z through (x, y), between two instances that lie at the origin.
static mateline_id pin(mateline_assembly *assembly, const char *name, mateline_id a, mateline_id b, double x, double y) {
    mateline_joint_desc desc = {.struct_size = sizeof desc,
                                .name = name,
                                .type = MATELINE_JOINT_REVOLUTE,
                                .a = {.instance = a, .frame = {.position = {x, y, 0}}},
                                .b = {.instance = b, .frame = {.position = {x, y, 0}}}};
    mateline_id id;
    OK(mateline_assembly_add_joint(assembly, &desc, &id, ERR));
    return id;
}

static double value(const mateline_assembly *assembly, mateline_id id) {
    double number;
    OK(mateline_assembly_value(assembly, id, MATELINE_VALUE_FIRST, &number, ERR));
    return number;
}

static mateline_assembly_outcome set(mateline_assembly *assembly, mateline_id id, double number) {
    mateline_setting setting = {.id = id, .number = number};
    mateline_assembly_outcome outcome = MATELINE_INIT(mateline_assembly_outcome);
    OK(mateline_assembly_set(assembly, &setting, 1, NULL, NULL, &outcome, ERR));
    return outcome;
}

static mateline_assembly_diagnosis diagnose(mateline_assembly *assembly) {
    mateline_assembly_diagnosis diagnosis = MATELINE_INIT(mateline_assembly_diagnosis);
    OK(mateline_assembly_diagnose(assembly, NULL, &diagnosis, ERR));
    return diagnosis;
}

static mateline_bool is_below(void *user, const mateline_assembly *step) {
    const mateline_setting *bound = user;
    double number = INFINITY;
    if (!bound) return 1;
    mateline_assembly_value(step, bound->id, bound->value, &number, NULL);
    return number <= bound->number;
}

static void a_parallelogram_is_driven_dragged_and_diagnosed(void) {
    mateline_assembly *assembly, *undo;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    OK(mateline_assembly_set_name(assembly, "wiper", ERR));
    OK(mateline_assembly_set_tolerance(assembly, &(mateline_tolerance){1e-5, 1e-6}, ERR));
    mateline_tolerance tolerance;
    const char *name;
    OK(mateline_assembly_tolerance(assembly, &tolerance, ERR));
    OK(mateline_assembly_name(assembly, MATELINE_NO_ID, &name, ERR));
    CHECK(tolerance.angle == 1e-6 && !strcmp(name, "wiper"));
    mateline_id ground = instance(assembly, "ground", 1), crank = instance(assembly, "crank", 0);
    mateline_id coupler = instance(assembly, "coupler", 0), rocker = instance(assembly, "rocker", 0);
    mateline_id drive = pin(assembly, "drive", ground, crank, 0, 0);
    pin(assembly, "elbow", crank, coupler, 0, 40);
    pin(assembly, "knee", coupler, rocker, 100, 40);
    mateline_id pivot = pin(assembly, "pivot", ground, rocker, 100, 0);
    mateline_assembly_outcome outcome = MATELINE_INIT(mateline_assembly_outcome);
    OK(mateline_assembly_solve(assembly, NULL, &outcome, ERR));
    CHECK(outcome.ok && diagnose(assembly).dof == 1);
    OK(mateline_assembly_clone(assembly, &undo, ERR));

    CHECK(set(assembly, drive, PI).ok);
    NEAR(value(assembly, pivot), PI, 1e-8);
    NEAR(value(undo, pivot), 0, 0);
    mateline_pose poses[4];
    mateline_setting values[4];
    size_t count;
    OK(mateline_assembly_poses(assembly, poses, COUNT(poses), &count, ERR));
    NEAR(poses[2].position[1], -80, 1e-7);
    OK(mateline_assembly_values(assembly, values, COUNT(values), &count, ERR));
    CHECK(count == 4 && values[3].id == pivot && values[3].value == MATELINE_VALUE_ANGLE);
    OK(mateline_assembly_rates(assembly, drive, MATELINE_VALUE_ANGLE, NULL, 0, NULL, values, COUNT(values), &count,
          ERR));
    NEAR(values[1].number, -1, 1e-8);
    // The crank points down, so the coupler goes along x without turning.
    mateline_twist twists[4];
    OK(mateline_assembly_twists(assembly, drive, MATELINE_VALUE_FIRST, NULL, 0, NULL, twists, COUNT(twists), NULL,
          ERR));
    NEAR(twists[2].linear[0], 40, 1e-6);
    NEAR(twists[2].angular[2], 0, 1e-8);
    const mateline_target held = {.id = pivot};
    OK(mateline_assembly_rates(assembly, drive, MATELINE_VALUE_FIRST, &held, 1, NULL, NULL, 0, &count, ERR));
    CHECK(count == 0);

    mateline_goal goal = {.instance = crank, .tip = {.position = {0, 40, 0}}, .to = {.position = {100, -100, 0}}};
    mateline_motion_options options = {.struct_size = sizeof options, .locked = &pivot, .locked_count = 1};
    OK(mateline_assembly_drag(assembly, &goal, 1, &options, NULL, NULL, ERR));
    NEAR(value(assembly, drive), PI, 1e-8);
    OK(mateline_assembly_drag(assembly, &goal, 1, NULL, NULL, &outcome, ERR));
    NEAR(value(assembly, drive), 1.25 * PI, 1e-5);

    mateline_setting bound = {.id = pivot, .number = 4.2}, far = {.id = drive, .number = 4.6};
    options = (mateline_motion_options){.struct_size = sizeof options, .veto = is_below, .user = &bound};
    OK(mateline_assembly_set(assembly, &far, 1, &options, NULL, &outcome, ERR));
    CHECK(outcome.stop == MATELINE_STOP_VETOED);
    NEAR(value(assembly, drive), 4.2, 1e-7);
    bound.number = 4.3, goal.to.position[1] = -10;
    OK(mateline_assembly_drag(assembly, &goal, 1, &options, NULL, &outcome, ERR));
    NEAR(value(assembly, drive), 4.3, 1e-4);

    mateline_freedom freedoms[3];
    OK(mateline_assembly_mobility(assembly, NULL, freedoms, COUNT(freedoms), &count, ERR));
    CHECK(count == 3 && freedoms[1].type == MATELINE_FREEDOM_SLIDES && freedoms[2].type == MATELINE_FREEDOM_TURNS);
    NEAR(freedoms[2].origin[0], 100, 1e-6);
    mateline_gap gap;
    OK(mateline_assembly_gaps(assembly, NULL, &gap, 1, &count, ERR));
    CHECK(count == 1 && gap.length < 1e-7);

    mateline_joint_desc desc = MATELINE_INIT(mateline_joint_desc);
    OK(mateline_assembly_joint(undo, pivot, &desc, ERR));
    desc.values[0].has_limits = 1;
    desc.values[0].limits[0] = 0.5;
    desc.values[0].limits[1] = -0.5;
    OK(mateline_assembly_replace_joint(undo, pivot, &desc, ERR));
    outcome = set(undo, drive, 1);
    CHECK(!outcome.ok && outcome.stop == MATELINE_STOP_LIMIT && outcome.limit.id == pivot);
    NEAR(outcome.reached, 0.5, 1e-7);
    NEAR(value(undo, drive), 0, 0);
    desc.values[1].number = 3;
    desc.values[1].has_number = 0;
    FAILS(mateline_assembly_replace_joint(undo, pivot, &desc, ERR), MATELINE_INVALID_ARGUMENT, "without its flag");

    OK(mateline_assembly_suppress(assembly, pivot, 1, ERR));
    OK(mateline_assembly_joint(assembly, pivot, &desc, ERR));
    CHECK(diagnose(assembly).dof == 3 && desc.suppressed && !strcmp(desc.name, "pivot"));
    OK(mateline_assembly_remove(assembly, &coupler, 1, ERR));
    OK(mateline_assembly_items(assembly, MATELINE_KIND_JOINT, NULL, 0, &count, ERR));
    CHECK(count == 2 && diagnose(assembly).unanchored == 1);
    FAILS(mateline_assembly_pose(assembly, coupler, poses, ERR), MATELINE_UNKNOWN_ID, "no instance");
    mateline_assembly_free(undo);
    mateline_assembly_free(assembly);
}

static void mates_follow_a_rebuilt_part(void) {
    mateline_feature features[] = {
        {.type = MATELINE_FEATURE_PLANE, .name = "top", .origin = {0, 0, 8}, .direction = {0, 0, 1}},
        {.type = MATELINE_FEATURE_CYLINDER, .name = "bore", .origin = {5, 0, 0}, .direction = {0, 0, 1}, .radius = 3}};
    mateline_shape box = {.type = MATELINE_SHAPE_BOX, .size = {20, 20, 16}};
    mateline_part_desc part_desc = {.struct_size = sizeof part_desc,
                                    .name = "plate",
                                    .shapes = &box,
                                    .shape_count = 1,
                                    .features = features,
                                    .feature_count = COUNT(features)};
    mateline_part *part;
    mateline_assembly *assembly;
    mateline_id plate, seat, clash, ids[4];
    OK(mateline_part_new(&part_desc, &part, ERR));
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    mateline_instance_desc base_desc = {.struct_size = sizeof base_desc, .tag = 7, .fixed = 1};
    OK(mateline_assembly_add_part(assembly, part, &base_desc.part, ERR));
    OK(mateline_assembly_add_instance(assembly, &base_desc, &plate, ERR));
    mateline_id bolt = instance(assembly, "bolt", 0);

    mateline_mate_desc mate = {.struct_size = sizeof mate,
                               .type = MATELINE_MATE_CONCENTRIC,
                               .a = {.instance = plate, .feature = {.name = "top"}},
                               .b.instance = bolt,
                               .b.feature = {.type = MATELINE_FEATURE_AXIS, .direction = {0, 0, 1}}};
    FAILS(mateline_assembly_add_mate(assembly, &mate, ids, ERR), MATELINE_INVALID_ARGUMENT, "two axes");
    mate.a.feature.name = "bore", mate.b.second.radius = 1;
    FAILS(mateline_assembly_add_mate(assembly, &mate, ids, ERR), MATELINE_INVALID_ARGUMENT, "feature's type");
    mate.b.second.radius = 0;
    OK(mateline_assembly_add_mate(assembly, &mate, ids, ERR));
    mate.type = MATELINE_MATE_DISTANCE;
    mate.a.feature.name = "top";
    mate.b.feature.type = MATELINE_FEATURE_PLANE;
    OK(mateline_assembly_add_mate(assembly, &mate, &seat, ERR));
    CHECK(set(assembly, seat, 2).ok);
    OK(mateline_assembly_mate(assembly, seat, &mate, ERR));
    CHECK(mate.value == 2 && mate.align == MATELINE_ALIGN_SAME && mate.a.feature.origin[2] == 8);
    CHECK(!strcmp(mate.a.feature.name, "top") && !mate.b.feature.name);
    mate.value = 1;
    OK(mateline_assembly_replace_mate(assembly, seat, &mate, ERR));

    mateline_part *shared, *taller, *solid;
    OK(mateline_assembly_part(assembly, base_desc.part, &shared, ERR));
    OK(mateline_part_describe(shared, &part_desc, ERR));
    CHECK(!strcmp(part_desc.name, "plate") && part_desc.shapes[0].size[2] == 16 && part_desc.feature_count == 2);
    CHECK(!strcmp(part_desc.features[0].name, "bore") && part_desc.features[0].radius == 3);
    features[0].origin[2] = 12, part_desc.features = features;
    OK(mateline_part_new(&part_desc, &taller, ERR));
    OK(mateline_assembly_replace_part(assembly, base_desc.part, taller, ERR));
    part_desc.feature_count = 1;
    OK(mateline_part_new(&part_desc, &solid, ERR));
    FAILS(mateline_assembly_replace_part(assembly, base_desc.part, solid, ERR), MATELINE_INVALID_ARGUMENT, "bore");
    mateline_part_free(solid);
    mateline_part_free(taller);
    mateline_part_free(shared);
    mateline_pose pose;
    CHECK(diagnose(assembly).dof == 1);
    OK(mateline_assembly_pose(assembly, bolt, &pose, ERR));
    NEAR(pose.position[0], 5, 1e-9);
    NEAR(pose.position[2], 13, 1e-9);
    OK(mateline_assembly_replace_part(assembly, base_desc.part, part, ERR));
    mateline_part_free(part);

    mate.value = 4;
    OK(mateline_assembly_add_mate(assembly, &mate, &clash, ERR));
    size_t count;
    OK(mateline_assembly_findings(assembly, MATELINE_FINDING_CONFLICTS, NULL, ids, COUNT(ids), &count, ERR));
    CHECK(count == 3 && ids[0] == seat && ids[1] == clash && ids[2] == MATELINE_NO_ID);
    CHECK(set(assembly, clash, 1).ok);
    uint64_t tag;
    OK(mateline_assembly_tag(assembly, plate, &tag, ERR));
    CHECK(tag == 7);
    mateline_assembly_free(assembly);
}

static void a_gearbox_is_used_twice(void) {
    mateline_assembly *gearbox, *machine;
    OK(mateline_assembly_new(MATELINE_UNIT_CM, &gearbox, ERR));
    mateline_id housing = instance(gearbox, "housing", 1), gears, left, right, input, output;
    mateline_relation_desc relation =
        {.struct_size = sizeof relation, .type = MATELINE_RELATION_GEARS, .size_a = 10, .size_b = 30};
    relation.a = pin(gearbox, "in", housing, instance(gearbox, "pinion", 0), 0, 0);
    relation.b = pin(gearbox, "out", housing, instance(gearbox, "wheel", 0), 4, 0);
    OK(mateline_assembly_add_relation(gearbox, &relation, &gears, ERR));
    OK(mateline_assembly_relation(gearbox, gears, &relation, ERR));
    NEAR(relation.ratio, -1.0 / 3, 1e-15);
    relation.ratio = -0.25, relation.size_a = 10;
    FAILS(mateline_assembly_replace_relation(gearbox, gears, &relation, ERR), MATELINE_INVALID_ARGUMENT, "type");
    relation.size_a = 0;
    OK(mateline_assembly_replace_relation(gearbox, gears, &relation, ERR));

    mateline_unit unit;
    OK(mateline_assembly_unit(gearbox, &unit, ERR));
    OK(mateline_assembly_new(unit, &machine, ERR));
    mateline_instance_desc desc = {.struct_size = sizeof desc, .name = "left", .fixed = 1, .flexible = 1};
    OK(mateline_assembly_add_subassembly(machine, gearbox, &desc, &left, ERR));
    desc.name = "right";
    OK(mateline_assembly_add_subassembly(machine, gearbox, &desc, &right, ERR));
    mateline_assembly_free(gearbox);
    OK(mateline_assembly_find(machine, MATELINE_KIND_JOINT, "right/in", &input, ERR));
    OK(mateline_assembly_find(machine, MATELINE_KIND_JOINT, "right/out", &output, ERR));
    CHECK(set(machine, input, 8 * PI).ok && diagnose(machine).dof == 2);
    NEAR(value(machine, output), -2 * PI, 1e-9);

    OK(mateline_assembly_instance(machine, left, &desc, ERR));
    desc.flexible = 0, desc.pose.position[2] = 5;
    OK(mateline_assembly_replace_instance(machine, left, &desc, ERR));
    OK(mateline_assembly_instance(machine, left, &desc, ERR));
    CHECK(desc.pose.position[2] == 5 && !strcmp(desc.name, "left"));
    CHECK(diagnose(machine).dof == 1);
    const char *name;
    mateline_tree_entry tree[8];
    size_t count;
    OK(mateline_assembly_walk(machine, tree, COUNT(tree), &count, ERR));
    OK(mateline_assembly_name(machine, tree[3].instance, &name, ERR));
    CHECK(count == 8 && tree[3].depth == 1 && !strcmp(name, "left/wheel"));

    const double origin[] = {0, 0, 0}, z[] = {0, 0, 1};
    mateline_pose pose = {{10, 0, 0}, {1, 0, 0, 0}};
    OK(mateline_assembly_set_pose(machine, left, &pose, ERR));
    OK(mateline_assembly_turn(machine, left, origin, z, PI / 2, ERR));
    FAILS(mateline_assembly_turn(machine, left, origin, origin, 1, ERR), MATELINE_INVALID_ARGUMENT, "zero");
    OK(mateline_assembly_pose(machine, tree[3].instance, &pose, ERR));
    NEAR(pose.position[1], 10, 1e-12);
    mateline_assembly_free(machine);
}

static mateline_feature plane_at_x(double x) {
    return (mateline_feature){.type = MATELINE_FEATURE_PLANE, .origin = {x, 0, 0}, .direction = {1, 0, 0}};
}

static void mates_keep_their_own_operands(void) {
    mateline_assembly *assembly;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    mateline_id base = instance(assembly, "base", 1), tab = instance(assembly, "tab", 0);
    mateline_id image = instance(assembly, "image", 0), width_id, symmetric_id;
    mateline_mate_desc width = {.struct_size = sizeof width,
                                .type = MATELINE_MATE_WIDTH,
                                .a = {.instance = base, .feature = plane_at_x(10), .second = plane_at_x(30)},
                                .b = {.instance = tab, .feature = plane_at_x(0), .second = plane_at_x(4)}};
    mateline_mate_desc symmetric = {
        .struct_size = sizeof symmetric,
        .type = MATELINE_MATE_SYMMETRIC,
        .a = {.instance = base, .feature = {.type = MATELINE_FEATURE_POINT, .origin = {1, 2, 3}}},
        .b = {.instance = image, .feature = {.type = MATELINE_FEATURE_POINT}},
        .mirror = {.instance = base, .feature = plane_at_x(5)}};
    OK(mateline_assembly_add_mate(assembly, &width, &width_id, ERR));
    OK(mateline_assembly_add_mate(assembly, &symmetric, &symmetric_id, ERR));
    OK(mateline_assembly_solve(assembly, NULL, NULL, ERR));

    // The tab's middle, 2 from its origin, is at 20. The point at x = 1 is reflected in x = 5.
    mateline_pose pose;
    OK(mateline_assembly_pose(assembly, tab, &pose, ERR));
    NEAR(pose.position[0], 18, 1e-9);
    OK(mateline_assembly_pose(assembly, image, &pose, ERR));
    NEAR(pose.position[0], 9, 1e-9);
    NEAR(pose.position[1], 2, 1e-9);

    mateline_mate_desc read = MATELINE_INIT(mateline_mate_desc);
    OK(mateline_assembly_mate(assembly, width_id, &read, ERR));
    CHECK(read.a.second.origin[0] == 30 && read.b.second.origin[0] == 4 && read.mirror.instance == MATELINE_NO_ID);
    OK(mateline_assembly_mate(assembly, symmetric_id, &read, ERR));
    CHECK(read.mirror.instance == base && read.mirror.feature.origin[0] == 5);

    read.type = MATELINE_MATE_COINCIDENT;
    mateline_error *error;
    size_t count;
    CHECK(mateline_assembly_replace_mate(assembly, symmetric_id, &read, &error) == MATELINE_INVALID_ARGUMENT);
    const mateline_id *offending_ids = mateline_error_ids(error, &count);
    CHECK(count == 1 && offending_ids[0] == symmetric_id && strstr(mateline_error_message(error), "mirror"));
    mateline_error_free(error);
    mateline_assembly_free(assembly);
}

int main(void) {
    a_parallelogram_is_driven_dragged_and_diagnosed();
    mates_follow_a_rebuilt_part();
    a_gearbox_is_used_twice();
    mates_keep_their_own_operands();
    return 0;
}

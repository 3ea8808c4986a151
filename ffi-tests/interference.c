// A block on a slider, and a wall in its way.

#include "check.h"

typedef struct {
    mateline_assembly *assembly;
    mateline_id cube, wall, block, slider;
} machine;

static mateline_id add_part(mateline_assembly *assembly, const char *name, mateline_shape shape) {
    mateline_part_desc desc = {.struct_size = sizeof desc, .name = name, .shapes = &shape, .shape_count = 1};
    mateline_part *part;
    mateline_id id;
    OK(mateline_part_new(&desc, &part, ERR));
    OK(mateline_assembly_add_part(assembly, part, &id, ERR));
    mateline_part_free(part);
    return id;
}

static mateline_id add_instance(mateline_assembly *assembly, mateline_id part, uint32_t fixed) {
    mateline_instance_desc desc = {.struct_size = sizeof desc, .part = part, .fixed = fixed};
    mateline_id id;
    OK(mateline_assembly_add_instance(assembly, &desc, &id, ERR));
    return id;
}

// The block is 2 wide about z = offset, and the wall fills z from 10 to 11.
static machine build(void) {
    machine it;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &it.assembly, ERR));
    mateline_shape wall = {.type = MATELINE_SHAPE_BOX, .size = {20, 20, 1}, .pose.position = {0, 0, 10.5}};
    it.cube = add_part(it.assembly, "cube", (mateline_shape){.type = MATELINE_SHAPE_BOX, .size = {2, 2, 2}});
    it.wall = add_instance(it.assembly, add_part(it.assembly, "wall", wall), 1);
    it.block = add_instance(it.assembly, it.cube, 0);
    mateline_joint_desc slider = {
        .struct_size = sizeof slider, .type = MATELINE_JOINT_SLIDER, .a.instance = it.wall, .b.instance = it.block};
    OK(mateline_assembly_add_joint(it.assembly, &slider, &it.slider, ERR));
    return it;
}

// Moves the block, and returns the number of pairs and the first of them.
static size_t check_at(machine *it, mateline_checker *checker, double offset, const mateline_clash_options *options,
                       mateline_pair *pair) {
    mateline_setting setting = {.id = it->slider, .number = offset};
    mateline_clashes *clashes;
    size_t count;
    OK(mateline_assembly_set(it->assembly, &setting, 1, NULL, NULL, NULL, ERR));
    OK(mateline_checker_check(checker, it->assembly, options, NULL, &clashes, ERR));
    OK(mateline_clashes_pairs(clashes, pair, 1, &count, ERR));
    mateline_clashes_free(clashes);
    return count;
}

static void at_rest(machine *it, mateline_checker *checker) {
    mateline_pair pair;
    mateline_clash_options options = {.struct_size = sizeof options, .touch = 1, .clearance = 3};
    CHECK(check_at(it, checker, 9, NULL, &pair) == 0);
    CHECK(check_at(it, checker, 9, &options, &pair) == 1 && pair.kind == MATELINE_PAIR_TOUCH && !pair.is_clash);
    CHECK(check_at(it, checker, 7, &options, &pair) == 1 && pair.kind == MATELINE_PAIR_CLEARANCE && pair.is_clash);
    NEAR(pair.distance, 2, 1e-12);

    mateline_id ignored[] = {it->block, it->wall};
    options = (mateline_clash_options){.struct_size = sizeof options, .ignored = ignored, .ignored_count = 1};
    CHECK(check_at(it, checker, 9.5, &options, &pair) == 0);
    CHECK(check_at(it, checker, 9.5, NULL, &pair) == 1 && pair.kind == MATELINE_PAIR_OVERLAP);
    CHECK(pair.a == it->wall && pair.b == it->block);
    NEAR(pair.volume, 2, 1e-12);
    NEAR(pair.depth, 0.5, 1e-9);
    NEAR(pair.place[1][2], 10.5, 1e-12);

    mateline_clashes *clashes;
    mateline_clash_summary summary = MATELINE_INIT(mateline_clash_summary);
    mateline_mesh *shared;
    mateline_mesh_desc mesh = MATELINE_INIT(mateline_mesh_desc);
    OK(mateline_checker_check(checker, it->assembly, NULL, NULL, &clashes, ERR));
    OK(mateline_clashes_summary(clashes, &summary, ERR));
    CHECK(!summary.clear && summary.ok && summary.instances == 2);
    OK(mateline_clashes_overlap(clashes, 0, &shared, ERR));
    OK(mateline_mesh_describe(shared, &mesh, ERR));
    NEAR(mesh.volume, 2, 1e-12);
    NEAR(mesh.bounds[0][2], 10, 1e-12);
    mateline_mesh_free(shared);
    FAILS(mateline_clashes_overlap(clashes, 1, &shared, ERR), MATELINE_INVALID_ARGUMENT, "no pair 1");
    mateline_clashes_free(clashes);

    mateline_repair_report repairs = MATELINE_INIT(mateline_repair_report);
    OK(mateline_checker_repairs(checker, it->assembly, it->cube, &repairs, ERR));
    CHECK(repairs.shells == 1 && repairs.open_triangles == 0);
    options.clearance = -1;
    FAILS(mateline_checker_check(checker, it->assembly, &options, NULL, &clashes, ERR), MATELINE_INVALID_ARGUMENT,
          "clearance");
    CHECK(clashes == NULL);
}

static void in_motion(machine *it, mateline_checker *checker) {
    mateline_clashes *clashes;
    mateline_contact contact;
    mateline_clash_frame frames[2];
    size_t count;
    OK(mateline_checker_sweep(checker, it->assembly, it->slider, MATELINE_VALUE_FIRST, 0, 20, 1, NULL, NULL, &clashes,
                              ERR));
    OK(mateline_clashes_pairs(clashes, NULL, 0, &count, ERR));
    CHECK(count == 0);
    OK(mateline_clashes_contacts(clashes, &contact, 1, &count, ERR));
    CHECK(count == 1 && contact.a == it->wall && contact.proven);
    NEAR(contact.from, 9, 2e-5);
    NEAR(contact.to, 12, 2e-5);
    OK(mateline_clashes_frames(clashes, frames, COUNT(frames), &count, ERR));
    CHECK(frames[1].ok && frames[1].value == 20);
    NEAR(frames[1].closest.distance, 8, 1e-9);
    mateline_clashes_free(clashes);

    const mateline_target target = {.id = it->slider};
    mateline_clash_summary summary = MATELINE_INIT(mateline_clash_summary);
    const double waypoints[] = {0, 6, 2};
    OK(mateline_checker_follow(checker, it->assembly, &target, 1, waypoints, 3, NULL, NULL, &clashes, ERR));
    OK(mateline_clashes_summary(clashes, &summary, ERR));
    CHECK(summary.clear);
    NEAR(summary.closest.distance, 3, 1e-9);
    NEAR(summary.closest.value, 1, 1e-6);
    mateline_clashes_free(clashes);
}

static void stopping(machine *it, mateline_checker *checker) {
    mateline_pair pair;
    mateline_assembly_outcome outcome = MATELINE_INIT(mateline_assembly_outcome);
    mateline_setting setting = {.id = it->slider, .number = 30};
    const mateline_clash_options clash = MATELINE_INIT(mateline_clash_options);
    const mateline_motion_options options =
        {.struct_size = sizeof options, .checker = checker, .clash_options = &clash};
    CHECK(check_at(it, checker, 0, NULL, &pair) == 0);
    OK(mateline_assembly_set(it->assembly, &setting, 1, &options, NULL, &outcome, ERR));
    CHECK(outcome.stop == MATELINE_STOP_CONTACT && outcome.contact[0] == it->wall && outcome.contact[1] == it->block);
    NEAR(outcome.reached, 9, 1e-5);

    mateline_goal goal = {.instance = it->block};
    double offset;
    CHECK(check_at(it, checker, 30, NULL, &pair) == 0);
    OK(mateline_assembly_drag(it->assembly, &goal, 1, &options, NULL, &outcome, ERR));
    OK(mateline_assembly_value(it->assembly, it->slider, MATELINE_VALUE_FIRST, &offset, ERR));
    CHECK(outcome.stop == MATELINE_STOP_CONTACT && outcome.contact[1] == it->block);
    NEAR(offset, 12, 1e-5);
}

static void a_missing_mesh_is_never_clear(machine *it, mateline_checker *checker) {
    mateline_shape file = {.type = MATELINE_SHAPE_FILE, .path = "gone.stl"};
    mateline_clashes *clashes;
    add_instance(it->assembly, add_part(it->assembly, "lid", file), 1);
    FAILS(mateline_checker_check(checker, it->assembly, NULL, NULL, &clashes, ERR), MATELINE_BAD_FILE, "gone.stl");
}

int main(void) {
    mateline_checker *checker, *copy;
    if (!(mateline_features() & MATELINE_WITH_INTERFERENCE)) {
        FAILS(mateline_checker_new(&checker, ERR), MATELINE_UNSUPPORTED, "interference");
        return 0;
    }
    machine it = build();
    OK(mateline_checker_new(&checker, ERR));
    at_rest(&it, checker);
    OK(mateline_checker_clone(checker, &copy, ERR));
    mateline_checker_free(checker);
    in_motion(&it, copy);
    stopping(&it, copy);
    a_missing_mesh_is_never_clear(&it, copy);
    mateline_checker_free(copy);
    mateline_assembly_free(it.assembly);
    return 0;
}

// Sketches, through every function.

#include "check.h"

static mateline_sketch *sketch;

static mateline_id point(double x, double y) {
    mateline_id id;
    OK(mateline_sketch_add_point(sketch, x, y, &id, ERR));
    return id;
}

static mateline_id curve(mateline_entity_type type, const mateline_id *points, size_t count, double radius) {
    mateline_entity_desc desc = {.struct_size = sizeof desc, .type = type, .points = points, .point_count = count};
    desc.numbers[0] = radius;
    mateline_id id;
    OK(mateline_sketch_add_entity(sketch, &desc, &id, ERR));
    return id;
}

static mateline_id line(mateline_id start, mateline_id end) {
    return curve(MATELINE_ENTITY_LINE, (mateline_id[]){start, end}, 2, 0);
}

static mateline_constraint_desc on(mateline_constraint_type type, const mateline_id *ids, size_t count, double value) {
    mateline_constraint_desc desc = {.struct_size = sizeof desc, .type = type, .on = ids, .on_count = count};
    desc.value = value;
    return desc;
}

static mateline_id add(mateline_constraint_desc desc) {
    mateline_id id;
    OK(mateline_sketch_add_constraint(sketch, &desc, &id, ERR));
    return id;
}

static void is_at(mateline_id entity, double x, double y) {
    double numbers[2];
    OK(mateline_sketch_numbers(sketch, &entity, 1, numbers, ERR));
    NEAR(numbers[0], x, 1e-6);
    NEAR(numbers[1], y, 1e-6);
}

static mateline_sketch_diagnosis diagnose(void) {
    mateline_sketch_diagnosis diagnosis = MATELINE_INIT(mateline_sketch_diagnosis);
    OK(mateline_sketch_diagnose(sketch, NULL, &diagnosis, ERR));
    return diagnosis;
}

static mateline_id start(void) {
    mateline_id origin;
    mateline_sketch_free(sketch);
    OK(mateline_sketch_new(MATELINE_UNIT_IN, &sketch, ERR));
    OK(mateline_sketch_find(sketch, MATELINE_KIND_ENTITY, "origin", &origin, ERR));
    return origin;
}

static void a_rectangle_is_edited_and_diagnosed(void) {
    mateline_id origin = start(), a = point(18, 1), b = point(21, 12), c = point(-1, 9), found[16];
    mateline_id sides[] = {line(origin, a), line(a, b), line(b, c), line(c, origin)}, levels[4];
    for (size_t i = 0; i < 4; i++) {
        levels[i] = add(on(i % 2 ? MATELINE_CONSTRAINT_VERTICAL : MATELINE_CONSTRAINT_HORIZONTAL, &sides[i], 1, 0));
    }
    mateline_constraint_desc desc = on(MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE, sides, 1, 20);
    desc.name = "width";
    desc.tag = 7;
    mateline_id width = add(desc);
    CHECK(diagnose().dof == 1 && diagnose().status == MATELINE_SKETCH_STATUS_UNDER);

    mateline_point_freedom freedom;
    OK(mateline_sketch_freedom(sketch, b, NULL, &freedom, ERR));
    CHECK(freedom.dof == 1 && freedom.direction[1] == 1);
    mateline_sketch_outcome outcome = MATELINE_INIT(mateline_sketch_outcome);
    OK(mateline_sketch_drag(sketch, &(mateline_sketch_grip){.entity = b, .to = {50, 30}}, 1, NULL, &outcome, ERR));
    CHECK(outcome.ok && !outcome.met);
    is_at(b, 20, 30);

    desc = on(MATELINE_CONSTRAINT_DISTANCE, &sides[1], 1, 0);
    desc.source = width;
    desc.ratio = 0.5;
    FAILS(mateline_sketch_add_constraint(sketch, &desc, NULL, ERR), MATELINE_INVALID_ARGUMENT, "dimension");
    desc.dimension = MATELINE_DIMENSION_LINKED;
    mateline_id height = add(desc);
    OK(mateline_sketch_set_value(sketch, width, 30, ERR));
    OK(mateline_sketch_solve(sketch, NULL, &outcome, ERR));
    CHECK(outcome.ok && outcome.stop == MATELINE_SKETCH_STOP_CONVERGED && outcome.iterations > 0);
    double measured;
    OK(mateline_sketch_measure(sketch, &height, 1, &measured, ERR));
    NEAR(measured, 15, 1e-8);
    CHECK(diagnose().status == MATELINE_SKETCH_STATUS_FULL && diagnose().determined == 7);

    size_t count;
    mateline_verdict verdict;
    mateline_id opposite[] = {sides[0], sides[2]};
    desc = on(MATELINE_CONSTRAINT_PARALLEL, opposite, 2, 0);
    OK(mateline_sketch_try_constraint(sketch, &desc, NULL, &verdict, found, COUNT(found), &count, ERR));
    CHECK(verdict == MATELINE_VERDICT_REPEATS && count == 2 && found[0] == levels[0] && found[1] == levels[2]);
    mateline_id again = add(desc);
    OK(mateline_sketch_findings(sketch, MATELINE_FINDING_REDUNDANT, NULL, found, COUNT(found), &count, ERR));
    CHECK(count == 1 && found[0] == again);
    OK(mateline_sketch_repeats(sketch, again, NULL, found, COUNT(found), &count, ERR));
    CHECK(count == 2);

    mateline_id wrong = add(on(MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE, (mateline_id[]){origin, a}, 2, 31));
    OK(mateline_sketch_findings(sketch, MATELINE_FINDING_CONFLICTS, NULL, found, COUNT(found), &count, ERR));
    CHECK(count == 3 && found[0] == width && found[1] == wrong && found[2] == MATELINE_NO_ID && !diagnose().ok);
    OK(mateline_sketch_suppress(sketch, wrong, 1, ERR));
    CHECK(diagnose().ok);
    OK(mateline_sketch_remove(sketch, (mateline_id[]){wrong, again}, 2, ERR));
    FAILS(mateline_sketch_set_value(sketch, wrong, 1, ERR), MATELINE_UNKNOWN_ID, "no constraint");
    FAILS(mateline_sketch_set_value(sketch, width, -1, ERR), MATELINE_INVALID_ARGUMENT, "\"width\"");

    mateline_sketch *before;
    OK(mateline_sketch_clone(sketch, &before, ERR));
    OK(mateline_sketch_constraint(sketch, width, &desc, ERR));
    CHECK(desc.side == 1 && desc.value == 30 && desc.on[0] == sides[0]);
    desc.side = -1;
    OK(mateline_sketch_replace_constraint(sketch, width, &desc, ERR));
    CHECK(diagnose().ok);
    is_at(b, -30, 15);
    const char *name;
    uint64_t tag;
    OK(mateline_sketch_name(sketch, width, &name, ERR));
    OK(mateline_sketch_tag(sketch, width, &tag, ERR));
    CHECK(!strcmp(name, "width") && tag == 7);
    mateline_sketch_free(sketch);
    sketch = before;
    is_at(b, 30, 15);

    OK(mateline_sketch_remove(sketch, &b, 1, ERR));
    OK(mateline_sketch_items(sketch, MATELINE_KIND_ENTITY, NULL, 0, &count, ERR));
    CHECK(count == 5);
}

static void curves_are_read_back(void) {
    mateline_id origin = start(), controls[] = {point(1, 0), point(1, 1), point(0, 1)}, quarter, copy;
    double weights[] = {1, sqrt(0.5), 1};
    mateline_entity_desc desc = {.struct_size = sizeof desc, .type = MATELINE_ENTITY_B_SPLINE, .points = controls};
    desc.point_count = desc.weight_count = 3;
    desc.weights = weights;
    OK(mateline_sketch_add_entity(sketch, &desc, &quarter, ERR));
    mateline_curve_point middle;
    OK(mateline_sketch_evaluate(sketch, quarter, (double[]){0.5}, 1, &middle, ERR));
    NEAR(middle.position[0], sqrt(0.5), 1e-15);
    NEAR(middle.curvature, 1, 1e-14);

    OK(mateline_sketch_entity(sketch, quarter, &desc, ERR));
    CHECK(desc.type == MATELINE_ENTITY_B_SPLINE && desc.degree == 2 && desc.knot_count == 6 && !desc.name);
    // A borrowed pointer outlives its item.
    OK(mateline_sketch_remove(sketch, &quarter, 1, ERR));
    CHECK(desc.points[2] == controls[2] && desc.knots[3] == 1 && desc.weights[1] == weights[1]);
    OK(mateline_sketch_add_entity(sketch, &desc, &copy, ERR));
    desc.numbers[0] = 1;
    FAILS(mateline_sketch_add_entity(sketch, &desc, NULL, ERR), MATELINE_INVALID_ARGUMENT, "0 numbers");

    mateline_id ring = curve(MATELINE_ENTITY_CIRCLE, &origin, 1, 2);
    OK(mateline_sketch_set_numbers(sketch, ring, (double[]){3}, 1, ERR));
    is_at(ring, 3, 0);
    OK(mateline_sketch_drag(sketch, &(mateline_sketch_grip){.entity = ring, .radius = 9}, 1, NULL, NULL, ERR));
    is_at(ring, 9, 0);
    mateline_unit unit;
    OK(mateline_sketch_unit(sketch, &unit, ERR));
    CHECK(unit == MATELINE_UNIT_IN);
}

int main(void) {
    a_rectangle_is_edited_and_diagnosed();
    curves_are_read_back();
    mateline_sketch_free(sketch);
    return 0;
}

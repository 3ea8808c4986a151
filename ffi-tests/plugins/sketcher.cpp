// A plugin that draws a rectangle, drags it, over-constrains it, and undoes that.

#include <array>

#include "../check.h"
#include "mateline.hpp"
#include "plugin.h"

using mateline::call, mateline::defaults, mateline::get;

static mateline_id constrain(mateline_sketch *sketch, mateline_constraint_type type, mateline_id line, double value = 0) {
    auto desc = defaults<mateline_constraint_desc>();
    desc.type = type;
    desc.on = &line;
    desc.on_count = 1;
    desc.value = value;
    return get(mateline_sketch_add_constraint, sketch, &desc);
}

static std::array<double, 2> position(const mateline_sketch *sketch, mateline_id point) {
    std::array<double, 2> at;
    call(mateline_sketch_numbers, sketch, &point, 1, at.data());
    return at;
}

void plugin_work() {
    CHECK(mateline_abi_version() >= MATELINE_ABI_VERSION);
    mateline::Sketch sketch = get(mateline_sketch_new, MATELINE_UNIT_MM);
    const mateline_id origin = get(mateline_sketch_find, sketch, MATELINE_KIND_ENTITY, "origin");
    const mateline_id corners[] = {origin, get(mateline_sketch_add_point, sketch, 38.0, 1.0),
                                   get(mateline_sketch_add_point, sketch, 41.0, 22.0),
                                   get(mateline_sketch_add_point, sketch, -1.0, 19.0), origin};
    mateline_id sides[4];
    for (int side = 0; side < 4; side++) {
        auto line = defaults<mateline_entity_desc>();
        line.type = MATELINE_ENTITY_LINE;
        line.points = corners + side;
        line.point_count = 2;
        sides[side] = get(mateline_sketch_add_entity, sketch, &line);
        constrain(sketch, side % 2 ? MATELINE_CONSTRAINT_VERTICAL : MATELINE_CONSTRAINT_HORIZONTAL, sides[side]);
    }
    constrain(sketch, MATELINE_CONSTRAINT_DISTANCE, sides[0], 40);
    CHECK(get(mateline_sketch_diagnose, sketch).dof == 1);

    for (double y = 20; y <= 60; y += 4) {
        const mateline_sketch_grip grip = {corners[2], {55, y}, 0};
        CHECK(get(mateline_sketch_drag, sketch, &grip, 1).ok);
        NEAR(position(sketch, corners[2])[0], 40, 1e-7);
        NEAR(position(sketch, corners[3])[1], y, 1e-6);
    }

    const mateline::Sketch undo = sketch;
    const mateline_id mistake = constrain(sketch, MATELINE_CONSTRAINT_DISTANCE, sides[2], 45);
    CHECK(!get(mateline_sketch_solve, sketch).ok);
    const auto conflict = mateline::list(mateline_sketch_findings, sketch, MATELINE_FINDING_CONFLICTS);
    CHECK(conflict.size() > 2 && conflict.end()[-2] == mistake);

    sketch = undo;
    constrain(sketch, MATELINE_CONSTRAINT_DISTANCE, sides[1], 25);
    CHECK(get(mateline_sketch_diagnose, sketch).status == MATELINE_SKETCH_STATUS_FULL);
    CHECK(position(undo, corners[2])[1] > 59);
    // The undone dimension's slot is in use again, and its id still names nothing.
    FAILS(mateline_sketch_set_value(sketch, mistake, 1, ERR), MATELINE_UNKNOWN_ID, "not in this model");
}

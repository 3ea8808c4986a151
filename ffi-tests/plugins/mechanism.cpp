// A plugin that hinges a flap on a post, drives it, rebuilds the post, and cancels a clash check from another thread.

#include <future>
#include <thread>

#include "../check.h"
#include "mateline.hpp"
#include "plugin.h"

using mateline::call, mateline::defaults, mateline::get;

// A block that stands on the origin and reaches along x, with the hinge's face and axis named on top.
static mateline::Part block(double length, double height) {
    mateline_shape box{};
    box.type = MATELINE_SHAPE_BOX;
    box.size[0] = length, box.size[1] = 10, box.size[2] = height;
    box.pose.position[0] = length / 2 - 5, box.pose.position[2] = height / 2;
    const mateline_feature features[] = {{MATELINE_FEATURE_PLANE, "top", {0, 0, height}, {0, 0, 1}, {1, 0, 0}, 0},
                                              {MATELINE_FEATURE_AXIS, "bore", {0, 0, 0}, {0, 0, 1}, {0, 0, 0}, 0}};
    auto desc = defaults<mateline_part_desc>();
    desc.shapes = &box, desc.shape_count = 1;
    desc.features = features, desc.feature_count = COUNT(features);
    return get(mateline_part_new, &desc);
}

static mateline_id place(mateline_assembly *assembly, mateline_id part, double y, bool fixed) {
    auto desc = defaults<mateline_instance_desc>();
    desc.part = part, desc.pose.position[1] = y, desc.fixed = fixed;
    return get(mateline_assembly_add_instance, assembly, &desc);
}

// The user presses Escape, on the interface's thread, while the check is under way.
static void cancel_a_check(mateline_checker *checker, const mateline_assembly *assembly) {
    struct Moment {
        std::promise<void> started, cancelled;
        bool is_past = false;
    } moment;
    const mateline::Cancel cancel = get(mateline_cancel_new);
    std::thread interface([&] {
        moment.started.get_future().wait();
        mateline_cancel_raise(cancel);
        moment.cancelled.set_value();
    });
    mateline_control control = MATELINE_INIT(mateline_control);
    control.cancel = cancel, control.threads = 2, control.user = &moment;
    control.progress = [](void *user, double) {
        Moment &moment = *static_cast<Moment *>(user);
        if (std::exchange(moment.is_past, true)) return;
        moment.started.set_value();
        moment.cancelled.get_future().wait();
    };
    mateline_clashes *clashes;
    FAILS(mateline_checker_check(checker, assembly, nullptr, &control, &clashes, ERR), MATELINE_CANCELLED, "cancelled");
    CHECK(!clashes);
    interface.join();
}

void plugin_work() {
    mateline::Assembly assembly = get(mateline_assembly_new, MATELINE_UNIT_MM);
    const mateline_id post = get(mateline_assembly_add_part, assembly, block(10, 20));
    auto hinge = defaults<mateline_joint_desc>();
    hinge.type = MATELINE_JOINT_REVOLUTE;
    hinge.a.instance = place(assembly, post, 0, true);
    hinge.a.plane.name = "top", hinge.a.axis.name = "bore";
    hinge.b.instance = place(assembly, get(mateline_assembly_add_part, assembly, block(60, 4)), 0, false);
    place(assembly, get(mateline_assembly_add_part, assembly, block(10, 30)), 40, true);
    const mateline_setting open = {get(mateline_assembly_add_joint, assembly, &hinge), MATELINE_VALUE_ANGLE, acos(0)};
    CHECK(get(mateline_assembly_set, assembly, &open, 1).ok);

    mateline::Checker checker = get(mateline_checker_new);
    const auto pairs = [&] {
        const auto clashes = get(mateline_checker_check, checker, assembly);
        return mateline::list(mateline_clashes_pairs, clashes);
    };
    cancel_a_check(checker, assembly);
    CHECK(pairs().size() == 1);
    NEAR(pairs()[0].volume, 10 * 10 * 4, 1e-9);

    // A taller post lifts the flap clear.
    call(mateline_assembly_replace_part, assembly, post, block(10, 35));
    CHECK(get(mateline_assembly_solve, assembly).ok);
    NEAR(get(mateline_assembly_pose, assembly, hinge.b.instance).position[2], 35, 1e-12);
    CHECK(pairs().empty());
}

// Robots through the header alone.

#include "check.h"

static const double PI = 3.14159265358979323846;

// Links of 300 and 150 in the plane, and a tool 50 further on. The elbow bends by at most 2.5 rad.
static mateline_robot *two_link_arm(mateline_id *tool) {
    mateline_dh_desc desc = {.struct_size = sizeof desc, .tool = {.position = {50, 0, 0}}};
    mateline_dh_row rows[] = {{.a = 300}, {.a = 150, .limits = {-2.5, 2.5}, .has_limits = 1}};
    desc.rows = rows, desc.row_count = COUNT(rows);
    mateline_assembly *assembly;
    mateline_robot *robot;
    OK(mateline_assembly_from_dh(&desc, NULL, &assembly, ERR));
    OK(mateline_assembly_find(assembly, MATELINE_KIND_INSTANCE, "tool", tool, ERR));
    OK(mateline_robot_new(assembly, NULL, &robot, ERR));
    mateline_assembly_free(assembly);
    return robot;
}

static void poses_and_jacobians(const mateline_robot *robot, mateline_id tool) {
    mateline_id instances[4];
    mateline_robot_value about[2];
    size_t count;
    OK(mateline_robot_instances(robot, instances, COUNT(instances), &count, ERR));
    CHECK(count == 4 && instances[3] == tool);
    OK(mateline_robot_values(robot, about, COUNT(about), &count, ERR));
    CHECK(count == 2 && about[1].value == MATELINE_VALUE_ANGLE && about[1].leader == 1);
    CHECK(isinf(about[0].limits[1]) && about[1].limits[1] == 2.5);

    double values[] = {0, PI / 2, PI / 2, 0};
    mateline_twist columns[4];
    mateline_pose poses[8], pose;
    OK(mateline_robot_forward(robot, values, 2, poses, 4, ERR));
    NEAR(poses[3].position[0], 300, 1e-12);
    NEAR(poses[3].position[1], 200, 1e-12);
    FAILS(mateline_robot_forward(robot, values, 2, poses, 3, ERR), MATELINE_INVALID_ARGUMENT, "4 are needed");
    mateline_control control = {.struct_size = sizeof control, .threads = 2};
    OK(mateline_robot_forward_batch(robot, 2, values, 4, &control, poses, 8, ERR));
    NEAR(poses[7].position[1], 500, 1e-12);

    mateline_assembly *posed;
    OK(mateline_robot_assembly_at(robot, values, 2, NULL, &posed, ERR));
    OK(mateline_assembly_pose(posed, tool, &pose, ERR));
    NEAR(pose.position[1], 200, 1e-12);
    mateline_assembly_free(posed);

    mateline_chain *chain;
    mateline_pose further = {{100, 0, 0}, {1, 0, 0, 0}};
    OK(mateline_chain_new(robot, tool, &further, &chain, ERR));
    OK(mateline_chain_pose(chain, values, 2, &pose, ERR));
    NEAR(pose.position[1], 300, 1e-12);
    OK(mateline_chain_jacobian(chain, values, 2, columns, &pose, ERR));
    const mateline_twist expected[] = {{{-300, 300, 0}, {0, 0, 1}}, {{-300, 0, 0}, {0, 0, 1}}};
    for (size_t index = 0; index < 6; index++) {
        NEAR(columns[index / 3].linear[index % 3], expected[index / 3].linear[index % 3], 1e-12);
        NEAR(columns[index / 3].angular[index % 3], expected[index / 3].angular[index % 3], 1e-12);
    }
    OK(mateline_chain_jacobian_batch(chain, 2, values, 4, NULL, columns, ERR));
    NEAR(columns[2].linear[0], -600, 1e-12);

    mateline_dh_desc desc = MATELINE_INIT(mateline_dh_desc);
    size_t indexes[2];
    OK(mateline_chain_to_dh(chain, MATELINE_DH_MODIFIED, &desc, indexes, COUNT(indexes), &count, ERR));
    CHECK(count == 2 && indexes[1] == 1 && desc.rows[0].a == 0 && desc.rows[1].has_limits);
    NEAR(desc.rows[1].a, 300, 1e-12);
    NEAR(desc.tool.position[0], 300, 1e-12);
    mateline_bytes *bytes;
    OK(mateline_dh_save(&desc, NULL, NULL, NULL, NULL, &bytes, ERR));
    const char *document = mateline_bytes_data(bytes, &count);
    OK(mateline_assembly_load(NULL, document, count, NULL, NULL, NULL, &posed, ERR));
    OK(mateline_assembly_poses(posed, poses, COUNT(poses), &count, ERR));
    NEAR(poses[count - 1].position[0], 600, 1e-12);
    mateline_assembly_free(posed);
    mateline_bytes_free(bytes);
    mateline_chain_free(chain);
}

static void targets(const mateline_robot *robot, mateline_id tool) {
    mateline_ik *ik;
    mateline_ik_tip tip = {.instance = tool};
    OK(mateline_ik_new(robot, &tip, 1, NULL, &ik, ERR));
    mateline_pose near = {.position = {300, 200, 0}}, far = {.position = {0, 800, 0}};
    mateline_ik_outcome outcome = MATELINE_INIT(mateline_ik_outcome);
    double values[] = {0.2, 1};
    OK(mateline_ik_solve(ik, &near, 1, values, 2, NULL, &outcome, ERR));
    CHECK(outcome.ok && outcome.restarts == 0);
    NEAR(values[1], PI / 2, 1e-6);
    mateline_assembly *posed;
    mateline_pose pose;
    OK(mateline_ik_assembly(ik, NULL, &posed, ERR));
    OK(mateline_assembly_pose(posed, tool, &pose, ERR));
    NEAR(pose.position[1], 200, 1e-5);
    mateline_assembly_free(posed);

    double solutions[8];
    size_t found;
    OK(mateline_ik_solutions(ik, &near, 1, values, 2, 4, NULL, solutions, COUNT(solutions), &found, ERR));
    CHECK(found == 2 * 2);
    NEAR(solutions[3], -PI / 2, 1e-6);

    mateline_ik_miss miss;
    OK(mateline_ik_solve(ik, &far, 1, values, 2, NULL, &outcome, ERR));
    OK(mateline_ik_misses(ik, &miss, 1, NULL, ERR));
    CHECK(!outcome.ok && miss.position_error == outcome.position_error);
    NEAR(outcome.position_error, 300, 1e-6);

    mateline_pose both[] = {near, far};
    double starts[4] = {0};
    mateline_bool reached[2];
    mateline_ik_miss misses[2];
    OK(mateline_ik_solve_batch(ik, 2, both, 2, starts, 4, NULL, reached, misses, ERR));
    CHECK(reached[0] && !reached[1]);
    NEAR(misses[1].position_error, 300, 1e-6);
    mateline_ik_free(ik);

    size_t shoulder = 0;
    mateline_ik_options options =
        {.struct_size = sizeof options, .locked = &shoulder, .locked_count = 1, .no_restarts = 1};
    OK(mateline_ik_new(robot, &tip, 1, &options, &ik, ERR));
    double held[] = {0.5, 0};
    OK(mateline_ik_solve(ik, &near, 1, held, 2, NULL, &outcome, ERR));
    CHECK(!outcome.ok && held[0] == 0.5);
    mateline_ik_free(ik);
}

static void lines(const mateline_robot *robot, mateline_id tool) {
    const double start[] = {0, PI / 2};
    mateline_robot_move move = {.index = 0, .to = PI};
    mateline_trajectory *line;
    double values[6], reached;
    mateline_pose poses[12];
    OK(mateline_robot_joint_line(robot, start, 2, &move, 1, 2, NULL, &line, ERR));
    OK(mateline_trajectory_values(line, values, COUNT(values), NULL, ERR));
    OK(mateline_trajectory_poses(line, poses, COUNT(poses), NULL, ERR));
    CHECK(values[2] == PI / 2 && values[4] == PI && values[5] == PI / 2);
    NEAR(poses[11].position[0], -300, 1e-12);
    mateline_trajectory_free(line);

    // From (300, 200) along y, the arm is straight at y = 400.
    mateline_ik *ik;
    mateline_ik_tip tip = {.instance = tool};
    mateline_pose end = {.position = {300, 500, 0}};
    mateline_passage passages[3];
    OK(mateline_ik_new(robot, &tip, 1, NULL, &ik, ERR));
    OK(mateline_ik_tip_line(ik, &end, 1, start, 2, 2, NULL, &line, ERR));
    OK(mateline_trajectory_passages(line, &reached, passages, COUNT(passages), NULL, ERR));
    CHECK(passages[1] == MATELINE_PASSAGE_SMOOTH && passages[2] == MATELINE_PASSAGE_OUT_OF_REACH);
    NEAR(reached, 2.0 / 3, 1e-5);
    mateline_trajectory_free(line);
    mateline_ik_free(ik);
}

int main(void) {
    mateline_id tool;
    mateline_robot *robot = two_link_arm(&tool);
    poses_and_jacobians(robot, tool);
    targets(robot, tool);
    lines(robot, tool);
    mateline_robot_free(robot);
    return 0;
}

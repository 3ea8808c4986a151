// SVG drawings, tables and animations through the header alone.

#include "check.h"

static void holds(mateline_bytes *bytes, const char *words) {
    CHECK(strstr(mateline_bytes_data(bytes, NULL), words));
    mateline_bytes_free(bytes);
}

static void a_sketch_shows_its_dimension(void) {
    const char *text = "{\"mateline\": 1, \"kind\": \"sketch\","
                       "\"entities\": [{\"id\": \"hole\", \"type\": \"circle\", \"center\": \"origin\", \"radius\": 4}],"
                       "\"constraints\": [{\"id\": \"size\", \"type\": \"radius\", \"on\": [\"hole\"], \"value\": 7.5}]}";
    mateline_sketch *sketch;
    mateline_bytes *bytes;
    OK(mateline_sketch_load(NULL, text, strlen(text), NULL, NULL, NULL, &sketch, ERR));
    const mateline_save_options options = {.struct_size = sizeof options, .format = MATELINE_FORMAT_SVG};
    OK(mateline_sketch_save(sketch, NULL, &options, NULL, NULL, &bytes, ERR));
    holds(bytes, ">R7.5</text>");
    mateline_sketch_free(sketch);
}

static void a_sweep_is_a_table_and_a_path(mateline_assembly *lever) {
    mateline_id base, hinge;
    mateline_trace trace = {.point = {10, 0, 0}};
    OK(mateline_assembly_find(lever, MATELINE_KIND_INSTANCE, "base", &base, ERR));
    OK(mateline_assembly_find(lever, MATELINE_KIND_INSTANCE, "link1", &trace.instance, ERR));
    OK(mateline_assembly_find(lever, MATELINE_KIND_JOINT, "joint1", &hinge, ERR));
    mateline_sweep_log *log;
    OK(mateline_sweep_log_new(lever, hinge, MATELINE_VALUE_FIRST, &trace, 1, &log, ERR));
    for (int step = 0; step <= 4; step++) {
        mateline_setting setting = {.id = hinge, .number = 0.25 * step};
        double clearance = 5 - step;
        OK(mateline_assembly_set(lever, &setting, 1, NULL, NULL, NULL, ERR));
        OK(mateline_sweep_log_add_frame(log, lever, setting.number, 1, &clearance, ERR));
    }
    OK(mateline_sweep_log_add_contact(log, base, trace.instance, 0.3, 0.4, ERR));

    mateline_bytes *bytes;
    mateline_save_options options = {.struct_size = sizeof options, .format = MATELINE_FORMAT_CSV};
    FAILS(mateline_assembly_save(lever, NULL, &options, NULL, NULL, &bytes, ERR), MATELINE_INVALID_ARGUMENT, "sweep");
    options.sweep = log;
    OK(mateline_assembly_save(lever, NULL, &options, NULL, NULL, &bytes, ERR));
    holds(bytes, "contacts\r\n0,true,0,110,0,0,5,\r\n");
    options.format = MATELINE_FORMAT_SVG;
    options.view = MATELINE_VIEW_ISOMETRIC;
    OK(mateline_assembly_save(lever, NULL, &options, NULL, NULL, &bytes, ERR));
    holds(bytes, "the path of a point of instance &quot;link1&quot;");
    mateline_sweep_log_free(log);
}

static void a_trajectory_is_an_animation(const mateline_assembly *lever) {
    mateline_robot *robot;
    mateline_trajectory *line;
    mateline_recording *recording;
    const double start = 0;
    mateline_robot_move move = {.index = 0, .to = 1};
    OK(mateline_robot_new(lever, NULL, &robot, ERR));
    OK(mateline_robot_joint_line(robot, &start, 1, &move, 1, 8, NULL, &line, ERR));
    OK(mateline_recording_new(&recording, ERR));
    OK(mateline_recording_add_trajectory(recording, 0, 0.25, robot, line, ERR));
    FAILS(mateline_recording_add_trajectory(recording, 1, 0.25, robot, line, ERR), MATELINE_INVALID_ARGUMENT, "after");

    mateline_bytes *bytes;
    mateline_save_options options =
        {.struct_size = sizeof options, .format = MATELINE_FORMAT_GLB, .recording = recording};
    OK(mateline_assembly_save(lever, NULL, &options, NULL, NULL, &bytes, ERR));
    // The JSON follows a header of 20 bytes.
    CHECK(strstr(mateline_bytes_data(bytes, NULL) + 20, "\"animations\""));
    mateline_bytes_free(bytes);
    mateline_recording_free(recording);
    mateline_trajectory_free(line);
    mateline_robot_free(robot);
}

int main(void) {
    mateline_assembly *lever;
    mateline_dh_row row = {.a = 100};
    const mateline_dh_desc table = {.struct_size = sizeof table, .rows = &row, .row_count = 1};
    OK(mateline_assembly_from_dh(&table, NULL, &lever, ERR));
    a_sketch_shows_its_dimension();
    a_sweep_is_a_table_and_a_path(lever);
    a_trajectory_is_an_animation(lever);
    mateline_assembly_free(lever);
    return 0;
}

// A workload for every engine, whose results are folded into one number.

#ifndef WORK_H
#define WORK_H

#include "../check.h"

static const char SKETCH[] =
    "{'mateline': 1, 'kind': 'sketch', 'entities': [{'id': 'a', 'type': 'point', 'at': [18.3, 1.7]},"
    " {'id': 'b', 'type': 'point', 'at': [9.1, 12.9]}], 'constraints': ["
    " {'id': 'oa', 'type': 'distance', 'on': ['origin', 'a'], 'value': 20.1},"
    " {'id': 'ab', 'type': 'distance', 'on': ['a', 'b'], 'value': 13.7}]}";

static const char FOUR_BAR[] =
    "{'mateline': 1, 'kind': 'assembly', 'parts': [{'id': 'p', 'shapes': [{'box': [90.5, 7.3, 3.1]}]}],"
    " 'instances': [{'id': 'ground', 'part': 'p', 'fixed': true}, {'id': 'crank', 'part': 'p'}, {'id': 'coupler'},"
    " {'id': 'rocker'}], 'joints': ["
    " {'id': 'drive', 'type': 'revolute', 'a': {'instance': 'ground'}, 'b': {'instance': 'crank'},"
    "  'values': {'angle': 60}},"
    " {'id': 'b', 'type': 'revolute', 'a': {'instance': 'crank', 'frame': {'position': [40.5, 0, 0]}},"
    "  'b': {'instance': 'coupler'}, 'values': {'angle': -40}},"
    " {'id': 'c', 'type': 'revolute', 'a': {'instance': 'coupler', 'frame': {'position': [120, 0, 0]}},"
    "  'b': {'instance': 'rocker', 'frame': {'position': [80, 0, 0]}}, 'values': {'angle': 45}},"
    " {'id': 'd', 'type': 'revolute', 'a': {'instance': 'ground', 'frame': {'position': [100, 0, 0]}},"
    "  'b': {'instance': 'rocker'}, 'values': {'angle': 65}}]}";

static inline void fold(uint64_t *hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) *hash = (*hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}

static inline void fold_file(uint64_t *hash, mateline_bytes *bytes) {
    size_t size;
    const char *data = mateline_bytes_data(bytes, &size);
    fold(hash, data, size);
    mateline_bytes_free(bytes);
}

// It does no arithmetic of its own, so that only the library's depends on the state of the host.
static inline uint64_t work(size_t threads) {
    const mateline_control control = {.struct_size = sizeof control, .threads = threads};
    uint64_t hash = 0;
    mateline_bytes *bytes;
    char json[sizeof FOUR_BAR];

    mateline_sketch *sketch;
    OK(mateline_sketch_load(NULL, json, quoted(SKETCH, json), NULL, NULL, NULL, &sketch, ERR));
    OK(mateline_sketch_diagnose(sketch, &control, NULL, ERR));
    OK(mateline_sketch_save(sketch, NULL, NULL, NULL, NULL, &bytes, ERR));
    fold_file(&hash, bytes);
    mateline_sketch_free(sketch);

    mateline_assembly *assembly;
    mateline_setting turn = {.number = 2.5};
    OK(mateline_assembly_load(NULL, json, quoted(FOUR_BAR, json), NULL, NULL, NULL, &assembly, ERR));
    OK(mateline_assembly_find(assembly, MATELINE_KIND_JOINT, "drive", &turn.id, ERR));
    OK(mateline_assembly_set(assembly, &turn, 1, NULL, &control, NULL, ERR));
    for (mateline_format format = MATELINE_FORMAT_JSON; format <= MATELINE_FORMAT_OBJ; format++) {
        const mateline_save_options options = {.struct_size = sizeof options, .format = format};
        OK(mateline_assembly_save(assembly, NULL, &options, &control, NULL, &bytes, ERR));
        fold_file(&hash, bytes);
    }

    if (mateline_features() & MATELINE_WITH_INTERFERENCE) {
        mateline_checker *checker;
        mateline_clashes *clashes;
        mateline_pair pair;
        size_t count;
        OK(mateline_checker_new(&checker, ERR));
        OK(mateline_checker_check(checker, assembly, NULL, &control, &clashes, ERR));
        OK(mateline_clashes_pairs(clashes, &pair, 1, &count, ERR));
        CHECK(count == 1);
        fold(&hash, &pair.volume, sizeof pair.volume);
        mateline_clashes_free(clashes);
        mateline_checker_free(checker);
    }
    mateline_assembly_free(assembly);

    static const mateline_dh_row rows[] = {{.d = 10.1, .alpha = 1.5}, {.a = 40.3}, {.a = 30.7}};
    static const mateline_pose target = {.position = {30, 20, 25}};
    double values[] = {0.1, 0.2, 0.3};
    mateline_robot *robot;
    mateline_ik *ik;
    mateline_ik_tip tip = {0};
    mateline_ik_outcome outcome = MATELINE_INIT(mateline_ik_outcome);
    const mateline_dh_desc table = {.struct_size = sizeof table, .rows = rows, .row_count = COUNT(rows)};
    OK(mateline_assembly_from_dh(&table, NULL, &assembly, ERR));
    OK(mateline_assembly_find(assembly, MATELINE_KIND_INSTANCE, "link3", &tip.instance, ERR));
    OK(mateline_robot_new(assembly, &control, &robot, ERR));
    OK(mateline_ik_new(robot, &tip, 1, NULL, &ik, ERR));
    OK(mateline_ik_solve(ik, &target, 1, values, COUNT(values), &control, &outcome, ERR));
    CHECK(outcome.ok);
    fold(&hash, values, sizeof values);
    mateline_ik_free(ik);
    mateline_robot_free(robot);
    mateline_assembly_free(assembly);
    return hash;
}

#endif

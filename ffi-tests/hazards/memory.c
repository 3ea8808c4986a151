// With little memory left, each call whose size the caller or a file chooses is rejected, and the host keeps running.

#define _DEFAULT_SOURCE
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

enum { MIB = 1 << 20, SIDE = 500, LINKS = 40, MANY = 1000000 };

static void leave_only(size_t bytes) {
    size_t pages;
    FILE *status = fopen("/proc/self/statm", "r");
    CHECK(status && fscanf(status, "%zu", &pages) == 1 && !fclose(status));
    const struct rlimit limit = {pages * getpagesize() + bytes, RLIM_INFINITY};
    CHECK(!setrlimit(RLIMIT_AS, &limit));
}

static int failures;

// In a process of its own with 8 MiB to spare, the call says that there is no memory, and the library still works.
#define STARVES(call)                                                                                                  \
    do {                                                                                                               \
        int ending;                                                                                                    \
        if (fork() == 0) {                                                                                             \
            leave_only(8 * MIB);                                                                                       \
            FAILS(call, MATELINE_OUT_OF_MEMORY, "memory");                                                             \
            _exit(!work(1));                                                                                           \
        }                                                                                                              \
        if (wait(&ending) < 0 || ending != 0) failures++, fprintf(stderr, "FAILED %s\n", #call);                       \
    } while (0)

static void *zeros(void) {
    void *memory = mmap(NULL, 1024 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

static void make_file(const char *path, size_t size) {
    FILE *file = fopen(path, "w");
    CHECK(file && !ftruncate(fileno(file), size) && !fclose(file));
}

static void limits_come_first(void) {
    mateline_part *part;
    mateline_shape mesh = {.positions = zeros(), .vertex_count = 3, .triangles = zeros(), .triangle_count = 30000000};
    const mateline_part_desc desc = {.struct_size = sizeof desc, .shapes = &mesh, .shape_count = 1};
    FAILS(mateline_part_new(&desc, &part, ERR), MATELINE_LIMIT, "triangles");
    mesh.triangle_count = 19000000;
    STARVES(mateline_part_new(&desc, &part, ERR));

    mateline_sketch *sketch;
    make_file("huge.json", 2000 * MIB);
    FAILS(mateline_sketch_load("huge.json", NULL, 0, NULL, NULL, NULL, &sketch, ERR), MATELINE_LIMIT, "huge.json");
    make_file("huge.json", 500 * MIB);
    STARVES(mateline_sketch_load("huge.json", NULL, 0, NULL, NULL, NULL, &sketch, ERR));
    remove("huge.json");
}

// A square of half a million triangles.
static mateline_shape sheet(void) {
    double *position = zeros();
    uint32_t *corner = zeros();
    const mateline_shape shape = {.positions = position, .vertex_count = SIDE * SIDE, .triangles = corner,
                                  .triangle_count = 2 * (SIDE - 1) * (SIDE - 1)};
    for (uint32_t at = 0; at < SIDE * SIDE; at++, position += 3) {
        position[0] = at % SIDE, position[1] = at / SIDE;
        if (at % SIDE == SIDE - 1 || at / SIDE == SIDE - 1) continue;
        memcpy(corner, (uint32_t[]){at, at + 1, at + SIDE, at + 1, at + SIDE + 1, at + SIDE}, 6 * sizeof *corner);
        corner += 6;
    }
    return shape;
}

static void meshes_and_files(void) {
    const mateline_shape shape = sheet();
    const mateline_part_desc desc = {.struct_size = sizeof desc, .shapes = &shape, .shape_count = 1};
    mateline_instance_desc instance = MATELINE_INIT(mateline_instance_desc);
    mateline_save_options save = MATELINE_INIT(mateline_save_options);
    mateline_assembly *assembly;
    mateline_part *part;
    mateline_mesh *mesh;
    mateline_bytes *bytes;
    mateline_checker *checker;
    mateline_clashes *clashes;
    size_t size;
    OK(mateline_mesh_new(&shape, 1, MATELINE_UNIT_MM, NULL, &mesh, ERR));
    STARVES(mateline_mesh_new(&shape, 1, MATELINE_UNIT_MM, NULL, &mesh, ERR));
    STARVES(mateline_mesh_repair(mesh, NULL, NULL, &mesh, ERR));
    for (save.format = MATELINE_FORMAT_STL; save.format <= MATELINE_FORMAT_OBJ; save.format++) {
        const mateline_load_options load = {.struct_size = sizeof load, .format = save.format};
        STARVES(mateline_mesh_save(mesh, NULL, &save, NULL, NULL, &bytes, ERR));
        OK(mateline_mesh_save(mesh, NULL, &save, NULL, NULL, &bytes, ERR));
        const char *data = mateline_bytes_data(bytes, &size);
        STARVES(mateline_mesh_load(NULL, data, size, &load, NULL, NULL, &mesh, ERR));
    }

    OK(mateline_part_new(&desc, &part, ERR));
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    OK(mateline_assembly_add_part(assembly, part, &instance.part, ERR));
    OK(mateline_assembly_add_instance(assembly, &instance, NULL, ERR));
    OK(mateline_assembly_add_instance(assembly, &instance, NULL, ERR));
    OK(mateline_checker_new(&checker, ERR));
    STARVES(mateline_checker_check(checker, assembly, NULL, NULL, &clashes, ERR));
    const char *names[] = {"a.json", "a.urdf", "a.step", "a.glb", "a.stl", "a.obj", "a.svg"};
    for (size_t i = 0; i < COUNT(names); i++) {
        STARVES(mateline_assembly_save(assembly, names[i], NULL, NULL, NULL, NULL, ERR));
    }
    OK(mateline_assembly_save(assembly, NULL, NULL, NULL, NULL, &bytes, ERR));
    const char *data = mateline_bytes_data(bytes, &size);
    STARVES(mateline_assembly_load(NULL, data, size, NULL, NULL, NULL, &assembly, ERR));
}

static void motions(void) {
    const mateline_dh_desc table = {.struct_size = sizeof table, .rows = zeros(), .row_count = LINKS};
    const mateline_robot_move move = {.to = 1};
    const mateline_pose *targets = zeros();
    double *values = zeros();
    mateline_assembly *arm;
    mateline_robot *robot;
    mateline_ik *ik;
    mateline_ik_tip tip = {0};
    mateline_target joint = {0};
    mateline_trajectory *line;
    mateline_recording *recording;
    mateline_checker *checker;
    mateline_clashes *clashes;
    OK(mateline_assembly_from_dh(&table, NULL, &arm, ERR));
    OK(mateline_assembly_find(arm, MATELINE_KIND_INSTANCE, "link40", &tip.instance, ERR));
    OK(mateline_assembly_find(arm, MATELINE_KIND_JOINT, "joint1", &joint.id, ERR));
    OK(mateline_robot_new(arm, NULL, &robot, ERR));
    OK(mateline_ik_new(robot, &tip, 1, NULL, &ik, ERR));
    STARVES(mateline_robot_joint_line(robot, values, LINKS, &move, 1, MANY, NULL, &line, ERR));
    STARVES(mateline_ik_tip_line(ik, targets, 1, values, LINKS, MANY, NULL, &line, ERR));
    mateline_bool *ok = zeros();
    STARVES(mateline_ik_solve_batch(ik, MANY / 20, targets, MANY / 20, values, MANY / 20 * LINKS, NULL, ok, NULL, ERR));

    OK(mateline_robot_joint_line(robot, values, LINKS, &move, 1, 10000, NULL, &line, ERR));
    OK(mateline_recording_new(&recording, ERR));
    STARVES(mateline_recording_add_trajectory(recording, 0, 1, robot, line, ERR));

    OK(mateline_checker_new(&checker, ERR));
    STARVES(mateline_checker_sweep(checker, arm, joint.id, joint.value, 0, 1, MANY, NULL, NULL, &clashes, ERR));
    STARVES(mateline_checker_follow(checker, arm, &joint, 1, values, MANY, NULL, NULL, &clashes, ERR));
}

int main(void) {
    // Valgrind has its own memory in the same process.
    if (getenv("UNDER_VALGRIND")) return 0;
    // What is freed goes back to the system, and does not count as spare.
    CHECK(mallopt(M_MMAP_THRESHOLD, 64 << 10));
    limits_come_first();
    meshes_and_files();
    motions();
    return failures;
}

// Meshes on their own, and parts read back.

#include "check.h"

static mateline_mesh_desc described(const mateline_mesh *mesh) {
    mateline_mesh_desc desc = MATELINE_INIT(mateline_mesh_desc);
    OK(mateline_mesh_describe(mesh, &desc, ERR));
    return desc;
}

static void a_box_round_trips_through_files(void) {
    const mateline_shape box =
        {.type = MATELINE_SHAPE_BOX, .size = {1, 2, 3}, .scale = {2, 1, 1}, .pose.position = {5}};
    const mateline_save_options save = {.struct_size = sizeof save, .format = MATELINE_FORMAT_STL};
    const mateline_load_options load = {.struct_size = sizeof load, .format = MATELINE_FORMAT_STL};
    mateline_mesh *mesh, *back;
    mateline_bytes *bytes;
    size_t size;
    const mateline_shape untyped = {.size = {1, 2, 3}};
    FAILS(mateline_mesh_new(&untyped, 1, MATELINE_UNIT_MM, NULL, &mesh, ERR), MATELINE_INVALID_ARGUMENT, "type");
    OK(mateline_mesh_new(&box, 1, MATELINE_UNIT_MM, NULL, &mesh, ERR));
    CHECK(described(mesh).volume == 12 && described(mesh).area == 32 && described(mesh).bounds[1][0] == 6);

    OK(mateline_mesh_save(mesh, "box.OBJ", NULL, NULL, NULL, NULL, ERR));
    OK(mateline_mesh_load("box.OBJ", NULL, 0, NULL, NULL, NULL, &back, ERR));
    CHECK(described(back).volume == 12);
    mateline_mesh_free(back);

    OK(mateline_mesh_save(mesh, NULL, &save, NULL, NULL, &bytes, ERR));
    const char *data = mateline_bytes_data(bytes, &size);
    CHECK(size == 84 + 50 * 12);
    OK(mateline_mesh_load(NULL, data, size, &load, NULL, NULL, &back, ERR));
    CHECK(described(back).triangle_count == 12);
    mateline_mesh_free(back);
    FAILS(mateline_mesh_load("cut.stl", data, size - 9, NULL, NULL, NULL, &back, ERR), MATELINE_BAD_FILE, "cut.stl");
    FAILS(mateline_mesh_load(NULL, data, size, NULL, NULL, NULL, &back, ERR), MATELINE_INVALID_ARGUMENT, "format");
    mateline_bytes_free(bytes);
    mateline_mesh_free(mesh);
}

static void repair_reorients_a_triangle_and_keeps_a_cavity(void) {
    const double positions[] = {0, 0, 0, 0, 6, 0, 6, 0, 0, 0, 0, 6};
    const uint32_t one_turned[] = {0, 2, 1, 0, 2, 3, 2, 1, 3, 1, 0, 3}, inward[] = {0, 2, 1, 0, 3, 2, 2, 3, 1, 1, 3, 0};
    const mateline_shape shapes[] = {
        {.positions = positions, .vertex_count = 4, .triangles = one_turned, .triangle_count = 4},
        {.positions = positions, .vertex_count = 4, .triangles = inward, .triangle_count = 4,
         .scale = {0.25, 0.25, 0.25}, .pose.position = {1, 1, 1}}};
    mateline_repair_report report = MATELINE_INIT(mateline_repair_report);
    mateline_mesh *mesh, *repaired;
    OK(mateline_mesh_new(shapes, COUNT(shapes), MATELINE_UNIT_MM, NULL, &mesh, ERR));
    OK(mateline_mesh_repair(mesh, NULL, &report, &repaired, ERR));
    CHECK(report.flipped_triangles == 1 && report.shells == 2 && report.open_triangles == 0);
    NEAR(described(repaired).volume, 36 - 36. / 64, 1e-12);
    mateline_mesh_free(repaired);
    mateline_mesh_free(mesh);
}

static mateline_bytes *document_with(const mateline_part *part) {
    mateline_assembly *assembly;
    mateline_bytes *bytes;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    OK(mateline_assembly_add_part(assembly, part, NULL, ERR));
    OK(mateline_assembly_save(assembly, NULL, NULL, NULL, NULL, &bytes, ERR));
    mateline_assembly_free(assembly);
    return bytes;
}

static void a_description_makes_the_same_part(void) {
    const double positions[] = {0, 0, 0, 0, 6, 0, 6, 0, 0};
    const mateline_shape shapes[] = {
        {.positions = positions, .vertex_count = 3, .triangles = (uint32_t[]){0, 1, 2}, .triangle_count = 1, .name = "skin"},
        {.type = MATELINE_SHAPE_FILE, .path = "a.stl", .uri = "package://arm/a.stl", .role = MATELINE_ROLE_COLLISION},
        {.type = MATELINE_SHAPE_CAPSULE, .size = {1, 4}, .colour = {1, 0, 0, 1}, .material = "red",
         .texture = "red.png"}};
    const mateline_thread thread = {.direction = {0, 0, 1}, .depth = 9, .major_radius = 3};
    const mateline_part_desc given = {.struct_size = sizeof given, .name = "all", .tag = 3, .chord_tolerance = 0.1,
                                      .shapes = shapes, .shape_count = COUNT(shapes), .threads = &thread, .thread_count = 1,
                                      .mass = 2, .inertia = {1, 0, 0, 2, 0, 3}, .step_path = "all.step"};
    mateline_part_desc read = MATELINE_INIT(mateline_part_desc);
    mateline_part *part, *copy;
    OK(mateline_part_new(&given, &part, ERR));
    OK(mateline_part_describe(part, &read, ERR));
    CHECK(read.shapes[0].positions[4] == 6 && !strcmp(read.shapes[1].uri, shapes[1].uri) && read.threads[0].depth == 9);
    OK(mateline_part_new(&read, &copy, ERR));
    mateline_bytes *first = document_with(part), *second = document_with(copy);
    CHECK(strstr(mateline_bytes_data(first, NULL), "red.png"));
    CHECK(!strcmp(mateline_bytes_data(first, NULL), mateline_bytes_data(second, NULL)));
    mateline_bytes_free(first);
    mateline_bytes_free(second);
    mateline_part_free(copy);
    mateline_part_free(part);
}

int main(void) {
    a_box_round_trips_through_files();
    repair_reorients_a_triangle_and_keeps_a_cavity();
    a_description_makes_the_same_part();
    return 0;
}

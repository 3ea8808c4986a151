// Documents, URDF, STEP and glTF, at a path and in memory.

#include "check.h"

static int holds(const mateline_bytes *bytes, const char *words) {
    size_t size;
    const char *data = mateline_bytes_data(bytes, &size);
    for (size_t at = 0; at + strlen(words) <= size; at++) {
        if (!memcmp(data + at, words, strlen(words))) return 1;
    }
    return 0;
}

static void a_sketch_round_trips_exactly(void) {
    mateline_sketch *sketch, *back;
    mateline_assembly *assembly;
    mateline_id point, entities[2];
    double at[2];
    OK(mateline_sketch_new(MATELINE_UNIT_IN, &sketch, ERR));
    OK(mateline_sketch_add_point(sketch, 0.1 + 0.2, -1e-300, &point, ERR));
    OK(mateline_sketch_save(sketch, "Größe 1.json", NULL, NULL, NULL, NULL, ERR));
    OK(mateline_sketch_load("Größe 1.json", NULL, 0, NULL, NULL, NULL, &back, ERR));
    OK(mateline_sketch_items(back, MATELINE_KIND_ENTITY, entities, 2, NULL, ERR));
    OK(mateline_sketch_numbers(back, &entities[1], 1, at, ERR));
    CHECK(at[0] == 0.1 + 0.2 && at[1] == -1e-300);
    FAILS(mateline_sketch_numbers(back, &point, 1, at, ERR), MATELINE_UNKNOWN_ID, "not in this model");
    FAILS(mateline_assembly_load("Größe 1.json", NULL, 0, NULL, NULL, NULL, &assembly, ERR), MATELINE_BAD_FILE,
          "not an assembly");
    FAILS(mateline_sketch_save(sketch, "no/such/directory.json", NULL, NULL, NULL, NULL, ERR), MATELINE_BAD_FILE,
          "no/such/directory.json");
    FAILS(mateline_sketch_save(sketch, NULL, NULL, NULL, NULL, NULL, ERR), MATELINE_INVALID_ARGUMENT, "exactly one");
    mateline_sketch_free(sketch);
    mateline_sketch_free(back);
}

// Two named, coloured tetrahedra that overlap, and no joints.
static mateline_assembly *flat_list(void) {
    const double positions[] = {0, 0, 0, 0, 6, 0, 6, 0, 0, 0, 0, 6};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 2, 1, 3, 1, 0, 3};
    const mateline_shape mesh =
        {.positions = positions, .vertex_count = 4, .triangles = triangles, .triangle_count = 4};
    const mateline_part_desc desc = {.struct_size = sizeof desc, .name = "tip", .shapes = &mesh, .shape_count = 1};
    mateline_instance_desc instance = {.struct_size = sizeof instance, .name = "left", .colour = {0, 0.5, 1, 0.25}};
    mateline_assembly *assembly;
    mateline_part *part;
    mateline_id id;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &assembly, ERR));
    OK(mateline_part_new(&desc, &part, ERR));
    OK(mateline_assembly_add_part(assembly, part, &instance.part, ERR));
    OK(mateline_assembly_add_instance(assembly, &instance, &id, ERR));
    instance.name = "right", instance.pose.position[0] = 2;
    OK(mateline_assembly_add_instance(assembly, &instance, &id, ERR));
    mateline_part_free(part);
    return assembly;
}

static void step_and_documents(const mateline_assembly *assembly) {
    mateline_bytes *bytes, *again;
    mateline_save_options options = {
        .struct_size = sizeof options, .format = MATELINE_FORMAT_STEP, .has_unit = 1, .unit = MATELINE_UNIT_CM};
    OK(mateline_assembly_save(assembly, NULL, &options, NULL, NULL, &bytes, ERR));
    CHECK(holds(bytes, ".CENTI.") && holds(bytes, "(0.6,0.0,0.0)") && holds(bytes, "SURFACE_STYLE_TRANSPARENT(0.75)"));
    mateline_bytes_free(bytes);

    // Out to files beside the document, and back in.
    mateline_assembly *back;
    options = (mateline_save_options){.struct_size = sizeof options, .meshes = MATELINE_MESHES_BESIDE};
    FAILS(mateline_assembly_save(assembly, NULL, &options, NULL, NULL, &bytes, ERR), MATELINE_INVALID_ARGUMENT, "path");
    OK(mateline_assembly_save(assembly, "list.JSON", &options, NULL, NULL, NULL, ERR));
    OK(mateline_assembly_load("list.JSON", NULL, 0, NULL, NULL, NULL, &back, ERR));
    mateline_id id;
    mateline_part *part;
    mateline_mesh *mesh;
    mateline_part_desc tip = MATELINE_INIT(mateline_part_desc);
    mateline_mesh_desc drawn = MATELINE_INIT(mateline_mesh_desc);
    OK(mateline_assembly_find(back, MATELINE_KIND_PART, "tip", &id, ERR));
    OK(mateline_assembly_part(back, id, &part, ERR));
    OK(mateline_part_describe(part, &tip, ERR));
    OK(mateline_mesh_new(tip.shapes, tip.shape_count, MATELINE_UNIT_MM, NULL, &mesh, ERR));
    OK(mateline_mesh_describe(mesh, &drawn, ERR));
    CHECK(tip.shapes[0].type == MATELINE_SHAPE_FILE && drawn.triangle_count == 4 && drawn.volume == 36);
    mateline_mesh_free(mesh);
    mateline_part_free(part);
    options.meshes = MATELINE_MESHES_INSIDE;
    OK(mateline_assembly_save(back, NULL, &options, NULL, NULL, &again, ERR));
    OK(mateline_assembly_save(assembly, NULL, NULL, NULL, NULL, &bytes, ERR));
    CHECK(holds(bytes, "positions") && !strcmp(mateline_bytes_data(bytes, NULL), mateline_bytes_data(again, NULL)));
    mateline_bytes_free(bytes);
    mateline_bytes_free(again);
    mateline_assembly_free(back);
}

static void an_animation_with_its_clashes(mateline_assembly *assembly) {
    mateline_recording *recording;
    mateline_checker *checker;
    mateline_clashes *clashes;
    mateline_id right;
    OK(mateline_recording_new(&recording, ERR));
    OK(mateline_checker_new(&checker, ERR));
    OK(mateline_checker_check(checker, assembly, NULL, NULL, &clashes, ERR));
    OK(mateline_recording_add_frame(recording, 0, assembly, clashes, 0, ERR));
    FAILS(mateline_recording_add_frame(recording, 1, assembly, clashes, 1, ERR), MATELINE_INVALID_ARGUMENT, "frame");
    OK(mateline_assembly_find(assembly, MATELINE_KIND_INSTANCE, "right", &right, ERR));
    OK(mateline_assembly_set_pose(assembly, right, &(mateline_pose){{20, 0, 0}, {1, 0, 0, 0}}, ERR));
    OK(mateline_recording_add_frame(recording, 0.5, assembly, NULL, 0, ERR));
    FAILS(mateline_recording_add_frame(recording, 0.5, assembly, NULL, 0, ERR), MATELINE_INVALID_ARGUMENT, "not after");

    mateline_bytes *bytes;
    const mateline_save_options options =
        {.struct_size = sizeof options, .format = MATELINE_FORMAT_GLB, .recording = recording};
    OK(mateline_assembly_save(assembly, NULL, &options, NULL, NULL, &bytes, ERR));
    CHECK(holds(bytes, "glTF") && holds(bytes, "\"path\":\"translation\"") && holds(bytes, "overlaps in frame 0"));
    mateline_bytes_free(bytes);
    mateline_clashes_free(clashes);
    mateline_checker_free(checker);
    mateline_recording_free(recording);
}

static void a_urdf_round_trips_with_its_warnings(void) {
    const char urdf[] = "<robot name='r'><link name='a'/><link name='b'/><joint name='j' type='continuous'>"
                        "<parent link='a'/><child link='b'/><origin xyz='0 0 0.25'/></joint></robot>";
    const char *directories[] = {"packages"};
    const mateline_load_options load = {sizeof load, MATELINE_FORMAT_URDF, MATELINE_UNIT_M, directories, 1};
    mateline_assembly *robot;
    mateline_bytes *bytes, *notes;
    mateline_pose poses[2];
    OK(mateline_assembly_load(NULL, urdf, strlen(urdf), &load, NULL, &notes, &robot, ERR));
    CHECK(!*mateline_bytes_data(notes, NULL));
    mateline_bytes_free(notes);
    OK(mateline_assembly_poses(robot, poses, 2, NULL, ERR));
    NEAR(poses[1].position[2], 0.25, 0);

    mateline_joint_desc second = MATELINE_INIT(mateline_joint_desc);
    mateline_id id;
    OK(mateline_assembly_find(robot, MATELINE_KIND_JOINT, "j", &id, ERR));
    OK(mateline_assembly_joint(robot, id, &second, ERR));
    second.name = "twin";
    OK(mateline_assembly_add_joint(robot, &second, &id, ERR));
    const mateline_save_options save = {.struct_size = sizeof save, .format = MATELINE_FORMAT_URDF};
    OK(mateline_assembly_save(robot, NULL, &save, NULL, &notes, &bytes, ERR));
    CHECK(holds(bytes, "continuous") && holds(notes, "twin"));
    mateline_bytes_free(bytes);
    mateline_bytes_free(notes);
    mateline_assembly_free(robot);
    FAILS(mateline_assembly_load("cut.urdf", urdf, 50, NULL, NULL, NULL, &robot, ERR), MATELINE_BAD_FILE, "cut.urdf:1");
}

int main(void) {
    a_sketch_round_trips_exactly();
    mateline_assembly *assembly = flat_list();
    step_and_documents(assembly);
    an_animation_with_its_clashes(assembly);
    mateline_assembly_free(assembly);
    a_urdf_round_trips_with_its_warnings();
    return 0;
}

// Every engine, a very long chain and a very deep document, on a stack of 256 KiB.

#include <pthread.h>

#include "work.h"

static void long_chain(size_t links) {
    mateline_assembly *chain, *copy;
    mateline_instance_desc link = {.struct_size = sizeof link, .fixed = 1};
    mateline_joint_desc joint = {.struct_size = sizeof joint, .type = MATELINE_JOINT_REVOLUTE, .a.frame.position = {1}};
    mateline_id id;
    OK(mateline_assembly_new(MATELINE_UNIT_MM, &chain, ERR));
    OK(mateline_assembly_add_instance(chain, &link, &joint.b.instance, ERR));
    link.fixed = 0;
    for (size_t i = 0; i < links; i++) {
        joint.a.instance = joint.b.instance;
        OK(mateline_assembly_add_instance(chain, &link, &joint.b.instance, ERR));
        OK(mateline_assembly_add_joint(chain, &joint, &id, ERR));
    }
    mateline_pose tip;
    mateline_assembly_diagnosis diagnosis = MATELINE_INIT(mateline_assembly_diagnosis);
    OK(mateline_assembly_solve(chain, NULL, NULL, ERR));
    OK(mateline_assembly_diagnose(chain, NULL, &diagnosis, ERR));
    OK(mateline_assembly_pose(chain, joint.b.instance, &tip, ERR));
    CHECK(diagnosis.dof == links && tip.position[0] == links);

    for (mateline_format format = MATELINE_FORMAT_JSON; format <= MATELINE_FORMAT_URDF; format++) {
        const mateline_save_options save = {.struct_size = sizeof save, .format = format};
        const mateline_load_options load = {.struct_size = sizeof load, .format = format};
        mateline_bytes *bytes;
        size_t size;
        OK(mateline_assembly_save(chain, NULL, &save, NULL, NULL, &bytes, ERR));
        const char *data = mateline_bytes_data(bytes, &size);
        OK(mateline_assembly_load(NULL, data, size, &load, NULL, NULL, &copy, ERR));
        mateline_assembly_free(copy);
        mateline_bytes_free(bytes);
    }
    mateline_assembly_free(chain);
}

static void deep_document(void) {
    static char text[100000];
    const size_t start = quoted("{'mateline': 1, 'kind': 'assembly', 'parts': [{'id': 'p', 'mesh': ", text);
    const size_t depth = (sizeof text - start - 3) / 2;
    memset(text + start, '[', depth);
    memset(text + start + depth, ']', depth);
    memcpy(text + start + 2 * depth, "}]}", 3);
    mateline_assembly *assembly;
    FAILS(mateline_assembly_load(NULL, text, start + 2 * depth + 3, NULL, NULL, NULL, &assembly, ERR),
          MATELINE_BAD_FILE, "mesh");
}

static void *run(void *unused) {
    work(1);
    long_chain(getenv("UNDER_VALGRIND") ? 300 : 100000);
    deep_document();
    return unused;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 256 << 10));
    CHECK(!pthread_create(&thread, &attributes, run, NULL) && !pthread_join(thread, NULL));
    return 0;
}

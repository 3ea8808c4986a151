// Versions, errors, poses and cancel tokens.

// A host may pack its own structs.
#pragma pack(push, 1)
#include "mateline.h"
#pragma pack(pop)

#include "check.h"

static void versions(void) {
    CHECK(mateline_abi_version() >= MATELINE_ABI_VERSION);
    CHECK(strchr(mateline_version(), '.'));
    CHECK(mateline_features() & MATELINE_WITH_INTERFERENCE);
    CHECK(mateline_id_kind(MATELINE_NO_ID) == MATELINE_KIND_NONE);
    CHECK(offsetof(mateline_setting, number) == 16);
}

static void poses_and_matrices(void) {
    const mateline_pose quarter_turn = {{1, 2, 3}, {2, 0, 0, 2}};
    const double expected[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1};
    double matrix[16];
    OK(mateline_poses_to_matrices(&quarter_turn, 1, matrix, ERR));
    for (size_t i = 0; i < COUNT(matrix); i++) NEAR(matrix[i], expected[i], 1e-15);

    mateline_pose back;
    OK(mateline_poses_from_matrices(matrix, 1, &back, ERR));
    NEAR(back.rotation[3], sqrt(0.5), 1e-15);
    matrix[10] = 2;
    FAILS(mateline_poses_from_matrices(matrix, 1, &back, ERR), MATELINE_INVALID_ARGUMENT, "scales");
    OK(mateline_poses_from_matrices(NULL, 0, NULL, ERR));
}

static void errors_are_optional_and_null_is_none(void) {
    CHECK(mateline_cancel_new(NULL, NULL) == MATELINE_INVALID_ARGUMENT);
    size_t count = 1;
    CHECK(!mateline_error_ids(NULL, &count) && count == 0);
    CHECK(!*mateline_error_message(NULL) && !*mateline_bytes_data(NULL, NULL));
    mateline_bytes_free(NULL);
}

static void cancel_tokens(void) {
    mateline_cancel *cancel;
    OK(mateline_cancel_new(&cancel, ERR));
    mateline_cancel_raise(cancel);
    mateline_cancel_reset(cancel);
    mateline_cancel_free(cancel);
}

int main(void) {
    versions();
    poses_and_matrices();
    errors_are_optional_and_null_is_none();
    cancel_tokens();
    return 0;
}

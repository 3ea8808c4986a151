// The build without interference and the heavy formats still solves, and reports its features.

#include "../hazards/work.h"

int main(void) {
    mateline_checker *checker;
    CHECK(mateline_features() == 0);
    FAILS(mateline_checker_new(&checker, ERR), MATELINE_UNSUPPORTED, "interference");
    CHECK(!checker);
    work(1);
    return 0;
}

// The host uses another rounding mode, flushes subnormals, or traps. It gets the same bits, and its state back.

#define _GNU_SOURCE
#include <fenv.h>

#include "work.h"

#ifdef __x86_64__
#include <xmmintrin.h>
enum { FLUSH_TO_ZERO = 0x8040, FLAGS = 0x3f };
static unsigned modes(void) { return _mm_getcsr() & ~FLAGS; }
static void set_modes(unsigned modes) { _mm_setcsr(modes); }
#else
enum { FLUSH_TO_ZERO = 1 << 24 };
static unsigned modes(void) { return __builtin_aarch64_get_fpcr(); }
static void set_modes(unsigned modes) { __builtin_aarch64_set_fpcr(modes); }
#endif

static uint64_t usual_bits;

static void check_work(void) {
    const unsigned before = modes();
    const int rounding = fegetround();
    CHECK(work(2) == usual_bits);
    CHECK(modes() == before && fegetround() == rounding);
}

int main(void) {
    usual_bits = work(1);
    const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < COUNT(roundings); i++) {
        fesetround(roundings[i]);
        check_work();
    }

    const unsigned usual = modes();
    set_modes(usual | FLUSH_TO_ZERO);
    check_work();
    // A quaternion of subnormal components is still a valid rotation.
    static const mateline_pose faint = {{0, 0, 0}, {1e-310, 0, 0, 0}};
    double matrix[16];
    OK(mateline_poses_to_matrices(&faint, 1, matrix, ERR));
    set_modes(usual);

    feclearexcept(FE_ALL_EXCEPT);
#ifdef __GLIBC__
    feenableexcept(FE_ALL_EXCEPT);
    const int traps = fegetexcept();
    check_work();
    CHECK(fegetexcept() == traps);
#else
    set_modes(usual & ~0x1f80u);
    check_work();
    set_modes(usual);
#endif
    return 0;
}

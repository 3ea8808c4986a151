// Manifold runs out of memory, or is cancelled, at each of its allocations in turn. No exception reaches the host, the
// check says what happened, and the same checker then finds the right answer. Only Manifold uses `operator new`.

#include <new>

#include "../check.h"
#include "mateline.hpp"

using mateline::call, mateline::get;

// The allocations so far, and the one at which something happens: a cancel if there is a token, or else no memory.
static long made, fatal;
static const mateline_cancel *token;

void *operator new(size_t size) {
    if (++made == fatal) {
        if (!token) throw std::bad_alloc();
        mateline_cancel_raise(token);
    }
    return malloc(size ? size : 1);
}
void *operator new(size_t size, const std::nothrow_t &) noexcept { return malloc(size ? size : 1); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }

// Two of a part that is the union of two boxes, and is 3 long. They share 2 by 1.5 by 1.5.
static mateline::Assembly overlapping_bars() {
    mateline_shape boxes[2] = {};
    for (mateline_shape &box : boxes) box.type = MATELINE_SHAPE_BOX, box.size[0] = box.size[1] = box.size[2] = 2;
    boxes[1].pose.position[0] = 1;
    auto part = MATELINE_INIT(mateline_part_desc);
    auto instance = MATELINE_INIT(mateline_instance_desc);
    part.shapes = boxes, part.shape_count = COUNT(boxes);
    mateline::Assembly assembly = get(mateline_assembly_new, MATELINE_UNIT_MM);
    instance.part = get(mateline_assembly_add_part, assembly, get(mateline_part_new, &part));
    call(mateline_assembly_add_instance, assembly, &instance);
    instance.pose = {{1, 0.5, 0.5}, {}};
    call(mateline_assembly_add_instance, assembly, &instance);
    return assembly;
}

static mateline_status check(mateline_checker *checker, const mateline_assembly *assembly, long at) {
    auto control = MATELINE_INIT(mateline_control);
    mateline_clashes *clashes;
    mateline_pair pair = {};
    control.cancel = token, made = 0, fatal = at;
    const mateline_status status = mateline_checker_check(checker, assembly, nullptr, &control, &clashes, nullptr);
    fatal = 0;
    mateline_cancel_reset(token);
    if (status != MATELINE_OK) return status;
    OK(mateline_clashes_pairs(clashes, &pair, 1, nullptr, ERR));
    NEAR(pair.volume, 2 * 1.5 * 1.5, 1e-12);
    mateline_clashes_free(clashes);
    return status;
}

int main() {
    const mateline::Assembly assembly = overlapping_bars();
    const mateline::Cancel cancel = get(mateline_cancel_new);
    CHECK(check(get(mateline_checker_new), assembly, 0) == MATELINE_OK);
    const long all = made, stride = getenv("UNDER_VALGRIND") ? 23 : 1;
    CHECK(all > 100);
    for (long at = 1; at <= all; at += stride) {
        mateline::Checker checker = get(mateline_checker_new);
        token = nullptr;
        CHECK(check(checker, assembly, at) == MATELINE_OUT_OF_MEMORY);
        CHECK(check(checker, assembly, 0) == MATELINE_OK);

        checker = get(mateline_checker_new);
        token = cancel;
        CHECK(check(checker, assembly, at) == MATELINE_CANCELLED);
        // Each of the two Booleans makes about a third of them, so a cancel does not wait for one to end.
        CHECK(made - at < all / 5);
        CHECK(check(checker, assembly, 0) == MATELINE_OK);
    }
}

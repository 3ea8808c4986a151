// The C++ header. docs/guide.md explains it.

#include <iostream>

#include "mateline.hpp"

int main() {
    mateline::Sketch sketch = mateline::get(mateline_sketch_new, MATELINE_UNIT_MM);
    mateline_id point = mateline::get(mateline_sketch_add_point, sketch, 18.0, 1.0);
    mateline::Sketch undo = sketch;
    mateline::call(mateline_sketch_remove, sketch, &point, 1);
    try {
        mateline::get(mateline_sketch_name, sketch, point);
    } catch (const mateline::Error &error) {
        std::cout << error.what() << '\n';
        if (error.status == MATELINE_UNKNOWN_ID && error.ids.at(0) == point) sketch = undo;
    }
    std::vector<mateline_id> entities = mateline::list(mateline_sketch_items, sketch, MATELINE_KIND_ENTITY);
    return entities.back() == point ? 0 : 1;
}

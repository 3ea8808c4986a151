// coal's yes or no for each pair: its dynamic box tree, then its OBBRSS trees, which are built before the clock starts.

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include <boost/json/src.hpp>
#include <coal/BVH/BVH_model.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/collision.h>

namespace json = boost::json;

struct Collect : coal::CollisionCallBackBase {
    const coal::CollisionObject *first = nullptr;
    std::vector<std::array<long, 2>> pairs;

    bool collide(coal::CollisionObject *a, coal::CollisionObject *b) override {
        coal::CollisionRequest request(coal::NO_REQUEST, 1);
        coal::CollisionResult result;
        if (coal::collide(a, b, request, result) > 0) {
            pairs.push_back({std::min(a, b) - first, std::max(a, b) - first});
        }
        return false;
    }
};

int main() {
    const json::value scene = json::parse(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    std::vector<std::shared_ptr<coal::BVHModel<coal::OBBRSS>>> parts;
    for (const auto &mesh : scene.at("meshes").as_array()) {
        std::vector<coal::Vec3s> positions;
        for (const auto &[x, y, z] : json::value_to<std::vector<std::array<double, 3>>>(mesh.at("positions"))) {
            positions.emplace_back(x, y, z);
        }
        std::vector<coal::Triangle> triangles;
        for (const auto &[a, b, c] : json::value_to<std::vector<std::array<size_t, 3>>>(mesh.at("triangles"))) {
            triangles.emplace_back(a, b, c);
        }
        const auto &part = parts.emplace_back(std::make_shared<coal::BVHModel<coal::OBBRSS>>());
        part->beginModel();
        part->addSubModel(positions, triangles);
        part->endModel();
    }
    std::vector<coal::CollisionObject> objects;
    for (const auto &instance : scene.at("instances").as_array()) {
        const auto [x, y, z] = json::value_to<std::array<double, 3>>(instance.at("position"));
        const auto [w, i, j, k] = json::value_to<std::array<double, 4>>(instance.at("rotation"));
        objects.emplace_back(parts[json::value_to<size_t>(instance.at("mesh"))],
                             coal::Transform3s(Eigen::Quaterniond(w, i, j, k), coal::Vec3s(x, y, z)));
    }
    std::vector<coal::CollisionObject *> pointers;
    for (auto &object : objects) {
        pointers.push_back(&object);
    }

    using Clock = std::chrono::steady_clock;
    double best = 1e9;
    Collect collect;
    collect.first = objects.data();
    const auto start = Clock::now();
    for (int run = 0; run < 3 || Clock::now() - start < std::chrono::milliseconds(300); run++) {
        collect.pairs.clear();
        const auto before = Clock::now();
        coal::DynamicAABBTreeCollisionManager manager;
        manager.registerObjects(pointers);
        manager.setup();
        manager.collide(&collect);
        best = std::min(best, std::chrono::duration<double>(Clock::now() - before).count());
    }
    std::cout << json::object{{"seconds", best}, {"answer", json::value_from(collect.pairs)}} << '\n';
}

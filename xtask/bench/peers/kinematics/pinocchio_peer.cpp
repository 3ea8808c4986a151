// Pinocchio's forward kinematics of every link, or its Jacobian of one.

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include <boost/json/src.hpp>
#include <pinocchio/algorithm/frames.hpp>
#include <pinocchio/algorithm/jacobian.hpp>
#include <pinocchio/algorithm/kinematics.hpp>
#include <pinocchio/parsers/urdf.hpp>

namespace json = boost::json;

template <class Work> static double best_seconds(const std::vector<Eigen::VectorXd> &sets, Work work) {
    using Clock = std::chrono::steady_clock;
    double best = 1e9;
    for (const auto start = Clock::now(); Clock::now() - start < std::chrono::milliseconds(300);) {
        const auto before = Clock::now();
        for (const auto &values : sets) {
            work(values);
            asm volatile("" ::: "memory");
        }
        best = std::min(best, std::chrono::duration<double>(Clock::now() - before).count());
    }
    return best / sets.size();
}

int main() {
    const json::value input = json::parse(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    const auto text = [&](const char *key) { return json::value_to<std::string>(input.at(key)); };
    pinocchio::Model model;
    pinocchio::urdf::buildModel(text("urdf"), model);
    pinocchio::Data data(model);

    const auto joints = json::value_to<std::vector<std::string>>(input.at("joints"));
    std::vector<Eigen::VectorXd> sets;
    for (const auto &values : json::value_to<std::vector<std::vector<double>>>(input.at("values"))) {
        Eigen::VectorXd &q = sets.emplace_back(model.nq);
        for (size_t index = 0; index < joints.size(); index++) {
            q[model.idx_qs[model.getJointId(joints[index])]] = values[index];
        }
    }
    std::vector<pinocchio::FrameIndex> links;
    for (const auto &name : json::value_to<std::vector<std::string>>(input.at("links"))) {
        links.push_back(model.getFrameId(name, pinocchio::BODY));
    }

    double seconds;
    json::array answer;
    if (text("what") == "forward") {
        // Only the links' frames: updateFramePlacements would place one for each joint as well.
        seconds = best_seconds(sets, [&](const Eigen::VectorXd &q) {
            pinocchio::forwardKinematics(model, data, q);
            for (const auto link : links) {
                pinocchio::updateFramePlacement(model, data, link);
            }
        });
        for (const auto link : links) {
            answer.insert(answer.end(), data.oMf[link].translation().begin(), data.oMf[link].translation().end());
        }
    } else {
        const auto tip = model.getFrameId(text("tip"), pinocchio::BODY);
        pinocchio::Data::Matrix6x columns = pinocchio::Data::Matrix6x::Zero(6, model.nv);
        seconds = best_seconds(sets, [&](const Eigen::VectorXd &q) {
            pinocchio::computeFrameJacobian(model, data, q, tip, pinocchio::LOCAL_WORLD_ALIGNED, columns);
        });
        for (const auto &joint : joints) {
            const auto column = columns.col(model.idx_vs[model.getJointId(joint)]);
            answer.insert(answer.end(), column.begin(), column.end());
        }
    }
    std::cout << '\n' << json::value{{"seconds", seconds}, {"answer", answer}} << '\n';
}

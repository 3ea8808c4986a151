"""Pinocchio on every robot of example-robot-data: poses, Jacobians, and what Mateline exports."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
import pytest
from scipy.spatial.transform import Rotation

SHARE = Path(sysconfig.get_path("purelib")) / "cmeel.prefix/share"
EXAMPLES = Path(__file__).parents[2] / "docs/examples"
ROBOTS = [file for file in sorted(SHARE.glob("example-robot-data/**/*.urdf")) if b"<link" in file.read_bytes()]
every_robot = pytest.mark.parametrize("urdf", ROBOTS, ids=lambda file: "/".join(file.parts[-3::2]))


def run(*arguments: object) -> list[Any]:
    line = [os.environ["MATELINE"], *map(str, arguments), "--json"]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [json.loads(report) for report in done.stdout.splitlines()]


class Peer:
    """A URDF as Pinocchio reads it, with its mimics worked out here."""

    def __init__(self, urdf: Path) -> None:
        self.model = pin.buildModelFromUrdf(str(urdf))
        self.data = self.model.createData()
        self.joints = dict(zip(self.model.names[1:], self.model.joints[1:], strict=True))
        self.links = [frame.name for frame in self.model.frames if frame.type == pin.BODY]
        elements = {joint.attrib["name"]: joint for joint in ElementTree.parse(urdf).findall("joint")}
        self.slides = {name for name, joint in elements.items() if joint.get("type") == "prismatic"}
        self.mimics = {
            name: (mimic.attrib["joint"], float(mimic.get("multiplier", 1)), float(mimic.get("offset", 0)))
            for name in self.joints
            if (mimic := elements[name].find("mimic")) is not None and mimic.get("joint") in self.joints
        }

    def random_values(self) -> dict[str, float]:
        random = np.random.default_rng(1)
        limits = np.clip([self.model.lowerPositionLimit, self.model.upperPositionLimit], -7, 7)
        return {
            name: random.uniform(*limits[:, joint.idx_q]) if joint.nq == 1 else random.uniform(-7, 7)
            for name, joint in self.joints.items()
            if name not in self.mimics
        }

    def settings(self, values: dict[str, float]) -> list[str]:
        return [f"--set={name}={value * self.shown(name)!r}" for name, value in values.items()]

    def shown(self, name: str) -> float:
        """From URDF's units to the program's."""
        return 1.0 if name in self.slides else 180 / np.pi

    def configuration(self, values: dict[str, float]) -> Any:
        velocity = np.zeros(self.model.nv)
        for name, joint in self.joints.items():
            leader, multiplier, offset = self.mimics.get(name, (name, 1.0, 0.0))
            velocity[joint.idx_v] = multiplier * values[leader] + offset
        return pin.integrate(self.model, pin.neutral(self.model), velocity)

    def poses(self, values: dict[str, float]) -> dict[str, Any]:
        pin.framesForwardKinematics(self.model, self.data, self.configuration(values))
        return {link: self.data.oMf[self.model.getFrameId(link, pin.BODY)].homogeneous for link in self.links}

    def jacobian(self, values: dict[str, float], link: str) -> dict[str, Any]:
        frame, q = self.model.getFrameId(link, pin.BODY), self.configuration(values)
        whole = pin.computeFrameJacobian(self.model, self.data, q, frame, pin.LOCAL_WORLD_ALIGNED).reshape(6, -1)
        columns = {name: np.zeros(6) for name in values}
        for name, joint in self.joints.items():
            leader, multiplier, _ = self.mimics.get(name, (name, 1.0, 0.0))
            columns[leader] += multiplier * whole[:, joint.idx_v]
        return columns


def assert_same(pose: dict[str, list[float]], expected: Any, metres: float = 1.0, tolerance: float = 1e-13) -> None:
    turn = Rotation.from_quat(pose["rotation"], scalar_first=True).as_matrix()
    found = np.column_stack([turn, np.array(pose["position"]) * metres])
    np.testing.assert_allclose(found, expected[:3], rtol=0, atol=tolerance)


@every_robot
def test_poses_and_jacobians(urdf: Path) -> None:
    peer = Peer(urdf)
    values = peer.random_values()
    poses, settings = peer.poses(values), peer.settings(values)
    (solved,) = run("solve", urdf, *settings)
    for link, expected in poses.items():
        assert_same(solved["poses"][link], expected)
    for link in peer.links[::-5]:
        (sample,) = run("fk", urdf, "--tip", link, *settings)
        assert_same(sample["pose"], poses[link])
        ours = {name.rsplit(".", 1)[0]: column for name, column in sample["jacobian"].items()}
        for name, expected in peer.jacobian(values, link).items():
            found = np.array(ours.get(name, [0] * 6)) * peer.shown(name) * np.repeat([1, np.pi / 180], 3)
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-13)


@every_robot
def test_a_urdf_keeps_its_kinematics_and_masses_through_a_document(urdf: Path, tmp_path: Path) -> None:
    # Away from its package, so that the meshes are named and not copied.
    shutil.copy(urdf, tmp_path / "in.urdf")
    run("convert", tmp_path / "in.urdf", tmp_path / "robot.json")
    run("convert", tmp_path / "robot.json", tmp_path / "out.urdf")
    before, after = Peer(urdf), Peer(tmp_path / "out.urdf")
    assert (after.links, list(after.joints), after.mimics) == (before.links, list(before.joints), before.mimics)
    values = before.random_values()
    found = after.poses(values)
    for link, expected in before.poses(values).items():
        np.testing.assert_allclose(found[link], expected, rtol=0, atol=1e-13)
    for one, other in zip(after.model.inertias, before.model.inertias, strict=True):
        np.testing.assert_allclose(one.matrix(), other.matrix(), rtol=0, atol=1e-13 * other.mass)
    for numbers in ["effortLimit", "velocityLimit", "damping", "friction"]:
        assert list(getattr(after.model, numbers)) == list(getattr(before.model, numbers))


@pytest.mark.parametrize("name", ["panda.urdf", "ur5_robot.urdf", "a1.urdf", "solo12.urdf"])
def test_shapes_and_meshes_are_carried_over(name: str, tmp_path: Path) -> None:
    (urdf,) = [file for file in ROBOTS if file.name == name]
    run("convert", urdf, tmp_path / "robot.json")
    run("convert", tmp_path / "robot.json", tmp_path / "out.urdf")
    before, after = (
        pin.buildGeomFromUrdf(Peer(file).model, str(file), pin.COLLISION, package_dirs=[str(directory)]).geometryObjects
        for file, directory in [(urdf, SHARE), (tmp_path / "out.urdf", tmp_path)]
    )
    for one, other in zip(after, before, strict=True):
        np.testing.assert_allclose(one.placement.homogeneous, other.placement.homogeneous, rtol=0, atol=1e-14)
        assert one.geometry.computeVolume() == other.geometry.computeVolume()


@pytest.mark.parametrize("name", ["arm.json", "four-bar.json", "slider-crank.json", "mated-gears.json"])
def test_a_solved_assembly_stands_where_mateline_put_it(name: str, tmp_path: Path) -> None:
    solved = run("solve", EXAMPLES / name, "--out", tmp_path / "out.urdf")[-1]
    values = {
        key.split(".")[0]: np.radians(v) if key.endswith("angle") else v / 1e3 for key, v in solved["values"].items()
    }
    poses = Peer(tmp_path / "out.urdf").poses(values)
    for instance, pose in solved["poses"].items():
        assert_same(pose, poses[instance], metres=1e-3, tolerance=1e-8)

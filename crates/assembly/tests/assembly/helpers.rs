//! Builders and checked calls for tests. Instances start at the origin, so frames are given in world coordinates.

use mateline_assembly::*;
use mateline_base::Control;
use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Axis, Plane, Point, Pose, Rotation, Vector};

pub const X: [f64; 3] = [1.0, 0.0, 0.0];
pub const Y: [f64; 3] = [0.0, 1.0, 0.0];
pub const Z: [f64; 3] = [0.0, 0.0, 1.0];
pub const O: [f64; 3] = [0.0; 3];

pub fn frame(origin: [f64; 3], z: [f64; 3]) -> Pose {
    Pose::from_parts(origin.into(), shortest_arc_rotation(&Vector::z(), &Vector::from(z).normalize()))
}

pub fn point(at: [f64; 3]) -> Feature {
    Feature::Point(at.into())
}

pub fn axis(origin: [f64; 3], direction: [f64; 3]) -> Feature {
    Feature::Axis(Axis::new(origin, direction).unwrap())
}

pub fn plane(origin: [f64; 3], direction: [f64; 3]) -> Feature {
    Feature::Plane(Plane::new(origin, direction, None).unwrap())
}

pub fn random_vector(random: &mut fastrand::Rng, size: f64) -> Vector {
    Vector::from_fn(|_, _| size * (2.0 * random.f64() - 1.0))
}

/// Returns a translation of up to `size` along each axis, with a rotation of up to `max_angle`.
pub fn random_pose(random: &mut fastrand::Rng, size: f64, max_angle: f64) -> Pose {
    let rotation = Rotation::from_scaled_axis(random_vector(random, 1.0).normalize() * max_angle * random.f64());
    Pose::from_parts(random_vector(random, size).into(), rotation)
}

/// Returns the intersection of two circles in the xy plane that lies to the left of the line from centre `a` to `b`.
pub fn intersect_circles(a: [f64; 3], radius_a: f64, b: [f64; 3], radius_b: f64) -> [f64; 3] {
    let a = Vector::from(a);
    let span = Vector::from(b) - a;
    let along = (radius_a * radius_a - radius_b * radius_b + span.norm_squared()) / (2.0 * span.norm());
    (a + span.normalize() * along + Vector::z().cross(&span.normalize()) * (radius_a * radius_a - along * along).sqrt())
        .into()
}

pub fn polar(radius: f64, angle: f64) -> [f64; 3] {
    [radius * angle.cos(), radius * angle.sin(), 0.0]
}

/// Returns the kind of `mate_type`, which must have no operand except `extent`.
pub fn create_mate_kind(mate_type: MateType, extent: Option<Extent>) -> MateKind {
    match (mate_type, extent) {
        (MateType::Coincident, None) => MateKind::Coincident,
        (MateType::Distance, Some(extent)) => MateKind::Distance(DistanceMate { extent }),
        (MateType::Concentric, None) => MateKind::Concentric,
        (MateType::Parallel, None) => MateKind::Parallel,
        (MateType::Perpendicular, None) => MateKind::Perpendicular,
        (MateType::Angle, Some(extent)) => MateKind::Angle(AngleMate { extent }),
        (MateType::Tangent, None) => MateKind::Tangent,
        _ => panic!("{mate_type:?} cannot be built from {extent:?}"),
    }
}

pub trait AssemblyExt {
    fn assembly(&mut self) -> &mut Assembly;

    /// Returns the instance `name`, and adds it if it does not exist. `ground` is fixed.
    fn get_instance(&mut self, name: &str) -> InstanceId {
        let assembly = self.assembly();
        let new = Instance { fixed: name == "ground", ..Instance::named(name) };
        assembly.find_instance(name).or_else(|_| assembly.add_instance(new, Pose::identity())).unwrap()
    }

    /// Adds a joint named `a-b`.
    fn add_test_joint(&mut self, kind: JointKind, a: &str, b: &str, frame: Pose) -> JointId {
        let joint =
            Joint::new(kind, JointEnd::new(self.get_instance(a), frame), JointEnd::new(self.get_instance(b), frame));
        self.assembly().add_joint(Joint { name: Some(format!("{a}-{b}")), ..joint }, &[]).unwrap()
    }

    fn add_pin(&mut self, a: &str, b: &str, at: [f64; 3]) -> JointId {
        self.add_test_joint(JointKind::Revolute, a, b, frame(at, Z))
    }

    fn try_add_mate(
        &mut self,
        mate_type: MateType,
        a: (&str, Feature),
        b: (&str, Feature),
        extent: Option<Extent>,
    ) -> Result<MateId, AssemblyError> {
        let mate = Mate::new(
            create_mate_kind(mate_type, extent),
            MateEnd::new(self.get_instance(a.0), a.1),
            MateEnd::new(self.get_instance(b.0), b.1),
        );
        self.assembly().add_mate(mate)
    }

    fn add_test_mate(
        &mut self,
        mate_type: MateType,
        a: (&str, Feature),
        b: (&str, Feature),
        value: Option<f64>,
    ) -> MateId {
        self.try_add_mate(mate_type, a, b, value.map(Extent::Exactly)).unwrap()
    }

    fn edit_joint(&mut self, name: &str, values: &[(Value, f64)], change: impl FnOnce(&mut Joint)) {
        let assembly = self.assembly();
        let id = assembly.find_joint(name).unwrap();
        let mut joint = assembly.joints()[id].clone();
        change(&mut joint);
        assembly.replace_joint(id, joint, values).unwrap();
    }

    fn get_target(&mut self, name: &str) -> Target {
        self.assembly().find_target(name).unwrap()
    }

    fn get_coordinate(&mut self, name: &str) -> JointValue {
        let Target::Value(at) = self.get_target(name) else { panic!("{name} is a mate") };
        at
    }

    fn get_value(&mut self, name: &str) -> f64 {
        let target = self.get_target(name);
        self.assembly().target_value(target).unwrap()
    }

    /// Drives the target `name`, and checks an `ok` outcome against the oracle.
    fn drive_to(&mut self, name: &str, number: f64) -> Outcome {
        let target = self.get_target(name);
        let outcome = self.assembly().set(&[(target, number)], &Control::default()).unwrap();
        crate::oracle::assert_satisfied_if_ok(self.assembly(), outcome.ok);
        outcome
    }

    fn drag_checked(&mut self, name: &str, point: [f64; 3], to: [f64; 3]) {
        let body = self.get_instance(name);
        assert!(self.assembly().drag(body, point.into(), to.into(), &Control::default()).unwrap().ok);
        crate::oracle::assert_satisfied_if_ok(self.assembly(), true);
    }

    fn diagnose_checked(&mut self) -> Diagnosis {
        let diagnosis = self.assembly().diagnose(&Control::default()).unwrap();
        crate::oracle::assert_satisfied_if_ok(self.assembly(), diagnosis.ok);
        diagnosis
    }

    /// Returns the degrees of freedom of an assembly that must have no conflict.
    fn count_dof(&mut self) -> usize {
        let diagnosis = self.diagnose_checked();
        assert!(diagnosis.ok, "{diagnosis:?}");
        diagnosis.dof
    }

    fn to_world(&mut self, name: &str, point: [f64; 3]) -> Point {
        let body = self.get_instance(name);
        self.assembly().pose(body).unwrap() * Point::from(point)
    }
}

impl AssemblyExt for Assembly {
    fn assembly(&mut self) -> &mut Assembly {
        self
    }
}

#[track_caller]
pub fn assert_near(actual: impl Into<[f64; 3]>, expected: impl Into<[f64; 3]>, tolerance: f64) {
    let actual = Vector::from(actual.into());
    let expected = Vector::from(expected.into());
    assert!((actual - expected).norm() <= tolerance, "{actual:?} is not {expected:?}");
}

/// Returns a four-bar with a ground link of 100 and its crank at `angle`, and the pin between coupler and rocker.
pub fn four_bar([crank, coupler, rocker]: [f64; 3], angle: f64) -> (Assembly, [f64; 3]) {
    let mut assembly = Assembly::default();
    let crank_pin = polar(crank, angle);
    let pivot = [100.0, 0.0, 0.0];
    let rocker_pin = intersect_circles(crank_pin, coupler, pivot, rocker);
    for (a, b, at) in [
        ("ground", "crank", O),
        ("crank", "coupler", crank_pin),
        ("coupler", "rocker", rocker_pin),
        ("ground", "rocker", pivot),
    ] {
        assembly.add_pin(a, b, at);
    }
    (assembly, rocker_pin)
}

/// Returns a slider-crank with a crank of 30 and a rod of 100, extended along x.
pub fn slider_crank() -> Assembly {
    let mut assembly = Assembly::default();
    for (a, b, x) in [("ground", "crank", 0.0), ("crank", "rod", 30.0), ("rod", "piston", 130.0)] {
        assembly.add_pin(a, b, [x, 0.0, 0.0]);
    }
    assembly.add_test_joint(JointKind::Slider, "ground", "piston", frame(O, X));
    assembly
}

/// Returns a scissor lift whose stages are 80 wide and 60 high, with links of 100.
pub fn scissor_lift(stages: usize) -> Assembly {
    let mut assembly = Assembly::default();
    assembly.add_pin("ground", "a0", O);
    assembly.add_test_joint(
        JointKind::PinSlot(PinSlotJoint { slot_direction: 0.0 }),
        "ground",
        "b0",
        frame([80.0, 0.0, 0.0], Z),
    );
    for stage in 0..stages {
        let a = format!("a{stage}");
        let b = format!("b{stage}");
        let y = 60.0 * stage as f64;
        if stage > 0 {
            assembly.add_pin(&format!("b{}", stage - 1), &a, [0.0, y, 0.0]);
            assembly.add_pin(&format!("a{}", stage - 1), &b, [80.0, y, 0.0]);
        }
        assembly.add_pin(&a, &b, [40.0, y + 30.0, 0.0]);
    }
    assembly
}

/// Returns `count` seeds. With `MATELINE_ROUNDS=N` in the environment, returns N times as many different ones.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    std::env::var("MATELINE_ROUNDS").map_or(0..count, |rounds| count..count * (1 + rounds.parse::<u64>().unwrap()))
}

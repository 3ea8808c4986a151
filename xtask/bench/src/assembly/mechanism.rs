//! Jointed workloads, as plain data that Mateline and its peers all build from, and the check of an answer.

use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use mateline_assembly::{
    Assembly, Feature, Instance, Joint, JointEnd, JointKind, Mate, MateEnd, MateKind, PinSlotJoint,
};
use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Axis, Plane, Point, Pose, Rotation, Vector, pose};
use serde::Serialize;

/// A position and a quaternion.
pub type Placed = ([f64; 3], [f64; 4]);

/// Body 0 is the ground. Every joint lies in the xy plane of both its bodies, and its axis is z or lies in that plane too.
#[derive(Serialize)]
pub struct Mechanism {
    pub bodies: Vec<Placed>,
    pub joints: Vec<Pin>,
    /// The first joint turns by this much, in `steps`. Without steps, the work is to assemble it.
    pub turn: f64,
    pub steps: usize,
    /// A point on a body, and where a closed form puts it halfway and at the end.
    #[serde(skip)]
    probe: Option<(usize, Point, [Point; 2])>,
}

#[derive(Serialize)]
pub struct Pin {
    /// It may slide along a's x.
    pub slot: bool,
    pub bodies: [usize; 2],
    pub points: [[f64; 3]; 2],
    pub axes: [[f64; 3]; 2],
}

pub fn scatter(random: &mut fastrand::Rng, size: f64) -> Vector {
    Vector::from_fn(|_, _| size * (2.0 * random.f64() - 1.0))
}

fn polar(radius: f64, angle: f64) -> Point {
    Point::new(radius * angle.cos(), radius * angle.sin(), 0.0)
}

impl Mechanism {
    fn planar(turn: f64, steps: usize) -> Self {
        Self { bodies: vec![pose::to_parts(&Pose::identity())], joints: Vec::new(), turn, steps, probe: None }
    }

    fn body(&mut self, middle: Point) -> usize {
        self.bodies.push(pose::to_parts(&middle.into()));
        self.bodies.len() - 1
    }

    fn pin(&mut self, bodies: [usize; 2], at: Point) {
        let points = bodies.map(|body| (at - Vector::from(self.bodies[body].0)).into());
        self.joints.push(Pin { slot: false, bodies, points, axes: [[0.0, 0.0, 1.0]; 2] });
    }

    pub fn four_bar(steps: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let [crank, coupler, rocker, start] = [35.0, 115.0, 75.0, 0.5].map(|least| least + 10.0 * random.f64());
        let pivot = polar(100.0, 0.0);
        let knee = |angle: f64| {
            let (elbow, span) = (polar(crank, angle), pivot - polar(crank, angle));
            let along = (coupler * coupler - rocker * rocker + span.norm_squared()) / (2.0 * span.norm());
            elbow
                + span.normalize() * along
                + Vector::z().cross(&span.normalize()) * (coupler * coupler - along * along).sqrt()
        };
        let (mut all, corners) = (Self::planar(TAU, steps), [Point::origin(), polar(crank, start), knee(start), pivot]);
        for link in 0..3 {
            all.body(nalgebra::center(&corners[link], &corners[link + 1]));
        }
        (0..4).for_each(|corner| all.pin([corner, (corner + 1) % 4], corners[corner]));
        all.probe = Some((3, ((knee(start) - pivot) / 2.0).into(), [knee(start + TAU / 2.0), knee(start)]));
        all
    }

    pub fn scissor_lift(loops: usize, steps: usize, seed: u64) -> Self {
        let start = 0.5 + 0.2 * fastrand::Rng::with_seed(seed).f64();
        let (mut all, link) = (Self::planar(0.6, steps), polar(100.0, start));
        for stage in 0..loops {
            let at = |x: f64, y: f64| Point::new(link.x * x, link.y * (stage as f64 + y), 0.0);
            let [a, b] = [all.body(at(0.5, 0.5)), all.body(at(0.5, 0.5))];
            all.pin([if stage == 0 { 0 } else { b - 2 }, a], at(0.0, 0.0));
            all.pin([if stage == 0 { 0 } else { a - 2 }, b], at(1.0, 0.0));
            all.pin([a, b], at(0.5, 0.5));
        }
        all.joints[1].slot = true;
        let top = [0.5, 1.0]
            .map(|share| polar(100.0, start + share * all.turn))
            .map(|link| Point::new(link.x / 2.0, link.y * (loops as f64 - 0.5), 0.0));
        all.probe = Some((2 * loops, Point::origin(), top));
        all
    }

    /// Each part is jointed to an earlier one, and starts 5% of its size and 0.05 rad away from its solution.
    pub fn tree(parts: usize, seed: u64) -> Self {
        let (mut all, mut random, mut places) =
            (Self::planar(0.0, 0), fastrand::Rng::with_seed(seed), vec![Pose::identity()]);
        for part in 1..=parts {
            let mut flat = |radius| [0, 1].map(|_| polar(radius, TAU * random.f64()).into());
            let pin = Pin { slot: false, points: flat(50.0), axes: flat(1.0), bodies: [random.usize(..part), part] };
            let [on_a, on_b] = pin.frames();
            places.push(
                places[pin.bodies[0]]
                    * on_a
                    * Rotation::from_scaled_axis(Vector::z() * TAU * random.f64())
                    * on_b.inverse(),
            );
            all.bodies.push(pose::to_parts(
                &(places[part] * Pose::new(scatter(&mut random, 5.0), scatter(&mut random, 0.05))),
            ));
            all.joints.push(pin);
        }
        all
    }

    pub fn model(&self) -> Result<Assembly> {
        self.model_with_joints(self.joints.len())
    }

    /// The pins after the first `joints` are each a bore and a face.
    pub fn model_with_joints(&self, joints: usize) -> Result<Assembly> {
        let mut assembly = Assembly::default();
        let mut add = |(index, &(position, rotation))| {
            Ok(assembly.add_instance(
                Instance { fixed: index == 0, ..Instance::default() },
                pose::from_parts(position, rotation)?,
            )?)
        };
        let bodies = self.bodies.iter().enumerate().map(&mut add).collect::<Result<Vec<_>>>()?;
        for pin in &self.joints[..joints] {
            let [a, b] = [0, 1].map(|end| JointEnd::new(bodies[pin.bodies[end]], pin.frames()[end]));
            assembly.add_joint(
                Joint::new(
                    if pin.slot {
                        JointKind::PinSlot(PinSlotJoint { slot_direction: 0.0 })
                    } else {
                        JointKind::Revolute
                    },
                    a,
                    b,
                ),
                &[],
            )?;
        }
        for pin in &self.joints[joints..] {
            for kind in [MateKind::Concentric, MateKind::Coincident] {
                let end = |end: usize| {
                    let (origin, direction) = (pin.points[end], pin.axes[end]);
                    let feature = match kind {
                        MateKind::Concentric => Feature::Axis(Axis::new(origin, direction)?),
                        _ => Feature::Plane(Plane::new(origin, direction, None)?),
                    };
                    anyhow::Ok(MateEnd::new(bodies[pin.bodies[end]], feature))
                };
                assembly.add_mate(Mate::new(kind.clone(), end(0)?, end(1)?))?;
            }
        }
        Ok(assembly)
    }

    /// Checks the poses halfway and at the end against every joint, and against the closed form.
    pub fn check(&self, frames: &[Vec<Placed>; 2]) -> Result<()> {
        /// What the peers' own tolerances reach, in millimetres and radians.
        const CLOSE: f64 = 1e-4;
        for (frame, placed) in frames.iter().enumerate() {
            ensure!(placed.len() == self.bodies.len(), "{} poses came back", placed.len());
            let poses = placed
                .iter()
                .map(|&(position, rotation)| pose::from_parts(position, rotation))
                .collect::<Result<Vec<_>, _>>()?;
            for (index, pin) in self.joints.iter().enumerate() {
                let [a, b] = [0, 1].map(|end| poses[pin.bodies[end]] * pin.frames()[end]);
                let mut gap = a.inv_mul(&b).translation.vector;
                gap.x *= f64::from(!pin.slot);
                let error = gap.norm() + (a * Vector::z() - b * Vector::z()).norm();
                ensure!(error <= CLOSE, "joint {index} is open by {error:.1e}");
            }
            if let Some((body, point, expected)) = self.probe {
                let error = (poses[body] * point - expected[frame]).norm();
                ensure!(error <= CLOSE * self.bodies.len() as f64, "it is {error:.1e} from the closed form");
            }
        }
        Ok(())
    }
}

impl Pin {
    fn frames(&self) -> [Pose; 2] {
        [0, 1].map(|end| {
            Pose::from_parts(self.points[end].into(), shortest_arc_rotation(&Vector::z(), &self.axes[end].into()))
        })
    }
}

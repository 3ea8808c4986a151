//! Mated parts, generated from a known solution and started far from it.

use std::f64::consts::PI;

use anyhow::{Result, ensure};
use mateline_assembly::{Align, Assembly, Feature, Instance, InstanceId, Mate, MateEnd, MateKind};
use mateline_geom::{Axis, Plane, Pose, Vector, pose};

use super::mechanism::{Placed, scatter};

pub struct Mated {
    pub assembly: Assembly,
    /// The known solution.
    places: Vec<Pose>,
}

/// The mates of each part.
#[derive(Clone, Copy, PartialEq)]
pub enum MateSet {
    /// A face, a bore and a side of one earlier part.
    Tree,
    /// As the first set, with the side mated to a second part, so that the graph is biconnected.
    Web,
    /// A face and a bore, which leave one rotation free.
    Turning,
}

impl Mated {
    pub fn new(parts: usize, hold: MateSet, seed: u64) -> Result<Self> {
        let (mut assembly, mut random, mut places) =
            (Assembly::default(), fastrand::Rng::with_seed(seed), vec![Pose::identity()]);
        let mut bodies: Vec<InstanceId> =
            vec![assembly.add_instance(Instance { fixed: true, ..Instance::default() }, places[0])?];
        for part in 1..=parts {
            let parent = if hold == MateSet::Web { part - 1 } else { random.usize(..part) };
            let mut nearby = |size, turn| Pose::new(scatter(&mut random, size), scatter(&mut random, turn));
            let seat = places[parent] * nearby(50.0, PI);
            places.push(seat * nearby(20.0, PI));
            bodies.push(assembly.add_instance(Instance::default(), places[part] * nearby(100.0, 1.0))?);
            let side = if hold == MateSet::Web { parent.saturating_sub(1) } else { parent };
            let mates = [
                (MateKind::Coincident, parent, Vector::z()),
                (MateKind::Concentric, parent, Vector::z()),
                (MateKind::Parallel, side, Vector::x()),
            ];
            for (kind, other, direction) in mates.into_iter().take(if hold == MateSet::Turning { 2 } else { 3 }) {
                let end = |body: usize| {
                    let local = places[body].inv_mul(&seat);
                    let (origin, direction) = (local.translation.vector.into(), (local * direction).into());
                    let feature = match kind {
                        MateKind::Concentric => Feature::Axis(Axis::new(origin, direction)?),
                        _ => Feature::Plane(Plane::new(origin, direction, None)?),
                    };
                    anyhow::Ok(MateEnd::new(bodies[body], feature))
                };
                assembly
                    .add_mate(Mate { align: Some(Align::Same), ..Mate::new(kind.clone(), end(other)?, end(part)?) })?;
            }
        }
        Ok(Self { assembly, places })
    }

    /// For fully constrained parts.
    pub fn check(&self, placed: &[Placed]) -> Result<()> {
        ensure!(placed.len() == self.places.len(), "{} poses came back", placed.len());
        for (index, (&(position, rotation), expected)) in placed.iter().zip(&self.places).enumerate() {
            let error = expected.inv_mul(&pose::from_parts(position, rotation)?);
            ensure!(
                error.translation.vector.norm() < 1e-4 && error.rotation.angle() < 1e-7,
                "part {index} is misplaced by {error}"
            );
        }
        Ok(())
    }
}

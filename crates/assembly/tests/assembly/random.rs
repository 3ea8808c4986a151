//! Seeded random assemblies that are known to have a solution.

use std::f64::consts::PI;

use fastrand::Rng;
use mateline_assembly::*;
use mateline_geom::{Pose, Unit};

use crate::helpers::*;

/// The properties of a random assembly that must not change its diagnosis.
#[derive(Clone, Copy, Default)]
pub struct Presentation {
    pub unit: Unit,
    pub world: Pose,
    pub reversed: bool,
    /// The maximum initial rotation of each instance from the solution. Its translation is proportional.
    pub start_error: f64,
    /// One joint in this many is reframed by one or two mates.
    pub mate_period: Option<usize>,
}

/// Returns eight bodies in a tree of joints, with `loops` further joints, all constructed from a known solution.
pub fn random_assembly(seed: u64, loops: usize, presentation: Presentation) -> Assembly {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut assembly = Assembly::new(presentation.unit);
    let mm = Unit::Millimetre.convert(1.0, presentation.unit);
    let solution: Vec<Pose> = (0..8).map(|_| random_pose(&mut random, 100.0 * mm, PI)).collect();
    let mut order: Vec<usize> = (0..8).collect();
    let mut joints = Vec::new();
    let mut mates = Vec::new();
    let starts: Vec<Pose> = solution
        .iter()
        .map(|pose| pose * random_pose(&mut random, 30.0 * mm * presentation.start_error, presentation.start_error))
        .collect();
    order[..if presentation.reversed { 8 } else { 0 }].reverse();
    for index in order {
        let pose = presentation.world * if index == 0 { solution[0] } else { starts[index] };
        assembly.add_instance(Instance { fixed: index == 0, ..Instance::named(index.to_string()) }, pose).unwrap();
    }
    for index in 1..8 + loops {
        let b = if index < 8 { index } else { random.usize(1..8) };
        let (a, b) = if random.bool() { (random.usize(..b), b) } else { (b, random.usize(..b)) };
        if presentation.mate_period.is_some_and(|one_in| random.usize(..one_in) == 0) {
            let ends = [a, b].map(|end| (assembly.get_instance(&end.to_string()), solution[end]));
            mates.extend((0..random.usize(1..3)).map(|_| create_satisfied_mate(&mut random, ends, mm)));
            continue;
        }
        let kind = match JointKind::ALL[random.usize(..JointKind::ALL.len())] {
            JointKind::Screw(_) => JointKind::Screw(ScrewJoint { pitch: 20.0 * mm }),
            JointKind::PinSlot(_) => JointKind::PinSlot(PinSlotJoint { slot_direction: 0.7 }),
            kind => kind,
        };
        let on_a = random_pose(&mut random, 50.0 * mm, PI);
        let [end_a, end_b] = [(a, on_a), (b, Pose::identity())]
            .map(|(end, frame)| JointEnd::new(assembly.get_instance(&end.to_string()), frame));
        let mut joint =
            Joint { name: Some(format!("j{index}")), flip: random.bool(), ..Joint::new(kind, end_a, end_b) };
        let values: Vec<_> = kind
            .values()
            .iter()
            .map(|&value| (value, (random.f64() - 0.5) * if value.is_angle() { 2.0 } else { 40.0 * mm }))
            .collect();
        let mut trial = assembly.clone();
        let id = trial.add_joint(joint.clone(), &values).unwrap();
        joint.b.frame = Frame::Pose(
            solution[b].inv_mul(&(solution[a] * trial.motion(id).unwrap().pose(trial.values(id).unwrap()))),
        );
        joints.push((
            joint,
            values.into_iter().filter(|(value, _)| !kind.free_values().contains(value)).collect::<Vec<_>>(),
        ));
    }
    if presentation.reversed {
        joints.reverse();
        mates.reverse();
    }
    for mate in mates {
        assembly.add_mate(mate).unwrap();
    }
    for (joint, constants) in joints {
        assembly.add_joint(joint, &constants).unwrap();
    }
    assembly
}

/// Returns a mate that two instances satisfy at the poses in `ends`. `mm` is a millimetre in the assembly's unit.
pub fn create_satisfied_mate(random: &mut Rng, ends: [(InstanceId, Pose); 2], mm: f64) -> Mate {
    let frame = ends[0].1 * random_pose(random, 50.0 * mm, PI);
    let (kind, classes, shift, rotation, extent) = [
        (MateType::Coincident, [2, 2], 0.0, 0.0, None),
        (MateType::Coincident, [0, 0], 0.0, 0.0, None),
        (MateType::Coincident, [0, 2], 0.0, 0.0, None),
        (MateType::Concentric, [1, 1], 0.0, 0.0, None),
        (MateType::Parallel, [2, 2], 9.0, 0.0, None),
        (MateType::Distance, [0, 0], 30.0, 0.0, Some(30.0 * mm)),
        (MateType::Distance, [2, 2], 12.0, 0.0, Some(12.0 * mm)),
        (MateType::Angle, [1, 1], 0.0, 0.9, Some(0.9)),
    ][random.usize(..8)];
    let frames = [frame, frame * Pose::new([0.0, 0.0, shift * mm].into(), [rotation, 0.0, 0.0].into())];
    let [a, b] = [0, 1].map(|end| {
        let local = ends[end].1.inv_mul(&frames[end]);
        let origin = local.translation.vector.into();
        let direction = (local * mateline_geom::Vector::z()).into();
        MateEnd::new(ends[end].0, [point(origin), axis(origin, direction), plane(origin, direction)][classes[end]])
    });
    Mate { align: Some(Align::Same), ..Mate::new(create_mate_kind(kind, extent.map(Extent::Exactly)), a, b) }
}

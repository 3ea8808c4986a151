//! A bolt that turns in its stack, among many that stand still, and hits a stop once in each sixth of a turn.

use std::f64::consts::{FRAC_PI_3, TAU};
use std::sync::Arc;

use anyhow::Result;
use mateline_assembly::{Assembly, Geometry, Goal, Instance, InstanceId, Joint, JointEnd, JointKind, Part, Target};
use mateline_base::Control;
use mateline_geom::{Point, Pose, Primitive};
use mateline_interference::{Checker, SweepReport};

use super::{prepared, scenes};
use crate::harness::*;

/// From the bolt's axis to the stop's face. The head's corners are 5.5 from the axis.
const STOP: f64 = 5.4;

fn turning_bolt(parts: usize, seed: u64) -> Result<(Assembly, Target, [InstanceId; 2])> {
    let mut assembly = scenes::bolted(parts, false, seed)?.assembly()?;
    let [(plate, _, &world_from_plate), (bolt, part, &world_from_bolt)] =
        [1, 2].map(|at| assembly.leaves().nth(at).expect("a stack"));
    assembly.replace_instance(bolt, Instance { part: Some(part), ..Instance::default() })?;
    let ends =
        [JointEnd::new(plate, world_from_plate.inv_mul(&world_from_bolt)), JointEnd::new(bolt, Pose::identity())];
    let [a, b] = ends;
    assembly.add_joint(Joint { name: Some("turn".into()), ..Joint::new(JointKind::Revolute, a, b) }, &[])?;
    let part =
        Some(assembly.add_part(Arc::new(Part::of(Geometry::Primitive(Primitive::Box { size: [2.0, 6.0, 2.0] }))))?);
    let place = world_from_bolt * Pose::translation(STOP + 1.0, 0.0, 2.0);
    let stop = assembly.add_instance(Instance { part, fixed: true, ..Instance::default() }, place)?;
    let target = assembly.find_target("turn")?;
    assembly.set(&[(target, FRAC_PI_3 / 2.0)], &Control::default())?;
    Ok((assembly, target, [bolt, stop]))
}

pub fn run(bench: &mut Bench) {
    let (start, half) = (FRAC_PI_3 / 2.0, (STOP / 5.5).acos());
    for (parts, steps) in [(10, 1), (10, 360), (1000, 36)] {
        bench.workload(format!("interference/sweep in {steps} steps/turning bolt/{parts}"), |row| {
            let (assembly, target, pair) = turning_bolt(parts, row.seed())?;
            let checker = prepared(&assembly)?;
            let sweep = |checker: &mut Checker| {
                Ok(checker.sweep(&assembly, target, [start, start + TAU], steps, &Control::default(), |_| ())?)
            };
            let six_contacts = |_: &mut Checker, report: SweepReport| {
                let found: Vec<_> = report.contacts.iter().filter(|contact| contact.a == pair[0]).collect();
                let error = found.iter().zip(1..).map(|(contact, corner)| {
                    let middle = f64::from(corner) * FRAC_PI_3;
                    (contact.from - middle + half).abs().max((contact.to - middle - half).abs())
                });
                require(found.len() == 6 && error.fold(0.0, f64::max) < 1e-6 * TAU, "each corner meets the stop")
            };
            row.time(Interface::Rust, repeat(|| Ok(checker.clone()), sweep, six_contacts)?);
            Ok(())
        });
    }
    bench.workload("interference/drag until contact/turning bolt/1000", |row| {
        let (assembly, target, [bolt, _]) = turning_bolt(1000, row.seed())?;
        let (checker, tip, pose) = (prepared(&assembly)?, Point::new(5.5, 0.0, 0.0), assembly.pose(bolt)?);
        let angle = |frame: usize| 0.01 * (frame + 1) as f64;
        let drag = |(checker, assembly): &mut (Checker, Assembly), frame| {
            let goal = Goal::point(bolt, tip, pose * Pose::rotation([0.0, 0.0, angle(frame)].into()) * tip);
            Ok(checker.drag_until_contact(assembly, &[goal], &[], &Control::default())?)
        };
        let stops = |(_, assembly): &mut (Checker, Assembly), frame, _| {
            let expected = (start + angle(frame)).min(FRAC_PI_3 - half);
            require((assembly.target_value(target)? - expected).abs() < 1e-5, "it follows as far as the stop")
        };
        row.time(Interface::Rust, frames(50, || Ok((checker.clone(), assembly.clone())), drag, stops)?);
        Ok(())
    });
}

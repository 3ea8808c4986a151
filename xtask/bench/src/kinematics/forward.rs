//! Forward kinematics and Jacobians. Our answers are checked against Pinocchio's, and the interfaces against each other.

use std::hint::black_box;
use std::ptr::{null, null_mut};

use anyhow::Result;
use mateline_base::Control;
use mateline_capi::common::*;
use mateline_capi::kinematics::*;
use mateline_geom::Pose;
use serde_json::json;

use super::{BenchRobot, PINOCCHIO};
use crate::harness::*;

const SETS: usize = 2000;

fn agrees(found: &[f64], expected: &[f64]) -> Result<()> {
    let is_same = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    require(is_same, "the last answers agree")
}

fn compare_with_pinocchio(
    row: &mut Row,
    subject: &BenchRobot,
    what: &str,
    sets: &[Vec<f64>],
    check: impl Fn(Vec<f64>) -> Result<()>,
) {
    let (joints, links) = (subject.joint_names(), subject.link_names());
    let input = json!({"what": what, "urdf": subject.file, "tip": subject.tip, "joints": joints, "links": links, "values": sets});
    row.peer(&PINOCCHIO, Some(2.0), &input, check);
}

/// The position of every link, by the assembly's own solver.
fn positions(subject: &BenchRobot, values: &[f64]) -> Result<Vec<f64>> {
    let assembly = subject.robot.assembly_at(values, &Control::default())?;
    Ok(assembly.poses().iter().flat_map(|pose| &pose.translation.vector).copied().collect())
}

pub fn all_links(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    let (sets, links) = (subject.random_values(SETS, row.seed())?, subject.robot.instances().len());
    let expected = positions(subject, &sets[SETS - 1])?;
    let through_c = |poses: &mut Vec<mateline_pose>| {
        sets.iter().try_for_each(|values| {
            c!(mateline_robot_forward(subject.c_robot.0, values.as_ptr(), values.len(), poses.as_mut_ptr(), links))
        })
    };
    let check = |poses: &mut Vec<mateline_pose>, ()| {
        agrees(&Vec::from_iter(poses.iter().flat_map(|pose| pose.position)), &expected)
    };
    row.time(Interface::C, repeat(|| Ok(vec![mateline_pose::default(); links]), through_c, check)?.per(SETS));
    let in_rust = |poses: &mut Vec<Pose>| {
        Ok(sets.iter().try_for_each(|values| subject.robot.forward(values, black_box(poses)))?)
    };
    let check = |poses: &mut Vec<Pose>, ()| {
        agrees(&Vec::from_iter(poses.iter().flat_map(|pose| &pose.translation.vector).copied()), &expected)
    };
    row.time(Interface::Rust, repeat(|| Ok(vec![Pose::identity(); links]), in_rust, check)?.per(SETS));
    compare_with_pinocchio(row, subject, "forward", &sets, |answer| agrees(&answer, &expected));
    row.note(format!("{links} links"));
    Ok(())
}

pub fn jacobian(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    const STEP: f64 = 1e-6;
    let (sets, width) = (subject.random_values(SETS, row.seed())?, subject.robot.values().len());
    let (mut expected, last) = (vec![[0.0; 6]; width], &sets[SETS - 1]);
    let pose = subject.chain.jacobian(last, &mut expected)?;
    for (index, column) in expected.iter().enumerate() {
        let moved = Vec::from_iter(
            last.iter().enumerate().map(|(own, value)| if own == index { value + STEP } else { *value }),
        );
        let slope = (subject.chain.pose(&moved)?.translation.vector - pose.translation.vector) / STEP;
        require(slope.iter().zip(column).all(|(a, b)| (a - b).abs() < 1e-5), "a column is the slope of the pose")?;
    }
    let chain = owned!(mateline_chain_new(subject.c_robot.0, subject.c_tip, null()), mateline_chain_free)?;
    let (set_up, check) = (
        || Ok(vec![[0.0; 6]; width]),
        |columns: &mut Vec<[f64; 6]>, ()| agrees(columns.as_flattened(), expected.as_flattened()),
    );
    let through_c = |columns: &mut Vec<[f64; 6]>| {
        sets.iter().try_for_each(|values| {
            c!(mateline_chain_jacobian(chain.0, values.as_ptr(), width, columns.as_mut_ptr().cast(), null_mut()))
        })
    };
    row.time(Interface::C, repeat(set_up, through_c, check)?.per(SETS));
    let in_rust = |columns: &mut Vec<_>| {
        Ok(sets.iter().try_for_each(|values| subject.chain.jacobian(values, black_box(columns)).map(drop))?)
    };
    row.time(Interface::Rust, repeat(set_up, in_rust, check)?.per(SETS));
    compare_with_pinocchio(row, subject, "jacobian", &sets, |answer| agrees(&answer, expected.as_flattened()));
    Ok(())
}

pub fn batch(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    let (sets, links) = (subject.random_values(SETS, row.seed())?, subject.robot.instances().len());
    let (values, expected) = (sets.concat(), positions(subject, &sets[SETS - 1])?);
    let time = |threads| {
        let control = mateline_control {
            struct_size: size_of::<mateline_control>(),
            cancel: null(),
            progress: None,
            user: null_mut(),
            threads,
        };
        let set_up = || Ok(vec![mateline_pose { position: [1.0; 3], rotation: [1.0; 4] }; SETS * links]);
        let work = |poses: &mut Vec<mateline_pose>| {
            c!(mateline_robot_forward_batch(
                subject.c_robot.0,
                SETS,
                values.as_ptr(),
                values.len(),
                &control,
                poses.as_mut_ptr(),
                poses.len()
            ))
        };
        let last =
            |poses: &[mateline_pose]| Vec::from_iter(poses[(SETS - 1) * links..].iter().flat_map(|pose| pose.position));
        repeat(set_up, work, |poses, ()| agrees(&last(poses), &expected)).map(|timing| timing.per(SETS))
    };
    let (one, two) = (time(1)?, time(2)?);
    row.time(Interface::C, one);
    row.note(format!("for each of {SETS} sets; two threads are {:.1}× as fast", one.best / two.best));
    Ok(())
}

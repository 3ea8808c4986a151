//! Inverse kinematics. Every answer, a peer's too, is checked by forward kinematics and against the limits.

use std::ptr::null;

use anyhow::{Result, ensure};
use mateline_base::Control;
use mateline_capi::common::*;
use mateline_capi::kinematics::*;
use mateline_exchange::document::JsonPose;
use mateline_geom::{Pose, Vector};
use mateline_kinematics::{Ik, IkOptions};
use serde_json::json;
use xtask::tools;

use super::BenchRobot;
use crate::harness::*;

const POSES: usize = 2000;
const TOLERANCE: f64 = 1e-5;

const OPTIK: Peer = Peer::python("OptIK", "kinematics/optik_peer.py", &["optik-py", "numpy"]).with_call_count(POSES);
const IK_GEO: Peer = Peer::rust("IK-Geo", "ik-geo");

impl BenchRobot {
    fn reaches(&self, values: &[f64], target: &Pose) -> bool {
        let is_inside = values
            .iter()
            .zip(self.robot.limits())
            .all(|(value, [low, high])| (low - 1e-9..=high + 1e-9).contains(value));
        let gap = self.chain.pose(values).map(|pose| pose.inv_mul(target));
        is_inside && gap.is_ok_and(|gap| gap.translation.vector.norm().max(gap.rotation.angle()) <= 1.01 * TOLERANCE)
    }

    /// Returns the fraction of `targets` that the `answers` reach, which must be at least `least`.
    fn compute_success_rate(&self, answers: &[f64], targets: &[Pose], least: f64) -> Result<f64> {
        let answers = answers.chunks(self.robot.values().len()).zip(targets);
        let share =
            answers.filter(|(values, target)| self.reaches(values, target)).count() as f64 / targets.len() as f64;
        ensure!(share >= least, "only {:.2}% were solved", 100.0 * share);
        Ok(share)
    }

    /// The indexes of the values that move the tip.
    fn arm(&self) -> Result<Vec<usize>> {
        Ok(self.chain.to_dh(Default::default())?.1)
    }

    /// Times `targets` through C, each from the robot's own values or, when `tracking`, from the answer before.
    fn through_c(
        &self,
        targets: &[Pose],
        start: &[f64],
        tracking: bool,
        mut check: impl FnMut(&[f64]) -> Result<()>,
    ) -> Result<Timing> {
        let tip = mateline_ik_tip {
            instance: self.c_tip,
            offset: Default::default(),
            position_weight: 0.0,
            rotation_weight: 0.0,
        };
        let (ik, width) = (owned!(mateline_ik_new(self.c_robot.0, &tip, 1, null()), mateline_ik_free)?, start.len());
        let targets: Vec<mateline_pose> = targets.iter().map(Into::into).collect();
        let mut report = mateline_ik_outcome::from(mateline_kinematics::IkOutcome::default());
        let work = |answers: &mut Vec<f64>| {
            for (index, target) in targets.iter().enumerate() {
                if tracking && index > 0 {
                    answers.copy_within((index - 1) * width..index * width, index * width);
                }
                c!(mateline_ik_solve(
                    ik.0,
                    target,
                    1,
                    answers[index * width..].as_mut_ptr(),
                    width,
                    null(),
                    &mut report
                ))?;
            }
            Ok(())
        };
        Ok(repeat(|| Ok(start.repeat(targets.len())), work, |answers, ()| check(answers))?.per(targets.len()))
    }
}

pub fn random_poses(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    let (robot, home) = (&subject.robot, subject.robot.values());
    let targets = subject
        .random_values(POSES, row.seed())?
        .iter()
        .map(|values| subject.chain.pose(values))
        .collect::<Result<Vec<_>, _>>()?;
    let mut share = 0.0;
    let timing = subject.through_c(&targets, home, false, |answers| {
        subject.compute_success_rate(answers, &targets, 0.999).map(|reached| share = reached)
    })?;
    row.time(Interface::C, timing);
    row.note(format!("{:.2}% solved", 100.0 * share));

    let mut ik = Ik::new(robot, &[robot.assembly().find_instance(subject.tip)?.into()], &IkOptions::default())?;
    let in_rust = |answers: &mut Vec<f64>| {
        let mut pairs = answers.chunks_mut(home.len()).zip(&targets);
        Ok(pairs.try_for_each(|(values, &target)| ik.solve(&[target.into()], values, &Control::default()).map(drop))?)
    };
    let check = |answers: &mut Vec<f64>, ()| subject.compute_success_rate(answers, &targets, 0.999).map(drop);
    row.time(Interface::Rust, repeat(|| Ok(home.repeat(POSES)), in_rust, check)?.per(POSES));

    let file = row.directory()?.join("targets.jsonl");
    std::fs::write(
        &file,
        targets.iter().map(|target| json!(JsonPose::from_pose(target)).to_string() + "\n").collect::<String>(),
    )?;
    let arguments =
        ["ik", &subject.file.to_string_lossy(), "--tip", subject.tip, "--targets", &file.to_string_lossy(), "--json"]
            .map(String::from);
    let check = |said: &str| {
        require(said.matches(r#""ok":true"#).count() as f64 >= 0.999 * POSES as f64, "the targets are reached")
    };
    row.time(Interface::Program, program(&arguments, check)?.per(POSES));

    let arm = subject.arm()?;
    let check = |answers: Vec<Option<Vec<f64>>>| {
        let whole = |answer: Option<Vec<f64>>| {
            robot.values_with(&Vec::from_iter(arm.iter().copied().zip(answer.unwrap_or_default())))
        };
        subject
            .compute_success_rate(
                &answers.into_iter().map(whole).collect::<Result<Vec<_>, _>>()?.concat(),
                &targets,
                0.99,
            )
            .map(drop)
    };
    if arm.iter().any(|&index| robot.limits()[index][0].is_infinite()) {
        row.note("OptIK cannot read its continuous joints");
    } else {
        let rows = |target: &Pose| <[[f64; 4]; 4]>::from(target.to_homogeneous().transpose());
        let root = robot
            .assembly()
            .instances()
            .iter()
            .find(|(_, instance)| instance.fixed)
            .and_then(|(_, root)| root.name.as_deref());
        let (start, targets) =
            (Vec::from_iter(arm.iter().map(|&index| home[index])), Vec::from_iter(targets.iter().map(rows)));
        let input = json!({"urdf": subject.file, "root": root, "tip": subject.tip, "tolerance": TOLERANCE, "start": start, "targets": targets});
        row.peer(&OPTIK, Some(30.0), &input, check);
        row.note("OptIK's time includes its Python binding");
    }
    if subject.tip == super::UR5.2 && row.has_peers() {
        // It builds NLopt.
        match tools::system("cmake", "cmake") {
            Ok(()) => row.peer(&IK_GEO, None, &exponentials(subject, &targets)?, check),
            Err(error) => row.note(format!("IK-Geo was not built: {error}")),
        }
    }
    Ok(())
}

/// The arm as IK-Geo takes it: its axes and the vectors between them at values of zero, and targets to match.
fn exponentials(subject: &BenchRobot, targets: &[Pose]) -> Result<serde_json::Value> {
    let mut columns = [[0.0; 6]; 6];
    let tip = subject.chain.jacobian(&[0.0; 6], &mut columns)?;
    let axes = columns.map(|column| Vector::from_column_slice(&column[3..]));
    // The point of each axis that is nearest to the tip; but the last two axes meet, and must have that point.
    let mut points: [Vector; 6] = std::array::from_fn(|index| {
        tip.translation.vector + axes[index].cross(&Vector::from_column_slice(&columns[index][..3]))
    });
    points[5] = points[4];
    let stations: Vec<_> = [Vector::zeros()].into_iter().chain(points).chain([tip.translation.vector]).collect();
    let links: Vec<_> = stations.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let numbers = |target: &Pose| {
        let turn = (target.rotation * tip.rotation.inverse()).to_rotation_matrix();
        [turn.matrix().as_slice(), target.translation.vector.as_slice()].concat()
    };
    let flat = |vectors: &[Vector]| Vec::from_iter(vectors.iter().flatten().copied());
    Ok(json!({"axes": flat(&axes), "links": flat(&links), "targets": Vec::from_iter(targets.iter().flat_map(numbers))}))
}

pub fn tracking(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    let ends = subject.random_values(2, row.seed())?;
    let to: Vec<_> = ends[1].iter().copied().enumerate().collect();
    let line = subject.robot.joint_line(&ends[0], &to, 500, &Control::default())?;
    let targets =
        line.states.iter().map(|posture| subject.chain.pose(&posture.values)).collect::<Result<Vec<_>, _>>()?;
    let timing = subject.through_c(&targets, &ends[0], true, |answers| {
        subject.compute_success_rate(answers, &targets, 1.0).map(drop)
    })?;
    row.time(Interface::C, timing);
    Ok(())
}

pub fn out_of_reach(row: &mut Row, subject: &BenchRobot) -> Result<()> {
    let afar = |values: &Vec<f64>| subject.chain.pose(values).map(|pose| Pose::translation(3.0, 0.0, 0.0) * pose);
    let targets = subject.random_values(20, row.seed())?.iter().map(afar).collect::<Result<Vec<_>, _>>()?;
    let check =
        |answers: &[f64]| require(subject.compute_success_rate(answers, &targets, 0.0)? == 0.0, "none is reached");
    row.time(Interface::C, subject.through_c(&targets, subject.robot.values(), false, check)?);
    Ok(())
}

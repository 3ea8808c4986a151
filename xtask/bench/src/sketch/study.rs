//! Many small sketches: how often a solve converges and flips, and how long a directory of documents takes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use mateline_base::Control;
use mateline_sketch::Sketch;

use super::peers::{self, ARAEL, EZPZ, Job, PLANEGCS, SOLVESPACE};
use super::shapes::{Drawing, SHAPES, perturb_points};
use super::{is_solved, open};
use crate::harness::*;

const STARTS: usize = 60;
const UNKNOWNS: usize = 60;

pub fn run(bench: &mut Bench) {
    for (constrained, loose) in [("fully constrained", false), ("partly constrained", true)] {
        for (edit, tripled) in [("50% off", false), ("a dimension tripled", true)] {
            bench.workload(format!("sketch/{STARTS} starts/{constrained}/{edit}"), |row| study(row, loose, tripled));
        }
    }
}

fn study(row: &mut Row, loose: bool, tripled: bool) -> Result<()> {
    let random = &mut Rng::with_seed(!row.seed());
    let case = |index: usize| {
        let full = SHAPES[index % SHAPES.len()].1(UNKNOWNS, random);
        let drawing = if loose { full.loosened(random) } else { full };
        (if tripled { drawing.tripled(random) } else { perturb_points(&drawing.sketch, 0.5, random) }, drawing)
    };
    let (starts, drawings): (Vec<Sketch>, Vec<Drawing>) = (0..STARTS).map(case).unzip();
    let score = |name: &str, answers: &[Sketch], tolerance| {
        let converged: Vec<_> =
            answers.iter().zip(&drawings).filter(|(answer, _)| is_solved(answer, tolerance).is_ok()).collect();
        let flipped = converged.iter().filter(|(answer, drawing)| drawing.is_flipped(answer)).count();
        format!("{name} {} converged, {flipped} flipped", converged.len())
    };
    let mut ours = String::new();
    let keep_score = |answers: &mut Vec<Sketch>, ()| {
        ours = score("Mateline", answers, 1e-9);
        Ok(())
    };
    row.time(Interface::Rust, repeat(|| Ok(starts.clone()), |sketches| solve_all(sketches, false), keep_score)?);
    row.note(ours);
    for peer in [&EZPZ, &ARAEL, &SOLVESPACE, &PLANEGCS] {
        let mut theirs = None;
        peer.run(row, Job::Solve, Some(2.0), UNKNOWNS, &starts.iter().collect::<Vec<_>>(), |answers| {
            theirs = Some(score(peer.name, &answers, peers::TOLERANCE));
            Ok(())
        });
        theirs.into_iter().for_each(|score| row.note(score));
    }
    Ok(())
}

fn solve_all(sketches: &mut [Sketch], diagnose: bool) -> Result<()> {
    let control = &Control::default();
    for sketch in sketches {
        if diagnose {
            sketch.diagnose(control)?.outcome
        } else {
            sketch.solve(control)?
        };
    }
    Ok(())
}

/// Every sketch under `directory` that is not already solved, one after another.
pub fn documents(row: &mut Row, directory: &Path, diagnose: bool) -> Result<()> {
    let mut files: Vec<PathBuf> =
        walkdir::WalkDir::new(directory).into_iter().flatten().map(|entry| entry.into_path()).collect();
    files.sort();
    let solvable = |sketch: &Sketch| sketch.clone().solve(&Control::default()).is_ok_and(|outcome| outcome.ok());
    let starts: Vec<_> = files
        .iter()
        .filter_map(|file| open(file))
        .filter(|sketch| is_solved(sketch, 1e-7).is_err())
        .filter(solvable)
        .collect();
    ensure!(!starts.is_empty(), "there is no unsolved sketch under {}", directory.display());
    let right = |answers: &mut Vec<Sketch>, ()| answers.iter().try_for_each(|answer| is_solved(answer, 1e-8));
    row.time(Interface::Rust, repeat(|| Ok(starts.clone()), |sketches| solve_all(sketches, diagnose), right)?);
    row.note(format!("all of {} solved", starts.len()));
    let (peer, job, target) = if diagnose { (&SOLVESPACE, Job::Diagnose, 5.0) } else { (&EZPZ, Job::Solve, 2.0) };
    let mut solved = None;
    peer.run(row, job, Some(target), UNKNOWNS, &starts.iter().collect::<Vec<_>>(), |answers| {
        solved = Some(answers.iter().filter(|answer| is_solved(answer, peers::TOLERANCE).is_ok()).count());
        Ok(())
    });
    solved.into_iter().for_each(|solved| row.note(format!("{} solved {solved}", peer.name)));
    Ok(())
}

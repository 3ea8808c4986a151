//! Assemblies: driving loops, placing trees, mates, drags and diagnosis.

mod host;
mod mated;
mod mechanism;

use std::fs;

use anyhow::Result;
use host::{Host, InRust, ThroughC};
use mated::{MateSet, Mated};
use mateline_assembly::{Align, Assembly, Feature, Instance, Mate, MateEnd, MateKind};
use mateline_base::Control;
use mateline_exchange::document::AssemblyDocument;
use mateline_geom::{Plane, Point};
use mechanism::{Mechanism, Placed};

use crate::harness::*;

const ONDSEL: Peer = Peer::python("OndselSolver", "assembly/ondsel_peer.py", &["pyondsel", "scipy"]);
const SOLVESPACE: Peer = Peer::python("SolveSpace", "assembly/solvespace_assembly_peer.py", &["slvs"]);
const FRAMES: usize = 40;

/// Times a generic function through both interfaces.
macro_rules! both {
    ($row:ident, $timing:ident($($argument:expr),*)) => {{
        $row.time(Interface::C, $timing::<ThroughC>($($argument),*)?);
        $row.time(Interface::Rust, $timing::<InRust>($($argument),*)?);
    }};
}

pub fn run(bench: &mut Bench) {
    bench.workload("assembly/drive/four-bar/360 steps", |row| {
        time_with_peers(row, &Mechanism::four_bar(360, row.seed()), Some(50.0))
    });
    for loops in [5, 50, 200, 2000] {
        let name = format!("assembly/drive/scissor lift, 10 steps/{loops} loops");
        bench.workload(name, |row| {
            time_with_peers(row, &Mechanism::scissor_lift(loops, 10, row.seed()), (loops <= 200).then_some(100.0))
        });
    }
    for parts in [10, 100, 1000, 10_000] {
        let name = format!("assembly/solve/tree of joints/{parts} parts");
        bench.workload(name, |row| {
            time_with_peers(row, &Mechanism::tree(parts, row.seed()), (parts <= 1000).then_some(100.0))
        });
    }
    for (shape, hold) in [("tree of mates", MateSet::Tree), ("web of mates", MateSet::Web)] {
        for parts in [1000, 10_000] {
            bench.workload(format!("assembly/solve/{shape}/{parts} parts"), |row| {
                let mated = Mated::new(parts, hold, row.seed())?;
                both!(row, assemble(&mated));
                let solved = || ThroughC::build(&mated.assembly).and_then(|mut host| host.solve().map(|_| host));
                row.memory(peak_bytes(solved)?, parts, "instance", 8192);
                Ok(())
            });
        }
    }
    bench.workload("assembly/two threads/100 trees of mates/10000 parts", |row| {
        let mut model = Assembly::default();
        for tree in 0..100 {
            let root = Instance { fixed: true, flexible: true, ..Instance::default() };
            model.add_subassembly(
                &Mated::new(100, MateSet::Turning, row.seed() + tree)?.assembly,
                root,
                <_>::default(),
            )?;
        }
        let on = |threads| {
            let diagnose = |model: &mut Assembly| Ok(model.diagnose(&Control { threads, ..Control::default() })?);
            repeat(
                || Ok(model.clone()),
                diagnose,
                |_, found| require(found.ok && found.dof == 10_000, "each part turns"),
            )
        };
        row.time(Interface::Rust, on(2)?);
        row.baseline("one thread", None, on(1)?);
        Ok(())
    });
    drags(bench);
    time_edits(bench);
}

/// The first solve, and then every step with its poses read back.
fn work<H: Host>(mechanism: &Mechanism) -> Result<Timing> {
    let (model, steps) = (mechanism.model()?, mechanism.steps);
    let run = |(host, frames): &mut (H, [Vec<Placed>; 2])| {
        let mut ok = host.solve()?;
        frames.iter_mut().try_for_each(|frame| host.poses(frame))?;
        for step in 1..=steps {
            ok &= host.turn(mechanism.turn * step as f64 / steps as f64)?;
            host.poses(&mut frames[usize::from(2 * step > steps)])?;
        }
        Ok(ok)
    };
    repeat(
        || Ok((H::build(&model)?, Default::default())),
        run,
        |(_, frames), ok| require(ok, "it is ok").and(mechanism.check(frames)),
    )
}

/// With a `target`, the peers run too.
fn time_with_peers(row: &mut Row, mechanism: &Mechanism, target: Option<f64>) -> Result<()> {
    both!(row, work(mechanism));
    let directory = row.directory()?;
    let file = directory.join("mechanism.json");
    fs::write(&file, AssemblyDocument::from(mechanism.model()?).to_json(&directory, None))?;
    let (file, to, steps) =
        (file.to_string_lossy(), mechanism.turn.to_degrees().to_string(), mechanism.steps.to_string());
    let sweep = ["sweep", &file, "--json", "--joint", "joint0", "--from", "0", "--to", &to, "--steps", &steps];
    let arguments = if mechanism.steps == 0 { &["solve", &file, "--json"] } else { &sweep[..] };
    let all_ok =
        |lines: &str| require(lines.matches("{\"ok\":true").count() == mechanism.steps + 1, "every line is ok");
    row.time(Interface::Program, program(arguments, all_ok)?);
    if target.is_some() {
        for peer in [ONDSEL, SOLVESPACE] {
            row.peer(&peer, target, mechanism, |frames| mechanism.check(&frames));
        }
        row.note("OndselSolver's time includes parsing, velocities and accelerations");
    }
    Ok(())
}

fn assemble<H: Host>(mated: &Mated) -> Result<Timing> {
    repeat(
        || H::build(&mated.assembly),
        H::solve,
        |host, ok| {
            let mut poses = Vec::new();
            host.poses(&mut poses)?;
            require(ok, "it is ok").and(mated.check(&poses))
        },
    )
}

fn drags(bench: &mut Bench) {
    let mut workload = |shape: &str, lateral_offset: f64, model: fn(u64) -> Result<Assembly>| {
        bench.workload(format!("assembly/drag frame/{shape}"), |row| {
            let model = model(row.seed())?;
            let path = path(&model)?;
            both!(row, drag(&model, &path, lateral_offset));
            Ok(())
        });
    };
    workload("four-bar", 0.0, |seed| Mechanism::four_bar(1, seed).model());
    workload("scissor lift/50 loops", 0.0, |seed| Mechanism::scissor_lift(50, 1, seed).model());
    workload("scissor lift/500 loops", 0.0, |seed| Mechanism::scissor_lift(500, 1, seed).model());
    workload("scissor lift, pointer beside its path/500 loops", 20.0, |seed| {
        Mechanism::scissor_lift(500, 1, seed).model()
    });
    workload("scissor lift of mates/50 loops", 0.0, |seed| Mechanism::scissor_lift(50, 1, seed).model_with_joints(2));
    workload("scissor lift of mates/500 loops", 0.0, |seed| Mechanism::scissor_lift(500, 1, seed).model_with_joints(2));
    workload("tree of joints/1000 parts", 0.0, |seed| Mechanism::tree(1000, seed).model());
    workload("tree of mates/1000 parts", 0.0, |seed| Ok(Mated::new(1000, MateSet::Turning, seed)?.assembly));
    workload("tree of mates/10000 parts", 0.0, |seed| Ok(Mated::new(10_000, MateSet::Turning, seed)?.assembly));
}

/// Points that the last instance's origin can reach: where it goes as the first joint turns, or else as it is dragged.
fn path(model: &Assembly) -> Result<Vec<Point>> {
    let (mut host, mut poses) = (InRust::build(model)?, Vec::new());
    let looped = !model.joints().is_empty() && model.joints().len() + model.mates().len() >= model.instances().len();
    let mut next = |step: usize| {
        host.solve().and_then(|_| host.poses(&mut poses))?;
        let here = Point::from(poses[poses.len() - 1].0);
        if looped {
            host.turn(0.005 * step as f64)?
        } else {
            host.drag(here + mateline_geom::Vector::new(1.0, 0.5, -0.5))?
        };
        Ok(here)
    };
    (1..=FRAMES + 3).map(&mut next).collect()
}

/// The pointer is `lateral_offset` away from the path, as a real one does.
fn drag<H: Host>(model: &Assembly, path: &[Point], lateral_offset: f64) -> Result<Timing> {
    let warm = || {
        let mut host = H::build(model)?;
        host.drag(path[1]).map(|_| (host, Vec::new()))
    };
    let frame = |(host, poses): &mut (H, Vec<Placed>), index: usize| {
        let across = (path[index + 3] - path[index + 1]).cross(&mateline_geom::Vector::z()).normalize();
        host.drag(path[index + 2] + across * lateral_offset).and_then(|ok| host.poses(poses).map(|()| ok))
    };
    frames(FRAMES, warm, frame, |(_, poses), index, ok| {
        require(
            ok && (Point::from(poses[poses.len() - 1].0) - path[index + 2]).norm() < 1e-3,
            "the point follows the pointer",
        )
    })
}

fn time_edits(bench: &mut Bench) {
    fn diagnose<H: Host>(model: &Assembly, expected: [usize; 2]) -> Result<Timing> {
        let solved = || H::build(model).and_then(|mut host| host.solve().map(|_| host));
        repeat(solved, H::diagnose, |_, found| {
            require(found[1] == expected[1] && (found == expected || expected[1] > 0), "the diagnosis is right")
        })
    }
    fn build<H: Host>(model: &Assembly) -> Result<Timing> {
        repeat(|| Ok(()), |()| H::build(model), |(), mut host| require(host.solve()?, "it solves"))
    }
    fn snapshot<H: Host>(model: &Assembly) -> Result<Timing> {
        let mut host = H::build(model)?;
        let ok = host.solve()?;
        repeat(|| Ok(()), |()| host.snapshot(), |(), _| require(ok, "it solves"))
    }
    for loops in [20, 200, 2000] {
        bench.workload(format!("assembly/diagnose/scissor lift/{loops} loops"), |row| {
            let model = Mechanism::scissor_lift(loops, 1, row.seed()).model()?;
            both!(row, diagnose(&model, [1, 0]));
            Ok(())
        });
    }
    for (what, parts) in ["diagnose", "build", "clone", "add a mate and solve", "find a conflict"]
        .into_iter()
        .flat_map(|what| [(what, 1000), (what, 10_000)])
    {
        bench.workload(format!("assembly/{what}/tree of mates/{parts} parts"), |row| {
            let mut model = Mated::new(parts, MateSet::Turning, row.seed())?.assembly;
            match what {
                "diagnose" => both!(row, diagnose(&model, [parts, 0])),
                "build" => both!(row, build(&model)),
                "clone" => both!(row, snapshot(&model)),
                "find a conflict" => {
                    let mate = against_parent(&model, 1.0)?;
                    model.add_mate(mate)?;
                    both!(row, diagnose(&model, [0, 1]));
                }
                _ => {
                    let (mate, control) = (against_parent(&model, 0.0)?, Control::default());
                    let solved = || InRust::build(&model).and_then(|mut host| host.solve().map(|_| host.0));
                    let edit =
                        |model: &mut Assembly| Ok(model.add_mate(mate.clone()).and_then(|_| model.solve(&control))?.ok);
                    row.time(Interface::Rust, repeat(solved, edit, |_, ok| require(ok, "it is ok"))?);
                }
            }
            Ok(())
        });
    }
}

/// A copy of the last part's face mate, offset by `lift`.
fn against_parent(model: &Assembly, lift: f64) -> Result<Mate> {
    let seat = model.mates().newest(2).last().map(|id| &model.mates()[id]);
    let Some((seat, Some(Feature::Plane(face)))) =
        seat.map(|seat| (seat, model.feature(seat.a.instance, &seat.a.feature)))
    else {
        anyhow::bail!("the last part has no seat");
    };
    let lifted =
        MateEnd::new(seat.a.instance, Feature::Plane(Plane { origin: face.origin + *face.direction * lift, ..face }));
    Ok(Mate { align: Some(Align::Same), ..Mate::new(MateKind::Coincident, lifted, seat.b.clone()) })
}

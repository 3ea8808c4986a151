//! Sketches: solving, diagnosing, editing and dragging.

mod c_sketch;
#[path = "../../../../crates/sketch/tests/sketch/check.rs"]
mod check;
mod editing;
mod peers;
#[path = "../../../../crates/sketch/tests/sketch/shapes.rs"]
mod shapes;
mod study;

use std::f64::consts::TAU;
use std::fs;

use anyhow::{Error, Result};
use fastrand::Rng;
use mateline_base::Control;
use mateline_exchange::document::{Document, SketchDocument};
use mateline_sketch::{Drag, Sketch};

use self::c_sketch::CSketch;
use self::peers::{ARAEL, EZPZ, Job, PLANEGCS, SOLVESPACE};
use self::shapes::{Drawing, Generator, SHAPES, perturb_points};
use crate::harness::*;

/// In unknowns.
const SIZES: [usize; 4] = [20, 200, 2_000, 20_000];
const FRAMES: usize = 40;

pub fn run(bench: &mut Bench) {
    type Fill = fn(&mut Row, Drawing, usize) -> Result<()>;
    let free_lattice: Generator = |size, random| SHAPES[2].1(size, random).loosened(random);
    let shuffled_lattice: Generator = |size, random| SHAPES[2].1(size, random).shuffled(random);
    let shapes =
        [&SHAPES[..], &[("lattice that can turn", free_lattice), ("lattice in any order", shuffled_lattice)]].concat();
    let jobs: [(&str, Fill, &[_]); 4] = [
        ("solve", solve, &shapes),
        ("solve and diagnose", diagnose, &shapes),
        ("drag frame", |row, drawing, size| drag(row, drawing, size, true), &SHAPES),
        ("drag frame out of reach", |row, drawing, size| drag(row, drawing, size, false), &SHAPES),
    ];
    for (job, fill, shapes) in jobs {
        for (&(shape, generate), size) in shapes.iter().flat_map(|shape| SIZES.map(|size| (shape, size))) {
            bench.workload(format!("sketch/{job}/{shape}/{size}"), |row| fill(row, draw(row, generate, size), size));
        }
    }
    editing::run(bench);
    study::run(bench);
    if let Some(directory) = bench.options.documents.clone() {
        bench.workload("sketch/solve/documents", |row| study::documents(row, &directory, false));
        bench.workload("sketch/solve and diagnose/documents", |row| study::documents(row, &directory, true));
    }
}

fn draw(row: &Row, generate: Generator, size: usize) -> Drawing {
    generate(size, &mut Rng::with_seed(row.seed()))
}

/// Each point is up to 5% of its shortest line, radius or distance away from the solution.
fn start(row: &Row, drawing: &Drawing) -> Sketch {
    perturb_points(&drawing.sketch, 0.05, &mut Rng::with_seed(!row.seed()))
}

fn is_solved(sketch: &Sketch, tolerance: f64) -> Result<()> {
    check::verify_solution(sketch, tolerance).map_err(Error::msg)
}

fn is_the_drawing(drawing: &Drawing, sketch: &Sketch, tolerance: f64) -> Result<()> {
    is_solved(sketch, tolerance).and(require(!drawing.is_flipped(sketch), "nothing has flipped"))
}

/// The first solve, with all that Mateline prepares for it.
fn solve(row: &mut Row, drawing: Drawing, size: usize) -> Result<()> {
    let (start, control) = (start(row, &drawing), &Control::default());
    let right = |sketch: &Sketch| is_the_drawing(&drawing, sketch, 1e-9);
    row.time(
        Interface::C,
        repeat(|| CSketch::new(&start), CSketch::solve, |c_sketch, ()| right(&c_sketch.read(&start)?))?,
    );
    row.time(
        Interface::Rust,
        repeat(|| Ok(start.clone()), |sketch| Ok(sketch.solve(control)?), |sketch, _| right(sketch))?,
    );
    for peer in [&EZPZ, &ARAEL, &SOLVESPACE, &PLANEGCS] {
        peer.run(row, Job::Solve, Some(2.0), size, &[&start], |answers| {
            is_the_drawing(&drawing, &answers[0], peers::TOLERANCE)
        });
    }
    Ok(())
}

fn diagnose(row: &mut Row, drawing: Drawing, size: usize) -> Result<()> {
    let (start, control) = (start(row, &drawing), &Control::default());
    let freedoms = drawing.locks.iter().filter(|&&lock| drawing.sketch.constraint(lock).is_err()).count();
    let right = |sketch: &Sketch, dof| {
        is_the_drawing(&drawing, sketch, 1e-9).and(require(dof == freedoms, "its freedoms are counted"))
    };
    row.time(
        Interface::C,
        repeat(
            || CSketch::new(&start),
            CSketch::diagnose,
            |c_sketch, found| right(&c_sketch.read(&start)?, found.dof),
        )?,
    );
    row.time(
        Interface::Rust,
        repeat(|| Ok(start.clone()), |sketch| Ok(sketch.diagnose(control)?), |sketch, found| right(sketch, found.dof))?,
    );
    let file = row.directory()?.join("sketch.json");
    fs::write(&file, SketchDocument::json_of(&start, &[]))?;
    let arguments = ["solve".as_ref(), file.as_os_str(), "--json".as_ref()];
    row.time(Interface::Program, program(&arguments, |said| require(said.contains(r#""ok":true"#), "it is solved"))?);
    if size == SIZES[3] {
        row.memory(peak_bytes(|| CSketch::new(&start)?.diagnose())?, size, "unknown", 2048);
    }
    for peer in [&ARAEL, &SOLVESPACE, &PLANEGCS] {
        peer.run(row, Job::Diagnose, Some(5.0), size, &[&start], |answers| {
            is_the_drawing(&drawing, &answers[0], peers::TOLERANCE)
        });
    }
    Ok(())
}

/// The last rectangle is resized, the whole profile is carried along by its free end, and the lattice swings about its corner.
/// Unless it is `reachable`, the first two move one way only, and the pointer runs outside the lattice's circle.
fn drag(
    row: &mut Row,
    Drawing { mut sketch, locks, handle, triangles }: Drawing,
    size: usize,
    reachable: bool,
) -> Result<()> {
    sketch.remove(&locks.into_iter().take(if reachable { 2 } else { 1 }).map(Into::into).collect::<Vec<_>>())?;
    let ([x, y], pivot) = (sketch.position(handle)?, sketch.positions().nth(1).map_or([0.0; 2], |(_, at)| at));
    // Where the pointer is, or else the nearest position that the handle can reach.
    let place = |frame: usize, pointer: bool| {
        let (sin, cos) = (if triangles.is_empty() { TAU } else { 0.4 } * frame as f64 / FRAMES as f64).sin_cos();
        let [u, v] = [x - pivot[0], y - pivot[1]].map(|arm| if pointer && !reachable { 1.1 * arm } else { arm });
        if triangles.is_empty() {
            [x + 4.0 * sin, y + if pointer || reachable { 4.0 - 4.0 * cos } else { 0.0 }]
        } else {
            [pivot[0] + u * cos - v * sin, pivot[1] + u * sin + v * cos]
        }
    };
    let path: Vec<_> = (1..=FRAMES + 1).map(|frame| place(frame, true)).collect();
    let has_followed = |sketch: &Sketch, frame: usize, tolerance, within| {
        let ([x, y], [u, v]) = (sketch.position(handle)?, place(frame + 2, false));
        is_solved(sketch, tolerance).and(require((x - u).hypot(y - v) < within, "it follows"))
    };
    let last = FRAMES - 1;
    let warm_in_c = || CSketch::new(&sketch).and_then(|mut c_sketch| c_sketch.drag(handle, path[0]).map(|_| c_sketch));
    let right_in_c = |c_sketch: &mut CSketch, frame, met: bool| {
        require(met || !reachable, "it gets there")?;
        if frame == last { has_followed(&c_sketch.read(&sketch)?, frame, 1e-9, 0.05) } else { Ok(()) }
    };
    row.time(
        Interface::C,
        frames(FRAMES, warm_in_c, |c_sketch, frame| c_sketch.drag(handle, path[frame + 1]), right_in_c)?,
    );
    let pull =
        |sketch: &mut Sketch, to| Ok(sketch.drag(&[Drag::Move { entity: handle, to }], &Control::default())?.met);
    let warm = || Ok(sketch.clone()).and_then(|mut sketch| pull(&mut sketch, path[0]).map(|_| sketch));
    let right =
        |sketch: &mut Sketch, frame, _| if frame == last { has_followed(sketch, frame, 1e-9, 0.05) } else { Ok(()) };
    row.time(Interface::Rust, frames(FRAMES, warm, |sketch, frame| pull(sketch, path[frame + 1]), right)?);
    // SolveSpace's binding drags by a hard constraint, so it cannot fall short.
    for peer in [&ARAEL, &SOLVESPACE].into_iter().take(if reachable { 2 } else { 1 }) {
        let job = Job::Drag { point: handle.index(), path: path.clone() };
        peer.run(row, job, Some(3.0), size, &[&sketch], |answers| {
            has_followed(&answers[0], last, peers::TOLERANCE, 1.0)
        });
    }
    Ok(())
}

fn open(file: &std::path::Path) -> Option<Sketch> {
    match Document::from_json(&fs::read(file).ok()?, file, &Default::default()).ok()? {
        Document::Sketch(document) => Some(document.sketch),
        Document::Assembly(_) => None,
    }
}

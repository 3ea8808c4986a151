//! What a host does between solves. No peer keeps a model between edits, so these rows show growth alone.

use ::mateline_sketch::{Constraint, Kind};
use anyhow::{Context, Result};
use mateline_capi::sketch::*;

use super::c_sketch::CSketch;
use super::shapes::{Drawing, SHAPES};
use super::{draw, is_solved};
use crate::harness::*;

pub fn run(bench: &mut Bench) {
    type Fill = fn(&mut Row, Drawing) -> Result<()>;
    let jobs: [(&str, Fill); 5] = [
        ("build by calls", build),
        ("clone", clone),
        ("set a dimension and diagnose", edit),
        ("add a constraint and diagnose", add),
        ("find a conflict", conflict),
    ];
    for (job, fill) in jobs {
        for ((shape, generate), size) in SHAPES[..2].iter().flat_map(|&shape| [2_000, 20_000].map(|size| (shape, size)))
        {
            bench.workload(format!("sketch/{job}/{shape}/{size}"), |row| fill(row, draw(row, generate, size)));
        }
    }
    for size in [200, 2_000] {
        bench.workload(format!("sketch/find a conflict/lattice/{size}"), |row| {
            conflict(row, draw(row, SHAPES[2].1, size))
        });
    }
}

fn diagnosed(drawing: &Drawing) -> Result<CSketch> {
    let mut c_sketch = CSketch::new(&drawing.sketch)?;
    c_sketch.diagnose().map(|_| c_sketch)
}

fn build(row: &mut Row, drawing: Drawing) -> Result<()> {
    let right = |(): &mut (), c_sketch: CSketch| is_solved(&c_sketch.read(&drawing.sketch)?, 1e-9);
    row.time(Interface::C, repeat(|| Ok(()), |()| CSketch::new(&drawing.sketch), right)?);
    Ok(())
}

fn clone(row: &mut Row, drawing: Drawing) -> Result<()> {
    let copy = |c_sketch: &mut CSketch| owned!(mateline_sketch_clone(c_sketch.handle.0), mateline_sketch_free);
    let right = |c_sketch: &mut CSketch, copy| {
        c_sketch.handle = copy;
        is_solved(&c_sketch.read(&drawing.sketch)?, 1e-9)
    };
    row.time(Interface::C, repeat(|| diagnosed(&drawing), copy, right)?);
    Ok(())
}

fn edit(row: &mut Row, drawing: Drawing) -> Result<()> {
    let (lock, mut edited) = (drawing.locks[0], drawing.sketch.clone());
    let value = 1.2 * edited.measure(lock)?;
    edited.set_value(lock, value)?;
    let set = |c_sketch: &mut CSketch| {
        c!(mateline_sketch_set_value(c_sketch.handle.0, c_sketch.constraints[lock.index()], value))?;
        c_sketch.diagnose()
    };
    row.time(
        Interface::C,
        repeat(|| diagnosed(&drawing), set, |c_sketch, _| is_solved(&c_sketch.read(&edited)?, 1e-9))?,
    );
    Ok(())
}

fn add(row: &mut Row, drawing: Drawing) -> Result<()> {
    let (lock, mut loose) = (drawing.sketch.constraint(drawing.locks[0])?, drawing.clone());
    loose.sketch.remove(&[drawing.locks[0].into()])?;
    let add = |c_sketch: &mut CSketch| c_sketch.add(lock).and_then(|_| c_sketch.diagnose());
    row.time(
        Interface::C,
        repeat(
            || diagnosed(&loose),
            add,
            |_, found| require(found.ok != 0 && found.dof == 0, "it is fully constrained"),
        )?,
    );
    Ok(())
}

/// A second, longer length for a line or an edge in the middle.
fn conflict(row: &mut Row, drawing: Drawing) -> Result<()> {
    let constraints = drawing.sketch.constraints();
    let (id, length) = constraints
        .iter()
        .skip(constraints.len() / 2)
        .find(|(_, own)| own.kind == Kind::Distance)
        .context("a length")?;
    let wrong = Constraint::dimension(Kind::Distance, length.on.clone(), 1.2 * drawing.sketch.measure(id)?);
    let add = |c_sketch: &mut CSketch| c_sketch.add(&wrong).and_then(|_| c_sketch.diagnose());
    row.time(
        Interface::C,
        repeat(|| diagnosed(&drawing), add, |_, found| require(found.conflicts == 1, "there is one conflict"))?,
    );
    Ok(())
}

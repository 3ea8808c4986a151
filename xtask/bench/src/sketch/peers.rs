//! The other sketch solvers. Each gets a list of sketches, and returns the time for all of them and two numbers an entity.

use anyhow::{Context, Result};
use mateline_sketch::{Dimension, Sketch};
use serde::Serialize;
use serde_json::{Value, json};

use crate::harness::{Peer, Row};

/// Peers stop at their own default accuracy, which is less than Mateline's.
pub const TOLERANCE: f64 = 1e-4;

pub struct Solver {
    peer: Peer,
    pub name: &'static str,
    /// It is not run on more unknowns: it rejects them, or its dense matrices take minutes.
    largest: usize,
}

pub const EZPZ: Solver = Solver { peer: Peer::rust("ezpz", "sketch-crates"), name: "ezpz", largest: usize::MAX };
pub const ARAEL: Solver = Solver { peer: Peer::rust("arael", "sketch-crates"), name: "arael", largest: usize::MAX };
pub const SOLVESPACE: Solver = Solver {
    peer: Peer::python("SolveSpace", "sketch/slvs_sketch_peer.py", &["slvs"]),
    name: "SolveSpace",
    largest: 2_000,
};
pub const PLANEGCS: Solver = Solver {
    peer: Peer::python("PlaneGCS", "sketch/planegcs_peer.py", &["planegcs"]).needs_python("3.12"),
    name: "PlaneGCS",
    largest: 200,
};

#[derive(Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    Solve,
    Diagnose,
    /// The first position warms it up; the time is that of the mean frame after it.
    Drag {
        point: usize,
        path: Vec<[f64; 2]>,
    },
}

impl Solver {
    pub fn run(
        &self,
        row: &mut Row,
        job: Job,
        target: Option<f64>,
        size: usize,
        sketches: &[&Sketch],
        check: impl FnOnce(Vec<Sketch>) -> Result<()>,
    ) {
        if size > self.largest {
            return;
        }
        let mut input = json!(job);
        input["peer"] = self.name.into();
        input["sketches"] = sketches.iter().map(|sketch| describe(sketch)).collect();
        row.peer(&self.peer, target, &input, |answers: Vec<Vec<[f64; 2]>>| {
            check(
                sketches
                    .iter()
                    .zip(&answers)
                    .map(|(sketch, numbers)| with_numbers(sketch, numbers))
                    .collect::<Result<_>>()?,
            )
        });
    }
}

/// Entities go by their slots, the origin first. A constraint's `kinds` has a letter for each of its entities.
fn describe(sketch: &Sketch) -> Value {
    let letter = |id| sketch.entities()[id].shape.name()[..1].to_uppercase();
    let entities = sketch.entities().iter().map(|(id, entity)| {
        let points: Vec<_> = entity.shape.points().iter().map(|point| point.index()).collect();
        let numbers = sketch.position(id).unwrap_or_else(|_| [sketch.radius(id).unwrap_or(0.0), 0.0]);
        json!({ "kind": letter(id), "points": points, "numbers": numbers })
    });
    let constraints = sketch.constraints().iter().map(|(_, constraint)| {
        json!({
            "kind": constraint.kind.name(),
            "on": constraint.on.iter().map(|id| id.index()).collect::<Vec<_>>(),
            "kinds": constraint.on.iter().copied().map(letter).collect::<String>(),
            "value": if let Dimension::Value(value) = constraint.dimension { value } else { 0.0 },
            "side": constraint.side.map_or(1, |side| side.sign()),
        })
    });
    json!({ "entities": entities.collect::<Value>(), "constraints": constraints.collect::<Value>() })
}

pub fn with_numbers(sketch: &Sketch, numbers: &[[f64; 2]]) -> Result<Sketch> {
    let mut moved = sketch.clone();
    for (id, _) in sketch.entities().iter().skip(1) {
        moved
            .set_numbers(id, &numbers.get(id.index()).context("an entity is missing")?[..sketch.numbers(id)?.len()])?;
    }
    Ok(moved)
}

//! Sketches against closed forms, an independent check of each constraint, and a dense SVD.

mod check;
mod curves;
mod diagnosis;
mod drag;
mod edit;
mod groups;
mod invariance;
mod random;
mod shapes;

use mateline_sketch::*;

use crate::shapes::Draw;

const ORIGIN: EntityId = Sketch::ORIGIN;

/// Diagnoses `sketch`, and verifies a successful solve with the independent check.
#[track_caller]
fn diagnose(sketch: &mut Sketch) -> Diagnosis {
    let diagnosis = sketch.diagnose(&Default::default()).unwrap();
    if diagnosis.outcome.ok() {
        check::verify_solution(sketch, if diagnosis.outcome.stop == Termination::Converged { 4e-9 } else { 1e-8 })
            .unwrap();
    }
    diagnosis
}

/// Asserts that `sketch` solves with `dof` degrees of freedom, no conflict and no redundant constraint.
#[track_caller]
fn assert_solves(sketch: &mut Sketch, dof: usize) {
    let diagnosis = diagnose(sketch);
    assert_eq!(
        (diagnosis.outcome.ok(), diagnosis.dof, diagnosis.redundant),
        (true, dof, vec![]),
        "{:?}",
        diagnosis.conflicts
    );
}

#[track_caller]
fn assert_position(sketch: &Sketch, point: EntityId, expected: [f64; 2]) {
    approx::assert_abs_diff_eq!(sketch.position(point).unwrap()[..], expected[..], epsilon = 1e-5);
}

fn get_parameter_bits(sketch: &Sketch) -> Vec<u64> {
    sketch.entities().iter().flat_map(|(id, _)| sketch.numbers(id).unwrap()).map(|number| number.to_bits()).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    Open,
    Closed,
}

/// Adds lines through `corners`, and one back to the first if `topology` is closed.
fn add_polyline(sketch: &mut Sketch, corners: &[EntityId], topology: Topology) -> Vec<EntityId> {
    let ends = corners.iter().cycle().skip(1).take(corners.len() - usize::from(topology == Topology::Open));
    corners.iter().zip(ends).map(|(&start, &end)| sketch.line(start, end)).collect()
}

/// Adds an axis-aligned rectangle at the origin, and returns the opposite corner and the sides.
fn add_rectangle(sketch: &mut Sketch, [width, height]: [f64; 2]) -> (EntityId, Vec<EntityId>) {
    let corners = [ORIGIN, sketch.point(width, 0.0), sketch.point(width, height), sketch.point(0.0, height)];
    let sides = add_polyline(sketch, &corners, Topology::Closed);
    for (&side, kind) in sides.iter().zip([Kind::Horizontal, Kind::Vertical].repeat(2)) {
        sketch.constrain(kind, [side]);
    }
    (corners[2], sides)
}

//! IK-Geo's closed form for an arm with three parallel axes and two that meet. It finds every solution.

use std::time::{Duration, Instant};

use ik_geo::nalgebra::{Matrix3, Matrix3x6, SMatrix, Vector3};
use ik_geo::robot::{IKSolver, three_parallel_two_intersecting};
use serde_json::{Value, json};

fn main() -> Result<(), serde_json::Error> {
    let input: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let numbers = |key: &str| serde_json::from_value::<Vec<f64>>(input[key].clone());
    let (axes, links) = (Matrix3x6::from_vec(numbers("axes")?), SMatrix::<f64, 3, 7>::from_vec(numbers("links")?));
    let robot = three_parallel_two_intersecting(axes, links);
    let pose = |numbers: &[f64]| (Matrix3::from_column_slice(&numbers[..9]), Vector3::from_column_slice(&numbers[9..]));
    let targets: Vec<_> = numbers("targets")?.chunks(12).map(pose).collect();
    let first_exact = |&(rotation, position): &(_, _)| {
        let solutions = robot.ik(rotation, position);
        solutions.into_iter().find(|(_, is_inexact)| !is_inexact).map(|(values, _)| <[f64; 6]>::from(values))
    };
    let (start, mut best, mut answer) = (Instant::now(), f64::INFINITY, Vec::new());
    while start.elapsed() < Duration::from_millis(300) {
        let before = Instant::now();
        answer = targets.iter().map(first_exact).collect();
        best = best.min(before.elapsed().as_secs_f64());
    }
    println!("{}", json!({"seconds": best / targets.len() as f64, "answer": answer}));
    Ok(())
}

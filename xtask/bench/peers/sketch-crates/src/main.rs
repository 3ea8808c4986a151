//! The two sketch solvers that are Rust crates. Building each one's model is not timed.

mod with_arael;
mod with_ezpz;

use std::time::{Duration, Instant};

use serde::Deserialize;

#[derive(Deserialize)]
struct Input {
    peer: String,
    job: String,
    sketches: Vec<Sketch>,
    #[serde(default)]
    point: usize,
    #[serde(default)]
    path: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
struct Sketch {
    entities: Vec<Entity>,
    constraints: Vec<Constraint>,
}

#[derive(Deserialize)]
struct Entity {
    kind: char,
    points: Vec<usize>,
    numbers: [f64; 2],
}

#[derive(Deserialize)]
struct Constraint {
    kind: String,
    on: Vec<usize>,
    kinds: String,
    value: f64,
    side: f64,
}

/// Two numbers for each entity.
type Answer = Vec<[f64; 2]>;

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn main() -> Result<(), serde_json::Error> {
    let input: Input = serde_json::from_reader(std::io::stdin().lock())?;
    let solve = |sketch| if input.peer == "ezpz" { with_ezpz::solve(sketch) } else { with_arael::solve(sketch, &input) };
    let (start, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let (seconds, answers): (Vec<f64>, Vec<Answer>) = input.sketches.iter().map(solve).unzip();
        (best, runs) = (best.min(seconds.iter().sum()), runs + 1);
        if start.elapsed() > Duration::from_millis(if runs < 3 { 4000 } else { 300 }) {
            println!("\n{}", serde_json::json!({ "seconds": best, "answer": answers }));
            return Ok(());
        }
    }
}

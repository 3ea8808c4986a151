//! Properties of seeded random sketches.

use fastrand::Rng;
use nalgebra::DMatrix;

use super::*;
use crate::shapes::{SHAPES, perturb_points};

/// Generates points, lines and circles in general position, with random constraints. `transform` maps each point, and
/// `scale` multiplies each length.
fn generate_sketch(seed: u64, scale: f64, transform: impl Fn([f64; 2]) -> [f64; 2]) -> Sketch {
    let mut random = Rng::with_seed(seed);
    let mut sketch = Sketch::default();
    let points: Vec<_> = (0..random.usize(4..16))
        .map(|_| sketch.add_point(transform([100.0 * scale * random.f64(), 100.0 * scale * random.f64()])).unwrap())
        .collect();
    let mut all = points.clone();
    for _ in 0..points.len() {
        let [a, b] = [(); 2].map(|()| *random.choice(&points).unwrap());
        all.extend(if random.u8(0..4) == 0 {
            sketch.add_circle(a, scale * (1.0 + 9.0 * random.f64()))
        } else {
            sketch.add_line(a, b)
        });
    }
    for _ in 0..random.usize(10..14 * points.len()) {
        let kinds = [Kind::Distance, Kind::Distance, Kind::Angle, Kind::HorizontalDistance, Kind::Diameter, Kind::Fix];
        let kind = random.choice(kinds).unwrap();
        let on: Vec<_> = (0..random.usize(1..3)).map(|_| *random.choice(&all).unwrap()).collect();
        if kind == Kind::Fix {
            if on.len() == 1 && points.contains(&on[0]) && random.u8(0..4) == 0 {
                sketch.constrain(kind, [on[0]]);
            }
        } else if let Ok(id) =
            sketch.add_constraint(Constraint { dimension: Dimension::Reference, ..Constraint::new(kind, on) })
        {
            sketch.set_value(id, sketch.measure(id).unwrap()).unwrap();
            // The distance to a circle that the other operand intersects has no valid value.
            if check::compute_residuals(&sketch, id)[0].abs() > 1e-6 * scale.min(1.0) {
                sketch.remove(&[id.into()]).unwrap();
            }
        }
    }
    sketch
}

#[test]
fn the_diagnosis_matches_a_dense_svd() {
    for seed in 0..60 {
        let mut sketch = generate_sketch(seed, 1.0, |at| at);
        let diagnosis = diagnose(&mut sketch);
        let ids: Vec<_> = sketch.constraints().iter().map(|(id, _)| id).collect();
        let owners: Vec<_> =
            ids.iter().flat_map(|&id| check::compute_residuals(&sketch, id).into_iter().map(move |_| id)).collect();
        let entities = sketch.entities().iter().skip(1);
        let unknowns: Vec<_> =
            entities.flat_map(|(id, _)| (0..sketch.numbers(id).unwrap().len()).map(move |at| (id, at))).collect();
        let mut jacobian = DMatrix::<f64>::zeros(owners.len() + unknowns.len(), unknowns.len());
        for (column, &(id, at)) in unknowns.iter().enumerate() {
            for step in [-1e-4, 1e-4] {
                let mut moved = sketch.clone();
                let mut numbers = sketch.numbers(id).unwrap().to_vec();
                numbers[at] += step;
                moved.set_numbers(id, &numbers).unwrap();
                for (row, error) in ids.iter().flat_map(|&id| check::compute_residuals(&moved, id)).enumerate() {
                    jacobian[(row, column)] += error / (2.0 * step);
                }
            }
        }
        let rank = |rows: usize| if rows == 0 { 0 } else { jacobian.rows(0, rows).rank(1e-7) };
        let mut redundant: Vec<_> =
            (0..owners.len()).filter(|&row| rank(row + 1) == rank(row)).map(|row| owners[row]).collect();
        redundant.dedup();
        assert_eq!(
            (diagnosis.dof, &diagnosis.redundant),
            (unknowns.len() - rank(owners.len()), &redundant),
            "seed {seed}"
        );

        let projector = jacobian.clone().pseudo_inverse(1e-7).unwrap() * &jacobian;
        for (id, _) in sketch.positions().skip(1) {
            let is_fixed =
                (0..unknowns.len()).filter(|&at| unknowns[at].0 == id).all(|at| projector[(at, at)] > 1.0 - 1e-11);
            assert_eq!(diagnosis.determined.contains(&id), is_fixed, "seed {seed}, {id:?}");
        }
    }
}

#[test]
fn scale_and_position_change_no_diagnosis() {
    let summarize = |mut sketch: Sketch, seed| {
        let diagnosis = diagnose(&mut perturb_points(&sketch, 0.01, &mut Rng::with_seed(seed)));
        (
            diagnosis.outcome.ok(),
            diagnosis.dof,
            diagnosis.redundant,
            diagnosis.determined,
            diagnose(&mut sketch).outcome.iterations,
        )
    };
    for seed in 100..140 {
        let expected = summarize(generate_sketch(seed, 1.0, |at| at), seed);
        assert_eq!((expected.0, expected.4), (true, 0), "seed {seed}");
        assert_eq!(summarize(generate_sketch(seed, 1e-5, |at| at), seed), expected, "seed {seed}");
        assert_eq!(summarize(generate_sketch(seed, 1e7, |at| at), seed), expected, "seed {seed}");
        assert_eq!(summarize(generate_sketch(seed, 1.0, |[x, y]| [x + 1e6, y - 1e6]), seed), expected, "seed {seed}");
    }
}

#[test]
fn an_edited_sketch_equals_a_recompiled_one_and_its_conflicts_are_minimal() {
    for seed in 200..230 {
        let mut random = Rng::with_seed(seed);
        let mut sketch = generate_sketch(seed, 1.0, |at| at);
        for _ in 0..12 {
            let ids: Vec<_> = sketch.constraints().iter().map(|(id, _)| id).collect();
            let (Some(id), Some((point, [x, y]))) =
                (random.choice(ids), random.choice(sketch.positions().collect::<Vec<_>>()))
            else {
                break;
            };
            match random.u8(0..4) {
                0 => _ = sketch.measure(id).and_then(|value| sketch.set_value(id, value * 0.97)),
                1 => sketch.set_suppressed(id, random.bool()).unwrap(),
                2 => sketch.remove(&[id.into()]).unwrap(),
                _ => {
                    _ = sketch
                        .drag(&[Drag::Move { entity: point, to: [x + 3.0, y - 2.0] }], &Default::default())
                        .unwrap()
                }
            }
            diagnose(&mut sketch);
        }
        let edited = diagnose(&mut sketch);
        let mut fresh = sketch.clone();
        // Any removal discards the compiled system and the cached diagnosis.
        fresh.remove(&[]).unwrap();
        assert_eq!(diagnose(&mut fresh).conflicts, edited.conflicts, "seed {seed}");
        assert_eq!(
            (diagnose(&mut fresh), get_parameter_bits(&fresh)),
            (edited.clone(), get_parameter_bits(&sketch)),
            "seed {seed}"
        );
        for set in &edited.conflicts {
            let solve_with = |kept: &dyn Fn(ConstraintId) -> bool| {
                let mut part = sketch.clone();
                let others = sketch.constraints().iter().filter(|&(id, _)| !kept(id)).map(|(id, _)| id.into());
                part.remove(&others.collect::<Vec<_>>()).unwrap();
                part.solve(&Default::default()).unwrap()
            };
            assert!(!solve_with(&|id| set.contains(&id)).ok(), "seed {seed}");
            // The rest of a larger set may have only distant solutions, which not every initial guess reaches.
            for &removed in set.iter().filter(|_| set.len() <= 8) {
                assert!(solve_with(&|id| id != removed && set.contains(&id)).ok(), "seed {seed}");
            }
        }
    }
}

#[test]
fn large_perturbations_and_tripled_dimensions_converge_without_a_flip() {
    for (name, generate) in SHAPES {
        for seed in 0..25 {
            let random = &mut Rng::with_seed(seed);
            let full = generate(80, random);
            for drawing in [full.loosened(random), full] {
                for mut sketch in [perturb_points(&drawing.sketch, 0.5, random), drawing.tripled(random)] {
                    assert!(diagnose(&mut sketch).outcome.ok() && !drawing.is_flipped(&sketch), "{name}, seed {seed}");
                }
            }
        }
    }
}

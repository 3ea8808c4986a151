//! Sketches as documents.

use std::path::Path;

use mateline_base::Control;
use mateline_exchange::document::{Document, SketchDocument};
use mateline_sketch::{Constraint, Dimension, Kind};

fn parse_sketch(text: &str) -> Result<SketchDocument, String> {
    match Document::from_json(text.as_bytes(), Path::new("s.json"), &Control::default())
        .map_err(|error| error.to_string())?
    {
        Document::Sketch(document) => Ok(document),
        Document::Assembly(_) => panic!("expected a sketch"),
    }
}

/// Parses a sketch that has a line and its end point, in addition to the given items.
fn parse_with(entities: &str, constraints: &str, steps: &str) -> Result<SketchDocument, String> {
    let line =
        r#"{"id": "l", "type": "line", "start": "origin", "end": "p"}, {"id": "p", "type": "point", "at": [3, 4]}"#;
    let lists = format!(r#""entities": [{line}{entities}], "constraints": [{constraints}], "steps": [{steps}]"#);
    parse_sketch(&format!(r#"{{"mateline": 1, "kind": "sketch", {lists}}}"#))
}

#[test]
fn a_solved_sketch_round_trips_bit_for_bit() {
    let SketchDocument { mut sketch, steps } =
        parse_sketch(include_str!("../../../../docs/examples/curves.json")).unwrap();
    let [lobe, eye, a] = ["lobe", "eye", "a"].map(|name| sketch.find_entity(name).unwrap());
    let point_on_curve = sketch.add_point([50.0, 30.0]).unwrap();
    let source = sketch.find_constraint("leaving").unwrap();
    sketch.add_constraint(Constraint::new(Kind::Coincident, [point_on_curve, lobe])).unwrap();
    sketch.add_constraint(Constraint { suppressed: true, ..Constraint::new(Kind::Fix, [a]) }).unwrap();
    sketch.add_constraint(Constraint::new(Kind::Rigid, [eye])).unwrap();
    for step in 0..40 {
        let inexact = 0.1 + 0.0123 * f64::from(step);
        sketch.set_value(source, -2.0 - inexact).unwrap();
        let linked = Constraint {
            dimension: Dimension::Linked { source, ratio: inexact, offset: inexact },
            suppressed: true,
            ..Constraint::new(Kind::Distance, [a, point_on_curve])
        };
        sketch.add_constraint(linked).unwrap();
        sketch.solve(&Control::default()).unwrap();
        let loaded = parse_sketch(&SketchDocument::json_of(&sketch, &steps)).unwrap();
        for (id, entity) in sketch.entities().iter() {
            assert_eq!(
                (&loaded.sketch.entities()[id].shape, loaded.sketch.numbers(id)),
                (&entity.shape, sketch.numbers(id))
            );
        }
        for (id, constraint) in sketch.constraints().iter() {
            let unnamed = Constraint { name: constraint.name.clone(), ..loaded.sketch.constraints()[id].clone() };
            assert_eq!((&unnamed, loaded.sketch.captured_values(id)), (constraint, sketch.captured_values(id)));
        }
        assert_eq!(loaded.steps, steps);
    }
}

#[test]
fn a_curve_may_come_before_its_points_and_every_step_is_written() {
    let steps = r#"{"set": {"w": 2}}, {"drag": {"p": [1, 2], "l": [0, 0]}}, {"flip": "w"}, {"suppress": "w"}, {"unsuppress": "w"}"#;
    let document = parse_with("", r#"{"id": "w", "type": "horizontal_distance", "on": ["l"], "value": 3}"#, steps);
    insta::assert_snapshot!(document.unwrap().to_json());
}

#[test]
fn an_error_gives_its_line_column_and_path() {
    let width = r#"{"id": "w", "type": "distance", "on": ["l"], "value": 3}"#;
    let errors = [
        parse_with(r#", {"id": "p", "type": "point", "at": [0, 0]}"#, "", ""),
        parse_with(r#", {"id": "c", "type": "circle", "center": "p"}"#, "", ""),
        parse_with(r#", {"id": "q", "type": "point", "at": [0, 0], "radius": 1}"#, "", ""),
        parse_with(r#", {"id": "s", "type": "b_spline", "points": ["p", "origin"], "knots": [0, 1]}"#, "", ""),
        parse_with("", r#"{"id": "w", "type": "distance", "on": ["l"], "value": 3, "min": 1}"#, ""),
        parse_with("", r#"{"id": "w", "type": "distance", "on": ["l"], "linked": {"to": "ghost"}}"#, ""),
        parse_with("", r#"{"id": "w", "type": "radius", "on": ["l"], "value": 3}"#, ""),
        parse_with("", width, r#"{"set": "w", "value": -1}"#),
        parse_with("", width, r#"{"drag": "p", "radius": 1}"#),
        parse_with("", width, r#"{"flip": "w"}"#),
        parse_with("", width, r#"{"set": "w"}"#),
    ];
    insta::assert_snapshot!(errors.map(|result| result.unwrap_err()).join("\n"));
}

//! SVG drawings and CSV tables.

use std::path::Path;

use mateline_assembly::{Assembly, Instance, Joint, JointEnd, JointKind, Target};
use mateline_base::Control;
use mateline_exchange::{Diagram, Document, SweepLog, Trace, View, assembly_to_svg, sketch_to_svg};
use mateline_geom::{Point, Pose};
use mateline_sketch::Sketch;
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

const NAME_WITH_MARKUP: &str = "=1+1,\"</text><script>&\u{1}";

/// Returns the `fill` and the content of each text. Asserts that `svg` is well-formed XML without non-finite numbers.
fn parse_texts(svg: &str) -> Vec<(String, String)> {
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    let mut reader = Reader::from_str(svg);
    let mut texts = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) if start.name().0 == "text" => {
                let fill = start
                    .try_get_attribute("fill")
                    .unwrap()
                    .unwrap()
                    .normalized_value(XmlVersion::Implicit1_0)
                    .unwrap()
                    .into();
                let content = &svg[reader.buffer_position() as usize..];
                texts.push((fill, quick_xml::escape::unescape(content.split('<').next().unwrap()).unwrap().into()));
            }
            Event::Start(start) => assert!(["svg", "g", "title"].contains(&start.name().0)),
            Event::Eof => return texts,
            _ => {}
        }
    }
}

fn contains_text(svg: &str, expected: &str) -> bool {
    parse_texts(svg).iter().any(|(_, text)| text == expected)
}

fn draw_sketch(entities: &str, constraints: &str) -> String {
    let text =
        format!(r#"{{"mateline": 1, "kind": "sketch", "entities": [{entities}], "constraints": [{constraints}]}}"#);
    let Document::Sketch(document) = Document::from_json(text.as_bytes(), Path::new(""), &Control::default()).unwrap()
    else {
        panic!("expected a sketch")
    };
    sketch_to_svg(&document.sketch, &Control::default()).unwrap()
}

/// Creates an arm on a revolute joint called `name`.
fn create_lever(name: &str) -> (Assembly, Target, Trace) {
    let mut assembly = Assembly::default();
    let [base, arm] = ["base", "arm"].map(|instance_name| {
        assembly
            .add_instance(
                Instance { fixed: instance_name == "base", ..Instance::named(instance_name) },
                Pose::identity(),
            )
            .unwrap()
    });
    let joint =
        Joint::new(JointKind::Revolute, JointEnd::new(base, Pose::identity()), JointEnd::new(arm, Pose::identity()));
    assembly.add_joint(Joint { name: Some(name.into()), ..joint }, &[]).unwrap();
    let target = assembly.find_target(name).unwrap();
    (assembly, target, Trace { instance: arm, point: Point::new(2.0, 0.0, 0.0) })
}

fn record_sweep(name: &str) -> (Assembly, SweepLog) {
    let (mut assembly, target, trace) = create_lever(name);
    let mut log = SweepLog::new(&assembly, target, &[trace]).unwrap();
    for (degrees, reached, clearance) in [(0.0, true, 1.5), (90.0, true, 0.25), (180.0, false, 0.0)] {
        assembly.set(&[(target, f64::to_radians(degrees))], &Control::default()).unwrap();
        log.add_frame(&assembly, f64::to_radians(degrees), reached, Some(clearance)).unwrap();
    }
    let base = assembly.find_instance("base").unwrap();
    log.add_contact([base, trace.instance], 30f64.to_radians(), 45f64.to_radians()).unwrap();
    (assembly, log)
}

#[test]
fn a_conflict_is_red_and_a_reference_is_in_brackets() {
    let entities =
        r#"{"id": "b", "type": "point", "at": [3, 4]}, {"id": "l", "type": "line", "start": "origin", "end": "b"}"#;
    let length = |id, rest| format!(r#"{{"id": "{id}", "type": "distance", "on": ["l"], {rest}}}"#);
    let constraints =
        [length("one", r#""value": 5"#), length("other", r#""value": 6"#), length("shown", r#""reference": true"#)];
    let texts = parse_texts(&draw_sketch(entities, &constraints.join(",")));
    let expected = [("#d1242f", "5"), ("#d1242f", "6"), ("#6e7781", "(5)")];
    assert_eq!(texts[..3], expected.map(|(fill, text)| (fill.to_owned(), text.to_owned())));
}

#[test]
fn a_drawing_does_not_depend_on_the_scale() {
    let draw = |size: f64| {
        let entities = format!(
            r#"{{"id": "b", "type": "point", "at": [{size}, 0]}}, {{"id": "l", "type": "line", "start": "origin", "end": "b"}},
               {{"id": "e", "type": "ellipse", "center": "origin", "major": "b", "minor_radius": {}}}"#,
            size / 2.0
        );
        draw_sketch(&entities, r#"{"id": "level", "type": "horizontal", "on": ["l"]}"#)
    };
    assert_eq!(draw(1.0 / 1024.0), draw(1_048_576.0));
}

#[test]
fn empty_models_are_drawn() {
    assert!(contains_text(
        &sketch_to_svg(&Sketch::default(), &Control::default()).unwrap(),
        "mm · 0 degrees of freedom"
    ));
    assert!(contains_text(
        &assembly_to_svg(&Assembly::default(), &Diagram::default(), &Control::default()).unwrap(),
        "100 mm"
    ));
    let (assembly, target, _) = create_lever("hinge");
    let log = SweepLog::new(&assembly, target, &[]).unwrap();
    assert!(contains_text(&log.to_svg(), "hinge.angle (°)"));
    assert_eq!(log.to_csv(), "value,ok,hinge.angle\r\n");
}

#[test]
fn every_kind_of_joint_is_drawn_from_every_side() {
    let mut assembly = Assembly::default();
    let mut last =
        assembly.add_instance(Instance { fixed: true, ..Instance::named("base") }, Pose::identity()).unwrap();
    for kind in JointKind::ALL {
        let next = assembly.add_instance(Instance::default(), Pose::identity()).unwrap();
        let joint = Joint::new(
            kind,
            JointEnd::new(last, Pose::translation(10.0, 3.0, 2.0)),
            JointEnd::new(next, Pose::identity()),
        );
        assembly
            .add_joint(
                Joint { name: Some(kind.name().into()), ..joint },
                &Vec::from_iter(kind.values().iter().map(|&value| (value, 0.3))),
            )
            .unwrap();
        last = next;
    }
    assembly.solve(&Control::default()).unwrap();
    for view in [View::Auto, View::Top, View::Front, View::Right, View::Isometric] {
        let svg = assembly_to_svg(&assembly, &Diagram { view, ..Diagram::default() }, &Control::default()).unwrap();
        assert!(JointKind::ALL[1..].iter().all(|kind| contains_text(&svg, kind.name())));
    }
}

#[test]
fn a_sweep_has_a_line_for_each_frame_and_loses_no_contact_between_them() {
    let (_, log) = record_sweep("hinge");
    let csv = log.to_csv();
    let lines: Vec<Vec<_>> = csv.split_terminator("\r\n").map(|line| line.split(',').collect()).collect();
    assert_eq!(lines[0], ["value", "ok", "hinge.angle", "arm.x", "arm.y", "arm.z", "clearance", "contacts"]);
    assert_eq!(lines[1], ["0", "true", "0", "2", "0", "0", "1.5", ""]);
    assert_eq!((&lines[2][..3], &lines[2][6..]), (&["90", "true", "90"][..], &["0.25", "base and arm"][..]));
    approx::assert_abs_diff_eq!(lines[2][4].parse::<f64>().unwrap(), 2.0, epsilon = 1e-15);
    assert_eq!(lines[3], ["180", "false", "", "", "", "", "", ""]);
    assert!(contains_text(&log.to_svg(), "base and arm clash from 30 to 45"));
    assert_eq!(log.paths()[0].points.len(), 2);
}

#[test]
fn names_are_escaped() {
    let (assembly, log) = record_sweep(NAME_WITH_MARKUP);
    let printable = NAME_WITH_MARKUP.replace('\u{1}', "\u{fffd}");
    let diagram =
        assembly_to_svg(&assembly, &Diagram { paths: log.paths(), ..Diagram::default() }, &Control::default());
    assert!(
        contains_text(&diagram.unwrap(), &printable) && contains_text(&log.to_svg(), &format!("{printable}.angle (°)"))
    );
    assert!(log.to_csv().starts_with("value,ok,\"'=1+1,\"\"</text><script>&\u{1}.angle\",arm.x"));
}

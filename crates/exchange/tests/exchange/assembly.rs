//! Assembly documents.

use std::path::Path;

use mateline_assembly::{Assembly, Instance, Joint, JointEnd, JointKind, JointValue, Relation, ScrewJoint, Value};
use mateline_base::{Cancel, Control};
use mateline_exchange::document::AssemblyDocument;
use mateline_exchange::{Document, ExchangeError, Format, SaveOptions};
use mateline_geom::{Pose, Unit, Vector};

const EVERYTHING: &str = r#"{"mateline": 1, "kind": "assembly", "name": "rig", "unit": "cm", "tolerance": {"angle": 0.001},
 "parts": [
  {"id": "block", "mesh": "meshes/block.stl", "chord_tolerance": 0.02, "step": "block.step", "tag": 4,
   "threads": [{"origin": [0, 0, 0], "direction": [0, 0, 2], "depth": 12, "major_radius": 3}],
   "features": {"top": {"plane": {"origin": [0, 0, 8], "direction": [0, 1, 3], "x": [1, 1, 0]}},
                "bore": {"cylinder": {"origin": [1, 0, 0], "direction": [0, 0, 1], "radius": 2}}}},
  {"id": "link", "inertial": {"mass": 2, "inertia": [1e-20, 0, 0, 2, 0, 3]}, "step": {"text": "ISO-10303-21;"},
   "shapes": [{"box": [1, 2, 3], "scale": [1, -1, 1], "role": "collision"}, {"sphere": 2, "material": {"colour": [1, 0, 0, 0.5]}},
              {"mesh": {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]}, "pose": {"position": [0, 0, 1]}}]}],
 "assemblies": [{"id": "hinge", "instances": [{"id": "leaf", "part": "block", "fixed": true}, {"id": "flap", "part": "link"}],
   "joints": [{"id": "pin", "type": "revolute", "a": {"instance": "leaf", "frame": {"plane": "top", "axis": "bore"}},
               "b": {"instance": "flap"}, "values": {"offset": 1, "angle": 33.3}, "limits": {"angle": [170, 0]}, "effort": 5}]}],
 "instances": [{"id": "early", "parent": "left", "suppressed": true}, {"id": "left", "assembly": "hinge", "flexible": true, "fixed": true},
               {"id": "right", "assembly": "hinge", "flexible": true, "pose": {"position": [9, 1, 0], "rotation": [3, 1, 0, 1]}},
               {"id": "tab", "colour": [0, 0.5, 1, 1]}, {"id": "ball"}, {"id": "twin"}, {"id": "nut"}],
 "joints": [{"id": "lead", "type": "screw", "pitch": 0.2, "flip": true, "a": {"instance": "left/flap"}, "b": {"instance": "nut"}, "driven": ["angle"]},
            {"id": "slot", "type": "pin_slot", "slot_direction": 30, "a": {"instance": "left"}, "b": {"instance": "right"}}],
 "mates": [{"id": "middle", "type": "width", "a": {"instance": "left/leaf", "planes": ["top", {"direction": [0, 0, -1]}]},
            "b": {"instance": "tab", "plane": {"direction": [1, 0, 0]}}},
           {"id": "rest", "type": "tangent", "a": {"instance": "right/leaf", "cylinder": "bore"}, "b": {"instance": "ball", "sphere": {"radius": 1}}},
           {"id": "image", "type": "symmetric", "a": {"instance": "ball", "point": [0, 0, 0]}, "b": {"instance": "twin", "point": [0, 0, 0]},
            "mirror": {"instance": "left/leaf", "plane": "top"}},
           {"id": "lean", "type": "angle", "min": 10, "max": 85, "a": {"instance": "tab", "axis": {"direction": [0, 1, 0]}},
            "b": {"instance": "left/leaf", "axis": "bore"}}],
 "relations": [{"id": "rack", "a": "left/pin", "b": "slot.slide", "ratio": 0.023}],
 "steps": [{"set": "left/pin", "value": 90}, {"set": {"right/pin.angle": 10, "lead": 720}}, {"drag": "twin", "to": [1, 2, 3]}]}"#;

fn read(text: &str) -> Result<AssemblyDocument, String> {
    match Document::from_json(text.as_bytes(), Path::new("/models/rig.json"), &Control::default()) {
        Ok(Document::Assembly(document)) => Ok(document),
        other => Err(other.map_or_else(|error| error.to_string(), |_| "another kind".into())),
    }
}

fn write(document: &AssemblyDocument) -> String {
    document.to_json(Path::new("/models"), None)
}

#[test]
fn saving_and_loading_changes_no_bit_before_or_after_any_step() {
    let mut document = read(EVERYTHING).unwrap();
    let control = Control::default();
    assert_eq!(read(&write(&document)).unwrap(), document);
    assert!(write(&document).contains(r#""meshes/block.stl""#));
    for step in document.steps.clone() {
        assert!(step.apply(&mut document.assembly, &control).unwrap().ok, "{step:?}");
        let mut loaded = read(&write(&document)).unwrap();
        assert!(loaded.assembly.solve(&control).unwrap().ok);
        assert_eq!(loaded, document, "{step:?}");
    }
}

#[test]
fn any_angle_and_ratio_round_trip_and_unnamed_items_get_names() {
    let mut assembly = Assembly::default();
    let [a, b] = [Instance::default(), Instance::named("instance0")]
        .map(|instance| assembly.add_instance(instance, Pose::identity()).unwrap());
    for number in (1..200).map(|count| f64::from(count).sqrt()) {
        let joint =
            Joint::new(JointKind::Cylindrical, JointEnd::new(a, Pose::identity()), JointEnd::new(b, Pose::identity()));
        let joint = assembly.add_joint(joint, &[(Value::Angle, number)]).unwrap();
        let [angle, offset] = [Value::Angle, Value::Offset].map(|value| JointValue { joint, value });
        assembly.add_relation(Relation::new(angle, offset, number)).unwrap();
        assembly.add_relation(Relation::new(offset, angle, number)).unwrap();
    }
    let loaded = read(&write(&assembly.clone().into())).unwrap().assembly;
    let numbers = |assembly: &Assembly| {
        assembly
            .relations()
            .iter()
            .map(|(_, item)| (assembly.value(item.a), item.ratio, item.offset))
            .collect::<Vec<_>>()
    };
    assert_eq!((numbers(&loaded), loaded.name_of(a)), (numbers(&assembly), Some("instance0_")));
}

#[test]
fn an_error_reports_its_json_path_and_position() {
    let mutations = [
        (r#""type": "screw""#, r#""type": "scrw""#),
        (r#""pitch": 0.2"#, r#""pich": 0.2"#),
        (r#""driven": ["angle"]"#, r#""driven": ["offset"]"#),
        (r#""plane": "top", "axis": "bore""#, r#""plane": "top", "axis": "hole""#),
        (r#""cylinder": "bore""#, r#""sphere": "bore""#),
        (r#""min": 10, "#, ""),
        (r#""max": 85"#, r#""max": 181"#),
        (r#"{"direction": [1, 0, 0]}"#, r#"{"direction": [0, 0, 0]}"#),
        (r#"{"radius": 1}"#, r#"{"radius": "1"}"#),
        (r#""parent": "left""#, r#""parent": "lft""#),
        (r#"{"id": "twin"}"#, r#"{"id": "left/flap"}"#),
        (r#""b": "slot.slide""#, r#""b": "slot.dx""#),
        (r#""lead": 720"#, r#""middle": 720"#),
        ("[[0, 1, 2]]", "[[0, 1, 3]]"),
    ];
    insta::assert_snapshot!(mutations.map(|(good, bad)| read(&EVERYTHING.replace(good, bad)).unwrap_err()).join("\n"));
}

#[test]
fn a_ratio_is_per_degree() {
    let AssemblyDocument { mut assembly, steps } = read(EVERYTHING).unwrap();
    let slide = assembly.find_target("slot").unwrap();
    let start = assembly.target_value(slide).unwrap();
    steps[0].apply(&mut assembly, &Control::default()).unwrap();
    approx::assert_abs_diff_eq!(assembly.target_value(slide).unwrap() - start, 0.023 * (90.0 - 33.3), epsilon = 1e-9);
}

#[test]
fn any_tree_of_joints_round_trips_bit_for_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    for unit in Unit::ALL.repeat(10) {
        let mut assembly = Assembly::new(unit);
        let size = 10f64.powi(random.i32(-4..7));
        let mut instances = Vec::new();
        for (index, kind) in JointKind::ALL.into_iter().enumerate() {
            let [a, b, pose] = [(); 3].map(|()| {
                let [translation, rotation] =
                    [size, 6.0].map(|size| Vector::from_fn(|_, _| size * (random.f64() - 0.5)));
                Pose::new(translation, rotation)
            });
            let name = format!("{index} {}", random.char(..));
            instances.push(assembly.add_instance(Instance::named(&name), pose).unwrap());
            if index > 0 {
                let a = JointEnd::new(instances[random.usize(..index)], a);
                let b = JointEnd::new(instances[index], b);
                let kind =
                    if let JointKind::Screw(_) = kind { JointKind::Screw(ScrewJoint { pitch: size }) } else { kind };
                let joint =
                    Joint { name: Some(name), tag: random.u64(..), flip: random.bool(), ..Joint::new(kind, a, b) };
                let values = Vec::from_iter(kind.values().iter().map(|&value| (value, 20.0 * random.f64() - 10.0)));
                assembly.add_joint(joint, &values).unwrap();
            }
        }
        for _ in ["as it was built", "solved"] {
            let document = AssemblyDocument::from(assembly.clone());
            assert_eq!(read(&write(&document)).unwrap(), document);
            assert!(assembly.solve(&Control::default()).unwrap().ok);
        }
    }
}

#[test]
fn reading_and_writing_can_be_cancelled_while_running() {
    let cancel = Cancel::default();
    let document = Document::Assembly(crate::shapes::nested_bricks().into());
    let control = Control { cancel: Some(&cancel), progress: Some(&|_| cancel.cancel()), threads: 1 };
    for format in [Format::Urdf, Format::Step, Format::Glb] {
        cancel.reset();
        let export = document.export(format, Path::new("a"), &SaveOptions::default(), &control);
        assert!(matches!(export, Err(ExchangeError::Cancelled(_))), "{format:?}");
    }
    let table = r#"{"mateline": 1, "kind": "dh", "convention": "standard", "rows": [{}]}"#;
    for (text, format) in [(table, Format::Json), (r#"<robot><link name="a"/></robot>"#, Format::Urdf)] {
        cancel.reset();
        let loaded = mateline_exchange::load(text.as_bytes(), format, Path::new("a"), &[], &control);
        assert!(matches!(loaded, Err(ExchangeError::Cancelled(_))), "{format:?}");
    }
}

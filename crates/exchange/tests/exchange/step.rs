//! Checks of the text of STEP files. `cargo xtask oracles` reads such files with OpenCASCADE.

use mateline_assembly::{Assembly, ExactShape, Instance, Part};
use mateline_base::Control;
use mateline_exchange::{ExchangeError, to_step};
use mateline_geom::{Pose, Unit, Vector};

use crate::shapes::nested_bricks;

fn export_step(assembly: &Assembly, unit: Unit) -> Result<String, ExchangeError> {
    to_step(assembly, unit, &Control::default()).map(|export| String::from_utf8(export.bytes).unwrap())
}

fn export_with_embedded_step(text: &str) -> Result<String, ExchangeError> {
    let mut assembly = Assembly::default();
    let part = Part { name: Some("bought".into()), exact: Some(ExactShape::Text(text.into())), ..Part::default() };
    let part = assembly.add_part(part).ok();
    for name in ["one", "two"] {
        assembly.add_instance(Instance { part, ..Instance::named(name) }, Pose::identity()).unwrap();
    }
    export_step(&assembly, Unit::Millimetre)
}

#[test]
fn a_part_is_written_once_and_placed_in_its_sub_assembly() {
    let text = export_step(&nested_bricks(), Unit::Centimetre).unwrap();
    assert_eq!(
        ["=FACETED_BREP(", "=FACE_SURFACE(", "=NEXT_ASSEMBLY"].map(|pattern| text.matches(pattern).count()),
        [1, 6, 3]
    );
    assert!(text.is_ascii() && !text.contains("spare"));
    insta::assert_snapshot!(text);
}

#[test]
fn an_exact_shape_keeps_its_numbers_and_its_unit() {
    let source = export_step(&nested_bricks(), Unit::Inch).unwrap();
    let text =
        export_with_embedded_step(&format!("\u{feff}{}", source.replace('\n', " /* pattern's #1; */\r\n"))).unwrap();
    for point in source.lines().filter_map(|line| line.split_once("=CARTESIAN_POINT")) {
        assert!(text.contains(point.1), "{point:?}");
    }
    assert_eq!(["'INCH'", "=FACETED_BREP(", ",'bought',"].map(|pattern| text.matches(pattern).count()), [1, 1, 1]);
}

#[test]
fn malformed_exact_shape_is_rejected_with_its_line() {
    let source = export_step(&nested_bricks(), Unit::Inch).unwrap();
    let malformed = ["solid x", &source[..2000], &source.replace("\n#1=", "\n#0="), &source.replace("\n#2=", "\n#1=")];
    let messages = malformed.map(|text| export_with_embedded_step(text).unwrap_err().to_string());
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn assembly_without_shapes_is_rejected() {
    assert!(matches!(export_step(&Assembly::default(), Unit::Metre), Err(ExchangeError::Unwritable(_))));
}

#[test]
fn sub_assemblies_share_a_product_unless_their_poses_differ() {
    let bricks = nested_bricks();
    let mut assembly = Assembly::default();
    for (index, name) in ["left", "middle", "right"].into_iter().enumerate() {
        let pose = Pose::new(Vector::new(1e3, 0.1, 7.0) * index as f64, Vector::new(0.3, 0.2, 0.1) * index as f64);
        assembly.add_subassembly(&bricks, Instance::named(name), pose).unwrap();
    }
    let counts = |assembly: &Assembly| {
        let text = export_step(assembly, Unit::Millimetre).unwrap();
        ["=PRODUCT(", "=PRODUCT('left'", "=PRODUCT('arm'", "=NEXT_ASSEMBLY"]
            .map(|pattern| text.matches(pattern).count())
    };
    assert_eq!(counts(&assembly), [4, 1, 1, 6]);
    let arm = assembly.find_instance("right/arm").unwrap();
    assembly.set_pose(arm, assembly.pose(arm).unwrap() * Pose::translation(1e-6, 0.0, 0.0)).unwrap();
    assert_eq!(counts(&assembly), [5, 1, 1, 8]);
}

#[test]
fn the_strings_of_an_exact_shape_become_ascii() {
    let source = export_step(&nested_bricks(), Unit::Inch).unwrap();
    let text = export_with_embedded_step(&source.replace("'plain'", r"'Größe \S\' 1'")).unwrap();
    assert!(text.contains(r"'Gr\X2\00F6\X0\\X2\00DF\X0\e \X\A7 1'") && text.is_ascii());
}

use mateline_geom::{Point, Pose, Unit, Vector};
use mateline_io::resolver::load_mesh;
use mateline_io::{MeshError, MeshFormat, to_obj, to_stl};
use mateline_mesh::{RoundedMesh, compute_area, compute_volume, estimate_quantization_error, transform_mesh};

use crate::{CONTROL, compute_bounds, fuzz_reader, list_corners, make_box, parse};

const FACET: &str = "solid a vertex\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 0.1 0 0\nvertex 0 +2.E0 0\n\
                     endloop\nendfacet\nendsolid a vertex\n";

fn parse_in_millimetres(text: impl AsRef<[u8]>, format: MeshFormat) -> Result<RoundedMesh, MeshError> {
    parse(text, format, Unit::Millimetre)
}

#[test]
fn obj_is_lossless_and_stl_error_is_bounded() {
    let pose = Pose::new(Vector::new(100.1, 1e-9, 3.0), Vector::new(0.1, 0.2, 0.3));
    let mesh = transform_mesh(&make_box([0.0; 3], [1.0; 3]), &pose, [1.0; 3]).unwrap();
    let directory = tempfile::tempdir().unwrap();
    let [obj, stl] =
        [("größe 1.OBJ", to_obj(&mesh, CONTROL)), ("a.Stl", to_stl(&mesh, CONTROL))].map(|(name, bytes)| {
            std::fs::write(directory.path().join(name), bytes.unwrap()).unwrap();
            load_mesh(&directory.path().join(name), Unit::Inch, CONTROL).unwrap()
        });
    assert_eq!((&obj.mesh, obj.rounding), (&mesh, 0.0));
    let max_error = list_corners(&stl.mesh)
        .as_flattened()
        .iter()
        .zip(list_corners(&mesh).as_flattened())
        .map(|(a, b)| (a - b).amax())
        .fold(0.0, f64::max);
    assert!(0.0 < max_error && max_error <= stl.rounding && stl.rounding < 1e-5);
}

#[test]
fn quantization_error_is_estimated_from_digits() {
    let of = |x, y| estimate_quantization_error(&[Point::origin(), Point::new(x, y, 0.0)]);
    assert_eq!([of(100000.0, 2.5), of(300.1, 9.995), of(1.0 / 3.0, 1.0)], [0.0; 3]);
    let far = |side: f64| estimate_quantization_error(&[Point::new(7e6, 0.0, 0.0), Point::new(7e6 + side, side, side)]);
    assert_eq!([far(10.0), far(10.5), far(10.3)], [0.0; 3]);
    assert!(far(10.005) <= 5e-4);
    assert!((5e-5..7e-5).contains(&of(123.4568, 1.0)));
    assert!((5e-7..6e-7).contains(&of(0.012346, 0.000001)));
}

#[test]
fn a_binary_stl_may_start_with_solid() {
    let mut bytes = to_stl(&make_box([0.0; 3], [1.0, 2.0, 3.0]), CONTROL).unwrap();
    bytes[..8].copy_from_slice(b"solid a\n");
    for padding in [0, 1, 340] {
        assert_eq!(
            compute_volume(
                &parse_in_millimetres([&bytes[..], &vec![0; padding]].concat(), MeshFormat::Stl).unwrap().mesh
            ),
            6.0
        );
    }
    assert_eq!(
        parse_in_millimetres(&bytes[..400], MeshFormat::Stl).unwrap_err().to_string(),
        "the header counts 12 triangles, but the file holds 6"
    );
}

#[test]
fn ascii_stl_keeps_f64_precision_in_any_encoding() {
    let expected = parse_in_millimetres(FACET, MeshFormat::Stl).unwrap();
    assert_eq!(compute_bounds(&expected.mesh)[1], [0.1, 2.0, 0.0]);
    let wide = format!("\u{feff}{FACET}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        FACET.to_uppercase().into_bytes(),
        format!("\u{feff}{FACET}").replace('\n', "\r\n").into_bytes(),
        wide,
        FACET.replace('\n', " ").into_bytes(),
        FACET.replace("end", "end ").into_bytes(),
        FACET.replace('\n', "\r").into_bytes(),
        format!("{FACET}\0\0\u{1a}").into_bytes(),
    ] {
        assert_eq!(parse_in_millimetres(bytes, MeshFormat::Stl).unwrap(), expected);
    }
    assert_eq!(parse_in_millimetres(FACET.repeat(2), MeshFormat::Stl).unwrap().mesh.triangles().len(), 2);
}

#[test]
fn obj_faces_may_be_concave_continued_and_negatively_indexed() {
    let text =
        b"# \xe9\nmtllib gone.mtl\nv 2 1 0\nv 1 1 0 # notch\nv 1 2 0\ng b\nv 0 2 0\nv 0 0 0\nv 2 0 0 1 0 0\nvt 0\n\
                 l 1 2 3\nf 1/1 2/1 3/1 \\\n 4/1 -2/1 -1/1\n";
    for text in [text.to_vec(), text.map(|byte| if byte == b'\n' { b'\r' } else { byte }).to_vec()] {
        assert_eq!(compute_area(&parse_in_millimetres(text, MeshFormat::Obj).unwrap().mesh), 3.0);
    }
}

#[test]
fn obj_faces_may_precede_vertices_and_unused_vertices_are_dropped() {
    let mesh =
        parse_in_millimetres("F 1//1 2 4\nV 0 0 0 1\nv +1. 0 0\n\u{feff}v 1e9 0 0\nv\t0 .2E1 0", MeshFormat::Obj)
            .unwrap()
            .mesh;
    assert_eq!(compute_bounds(&mesh), [[0.0; 3], [1.0, 2.0, 0.0]]);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let errors = [
        parse_in_millimetres(FACET.replace("0.1", "0,1"), MeshFormat::Stl),
        parse_in_millimetres(FACET.replace("0.1", "nan"), MeshFormat::Stl),
        parse_in_millimetres(FACET.replace("endsolid a vertex", ""), MeshFormat::Stl),
        parse_in_millimetres("<html>", MeshFormat::Stl),
        parse_in_millimetres("", MeshFormat::Stl),
        parse_in_millimetres("# a\n\nv 0 0 0\nv 1,5 0 0\nv 0 1 0\nf 1 2 3", MeshFormat::Obj),
        parse_in_millimetres("v 0 0 0\nf 1 2 3", MeshFormat::Obj),
        parse_in_millimetres("v 0 0 0\r\nf 1 0 1", MeshFormat::Obj),
        parse_in_millimetres("v 0 0\n", MeshFormat::Obj),
        parse_in_millimetres("v\u{a0}0 0 0\n", MeshFormat::Obj),
        parse_in_millimetres(FACET.replace("endloop", ""), MeshFormat::Stl),
        parse_in_millimetres([&[0; 80][..], &[1, 0, 0, 0], &[0xff; 50]].concat(), MeshFormat::Stl),
        parse_in_millimetres([&[0; 80][..], &[0xff; 54]].concat(), MeshFormat::Stl),
        parse_in_millimetres("v 0 0 0", MeshFormat::Obj),
        load_mesh("part.step".as_ref(), Unit::Metre, CONTROL),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"));
}

#[test]
fn mutated_files_never_panic() {
    let mesh = make_box([0.0; 3], [1.0; 3]);
    assert!(fuzz_reader(FACET.as_bytes(), MeshFormat::Stl) > 0);
    assert!(fuzz_reader(&to_stl(&mesh, CONTROL).unwrap(), MeshFormat::Stl) > 0);
    assert!(fuzz_reader(&to_obj(&mesh, CONTROL).unwrap(), MeshFormat::Obj) > 0);
}

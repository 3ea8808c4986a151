use std::io::{Cursor, Write};

use approx::assert_relative_eq;
use mateline_geom::Unit;
use mateline_io::MeshFormat;
use mateline_io::resolver::load_mesh;
use mateline_mesh::{compute_area, compute_volume};

use crate::{CONTROL, compute_bounds, fuzz_reader, parse};

const COLLADA: &str = r##"<?xml version="1.0"?>
<COLLADA><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="f" count="999999999">0 0 0 2 0 0 2 1 0 0 1 0</float_array>
<technique_common><accessor source="#f" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<polylist><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist></mesh></geometry></library_geometries>
<library_nodes><node id="n"><translate>1 0 0</translate><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="w">
<node><matrix>1 0 0 0 0 1 0 0 0 0 1 5 0 0 0 1</matrix><rotate>0 0 1 90</rotate><instance_node url="#n"/></node>
<node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>"##;

#[test]
fn collada_transforms_each_instance_and_converts_its_unit() {
    let mesh = parse(COLLADA.as_bytes(), MeshFormat::Collada, Unit::Millimetre).unwrap().mesh;
    assert_relative_eq!(compute_area(&mesh), 400.0, epsilon = 1e-12);
    assert_relative_eq!(
        compute_bounds(&mesh).as_flattened(),
        [-10.0, 0.0, 0.0, 20.0, 30.0, 50.0].as_slice(),
        epsilon = 1e-12
    );
}

#[test]
fn cyclic_collada_node_is_rejected() {
    let cyclic = COLLADA.replace("<translate>1 0 0</translate>", r##"<instance_node url="#n"/>"##);
    let error = parse(cyclic.as_bytes(), MeshFormat::Collada, Unit::Metre).unwrap_err();
    assert_eq!(error.to_string(), "65 levels of nodes are more than the limit of 64");
}

fn build_gltf(uri: &str) -> (String, Vec<u8>) {
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],
        "nodes":[{{"translation":[0,0,5],"children":[1]}},{{"scale":[-2,1,1],"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}},
                     {{"bufferView":1,"componentType":5121,"count":12,"type":"SCALAR"}}],
        "bufferViews":[{{"buffer":0,"byteLength":48}},{{"buffer":0,"byteOffset":48,"byteLength":12}}],
        "buffers":[{{{uri}"byteLength":60}}]}}"#
    );
    let positions =
        [0_u8, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1].into_iter().flat_map(|value| f32::from(value).to_le_bytes());
    (json, positions.chain([0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]).collect())
}

fn build_glb() -> Vec<u8> {
    let (json, buffer) = build_gltf("");
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let json_size = size(json.len());
    let total = size(88 + json.len());
    [&b"glTF"[..], &size(2), &total, &json_size, b"JSON", json.as_bytes(), &size(60), b"BIN\0", &buffer].concat()
}

#[test]
fn gltf_is_the_same_from_each_kind_of_buffer() {
    use base64::Engine;
    let binary = parse(build_glb(), MeshFormat::Gltf, Unit::Metre).unwrap();
    assert_eq!(
        (compute_volume(&binary.mesh), compute_bounds(&binary.mesh)),
        (2.0, [[-6.0, 0.0, 5.0], [0.0, 2.0, 6.0]])
    );

    let (json, buffer) = build_gltf(r#""uri":"my%20data.bin","#);
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("my data.bin"), &buffer).unwrap();
    std::fs::write(directory.path().join("a.gltf"), json).unwrap();
    assert_eq!(load_mesh(&directory.path().join("a.gltf"), Unit::Metre, CONTROL).unwrap(), binary);

    let data = base64::prelude::BASE64_STANDARD.encode(buffer);
    let (json, _) = build_gltf(&format!(r#""uri":"data:application/octet-stream;base64,{data}","#));
    assert_eq!(parse(json.as_bytes(), MeshFormat::Gltf, Unit::Metre).unwrap(), binary);
}

/// Builds a 3MF archive, with `old` replaced by `new` in each part.
fn build_3mf(old: &str, new: &str) -> Vec<u8> {
    let parts = [
        (
            "_rels/.rels",
            r#"<Relationships><Relationship Target="/3D/A.model" Type="http://x/3dmodel"/></Relationships>"#,
        ),
        (
            "3D/a.model",
            r#"<model unit="centimeter"><resources><object id="1"><components>
            <component p:path="/3D/b.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 0"/></components></object>
            </resources><build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 5"/></build></model>"#,
        ),
        (
            "3D/b.model",
            r#"<model><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="3" y="0" z="0"/>
            <vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="1"/></vertices><triangles><triangle v1="0" v2="2" v3="1"/>
            <triangle v1="0" v2="1" v3="3"/><triangle v1="1" v2="2" v3="3"/><triangle v1="2" v2="0" v3="3"/></triangles>
            </mesh></object></resources></model>"#,
        ),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.replace(old, new).as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn threemf_follows_components_into_other_parts() {
    let mesh = parse(build_3mf("", ""), MeshFormat::ThreeMf, Unit::Millimetre).unwrap().mesh;
    assert_eq!((compute_volume(&mesh), compute_bounds(&mesh)), (1000.0, [[-20.0, 0.0, 50.0], [0.0, 30.0, 60.0]]));
}

#[test]
fn equivalent_collada_encodings_give_the_same_mesh() {
    let expected = parse(COLLADA, MeshFormat::Collada, Unit::Millimetre).unwrap().mesh;
    let numbers = "0 0 0 2 0 0 2 1 0 0 1 0";
    let accessor = r#"stride="3"/>"#;
    let params = r#"stride="4"><param/><param name="X"/><param name="Y"/><param name="Z"/></accessor>"#;
    let texts = [
        COLLADA.replace(numbers, "7 0 0 0 7 2 0 0 7 2 1 0 7 0 1 0").replace(accessor, params),
        COLLADA.replace(numbers, "7 0 0 0 7 2 0 0 7 2 1 0 7 0 1 0").replace(accessor, r#"stride="4" offset="1"/>"#),
        COLLADA.replace(numbers, "0 0 0 .02 0 0 .02 .01 0 0 .01 0").replace("<mesh>", "<asset><unit/></asset><mesh>"),
        COLLADA.replace("<translate>1 0 0</translate>", "<lookat>1 0 0 1 0 -3 0 1 0</lookat>"),
        COLLADA.replace("9 1 9 2", "-1 1<!-- x --> -1&#32;2"),
        COLLADA.replace("id=\"g\"", "id='a&amp;ä'").replace("#g", "#a%26%C3%A4"),
    ];
    let latin = texts[5].replace("?>", " encoding='ISO-8859-1'?>").chars().map(|character| character as u8).collect();
    let wide = format!("\u{feff}{}", texts[5]).encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin, wide]) {
        let mesh = parse(bytes, MeshFormat::Collada, Unit::Millimetre).unwrap().mesh;
        assert_relative_eq!(
            compute_bounds(&mesh).as_flattened(),
            compute_bounds(&expected).as_flattened(),
            epsilon = 1e-12
        );
        assert_relative_eq!(compute_area(&mesh), 400.0, epsilon = 1e-12);
    }
}

fn edited_gltf(old: &str, new: &str) -> Result<mateline_geom::Mesh, mateline_io::MeshError> {
    use base64::Engine;
    let data = base64::prelude::BASE64_STANDARD.encode(build_gltf("").1);
    let (json, _) = build_gltf(&format!(r#""uri":"data:application/gltf-buffer;base64,{data}","#));
    assert!(json.contains(old));
    parse(json.replace(old, new), MeshFormat::Gltf, Unit::Metre).map(|file| file.mesh)
}

#[test]
fn gltf_accepts_all_forms_in_its_specification() {
    let expected = edited_gltf("", "").unwrap();
    let scenes = r#""scenes":[{"nodes":[0]}],"#;
    for (old, new) in [
        (r#""count":12"#, r#""count":1.2e1"#),
        (
            scenes,
            r#""scene":1,"scenes":[{},{"nodes":[0]}],"animations":[{"channels":[{"target":{"path":"pointer"}}]}],"#,
        ),
        (scenes, ""),
    ] {
        assert_eq!(edited_gltf(old, new).unwrap(), expected, "{new}");
    }
    assert_eq!(compute_bounds(&edited_gltf("[0,0,5]", "[0,0,1000.1]").unwrap())[0][2], 1000.1);
    // The second index is 2, so the third vertex becomes a copy of the second.
    let sparse = r#""sparse":{"count":1,"indices":{"bufferView":1,"byteOffset":1,"componentType":5121},
        "values":{"bufferView":0,"byteOffset":12}},"count":4"#;
    assert_eq!(compute_bounds(&edited_gltf(r#""count":4"#, sparse).unwrap()), [[-6.0, 0.0, 5.0], [0.0, 0.0, 6.0]]);
}

#[test]
fn unsupported_geometry_features_are_rejected() {
    let gltfs = [
        (r#""mesh":0"#, r#""mesh":0,"skin":0"#),
        (r#""mesh":0"#, r#""mesh":0,"weights":[0,1]"#),
        (r#""mesh":0"#, r#""mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{}}"#),
        (r#""scenes""#, r#""extensionsRequired":["KHR_draco_mesh_compression"],"scenes""#),
        (r#""2.0""#, r#""3.0""#),
        (r#""count":12"#, r#""count":11"#),
        (r#""count":4"#, r#""count":4000000000"#),
    ];
    let packages = [
        ("<model ", r#"<model xmlns:s="http://x/slice/2015/07" requiredextensions="s" "#),
        ("<model>", r#"<model unit="inch">"#),
        ("</resources>", r#"<object id="1"/></resources>"#),
        ("transform=\"1", "transform=1"),
        (r#"x="3""#, r#"x="3,5""#),
        (r#"v3="1""#, r#"v3="4""#),
        ("/3D/b", "/3D/c"),
    ];
    let errors = gltfs
        .map(|(old, new)| edited_gltf(old, new).unwrap_err())
        .into_iter()
        .chain(packages.map(|(old, new)| parse(build_3mf(old, new), MeshFormat::ThreeMf, Unit::Metre).unwrap_err()))
        .chain([parse(&build_glb()[..build_glb().len() - 1], MeshFormat::Gltf, Unit::Metre).unwrap_err()]);
    insta::assert_snapshot!(String::from_iter(errors.map(|error| format!("{error}\n"))));
}

#[test]
fn mutated_files_never_panic() {
    for (bytes, format) in [
        (COLLADA.into(), MeshFormat::Collada),
        (build_glb(), MeshFormat::Gltf),
        (build_3mf("", ""), MeshFormat::ThreeMf),
    ] {
        let small = std::thread::Builder::new().stack_size(256 << 10);
        assert!(small.spawn(move || fuzz_reader(&bytes, format)).unwrap().join().unwrap() > 0);
    }
}

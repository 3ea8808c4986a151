//! Reading, writing and repairing meshes.

use std::fmt::Write as _;
use std::io::{Cursor, Write as _};

use anyhow::Result;
use mateline_base::Control;
use mateline_exchange::{Recording, to_glb};
use mateline_geom::{Mesh, Pose, Unit};
use mateline_io::{MeshFormat, parse_mesh, to_obj, to_stl};
use mateline_mesh::{RepairedMesh, RoundedMesh, repair_mesh};

use super::scenes::{Scene, ball};
use crate::harness::*;

type Writer = fn(&Mesh) -> Result<Vec<u8>>;

const FILES: [(&str, MeshFormat, Writer); 6] = [
    ("binary STL", MeshFormat::Stl, |mesh| Ok(to_stl(mesh, &Control::default())?)),
    ("text STL", MeshFormat::Stl, text_stl),
    ("OBJ", MeshFormat::Obj, |mesh| Ok(to_obj(mesh, &Control::default())?)),
    ("glTF", MeshFormat::Gltf, glb),
    ("3MF", MeshFormat::ThreeMf, threemf),
    ("COLLADA", MeshFormat::Collada, collada),
];

pub fn run(bench: &mut Bench) {
    for triangles in [100_000, 1_000_000] {
        for (name, format, write) in FILES {
            bench.workload(format!("mesh/read/{name}/{triangles}"), |row| {
                let mesh = ball(triangles)?;
                let bytes = write(&mesh)?;
                let whole = |(): &mut (), file: RoundedMesh| {
                    require(file.mesh.triangles().len() == mesh.triangles().len(), "all are read")
                };
                row.time(
                    Interface::Rust,
                    repeat(
                        || Ok(()),
                        |()| Ok(parse_mesh(&bytes, format, Unit::Millimetre, &Control::default())?),
                        whole,
                    )?,
                );
                Ok(())
            });
        }
        for (_, format, write) in [FILES[0], FILES[2]] {
            bench.workload(format!("mesh/write/{format}/{triangles}"), |row| {
                let mesh = ball(triangles)?;
                let whole = |(): &mut (), bytes: Vec<u8>| {
                    require(
                        parse_mesh(&bytes, format, Unit::Millimetre, &Control::default())?.mesh.triangles().len()
                            == mesh.triangles().len(),
                        "all are written",
                    )
                };
                row.time(Interface::Rust, repeat(|| Ok(()), |()| write(&mesh), whole)?);
                Ok(())
            });
        }
        bench.workload(format!("mesh/repair/unwelded and partly inside out/{triangles}"), |row| {
            let mesh = ball(triangles)?;
            let positions: Vec<_> = mesh.triangles().iter().flat_map(|&triangle| mesh.corners(triangle)).collect();
            let corners = |index: u32| {
                if index.is_multiple_of(7) { [0, 2, 1] } else { [0, 1, 2] }.map(|corner| 3 * index + corner)
            };
            let soup = Mesh::new(positions, (0..mesh.triangles().len() as u32).map(corners).collect())?;
            let solid = |(): &mut (), it: RepairedMesh| {
                require(it.report.shells == 1 && it.report.open_triangles == 0, "it is one solid")
            };
            row.time(
                Interface::Rust,
                repeat(|| Ok(()), |()| Ok(repair_mesh(&soup, 0.0, &Control::default())?), solid)?,
            );
            Ok(())
        });
    }
}

fn text_stl(mesh: &Mesh) -> Result<Vec<u8>> {
    let mut text = String::from("solid\n");
    for &triangle in mesh.triangles() {
        text += "facet normal 0 0 0\nouter loop\n";
        mesh.corners(triangle)
            .iter()
            .try_for_each(|at| writeln!(text, "vertex {:.6e} {:.6e} {:.6e}", at.x, at.y, at.z))?;
        text += "endloop\nendfacet\n";
    }
    Ok((text + "endsolid\n").into())
}

fn glb(mesh: &Mesh) -> Result<Vec<u8>> {
    let scene = Scene { meshes: vec![mesh.clone()], instances: vec![(0, Pose::identity())], clashes: Vec::new() };
    Ok(to_glb(&scene.assembly()?, &Recording::default(), &Control::default())?)
}

fn threemf(mesh: &Mesh) -> Result<Vec<u8>> {
    let mut model = String::from(r#"<model><resources><object id="1"><mesh><vertices>"#);
    mesh.positions()
        .iter()
        .try_for_each(|at| writeln!(model, r#"<vertex x="{:.6}" y="{:.6}" z="{:.6}"/>"#, at.x, at.y, at.z))?;
    model += "</vertices><triangles>";
    mesh.triangles().iter().try_for_each(|[a, b, c]| writeln!(model, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#))?;
    model += r#"</triangles></mesh></object></resources><build><item objectid="1"/></build></model>"#;
    let relationships = r#"<Relationships><Relationship Target="/a.model" Type="/3dmodel"/></Relationships>"#;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("_rels/.rels", relationships), ("a.model", &model)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

fn collada(mesh: &Mesh) -> Result<Vec<u8>> {
    let positions: String = mesh.positions().iter().map(|at| format!("{:.6} {:.6} {:.6} ", at.x, at.y, at.z)).collect();
    let corners: String = mesh.triangles().as_flattened().iter().map(|vertex| format!("{vertex} ")).collect();
    let text = format!(
        r##"<COLLADA><library_geometries><geometry id="g"><mesh><source id="s"><float_array id="f">{positions}</float_array>
        <technique_common><accessor source="#f" stride="3"/></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
        <triangles><input semantic="VERTEX" source="#v" offset="0"/><p>{corners}</p></triangles></mesh></geometry>
        </library_geometries><library_visual_scenes><visual_scene><node><instance_geometry url="#g"/></node></visual_scene>
        </library_visual_scenes></COLLADA>"##
    );
    Ok(text.into())
}

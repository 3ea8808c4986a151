#![no_main]

use std::io::{Cursor, Write};

use mateline_io::MeshFormat;
use zip::write::{SimpleFileOptions, ZipWriter};

const RELATIONS: &str = r#"<Relationships><Relationship Target="/3D/3dmodel.model" Id="a"
    Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        return mateline_fuzz::mesh(bytes, MeshFormat::ThreeMf);
    }
    // The fuzzer would seldom get an archive's checksums right, so parts with zeros between them are packed for it.
    let (mut archive, mut parts) = (ZipWriter::new(Cursor::new(Vec::new())), bytes.splitn(3, |&byte| byte == 0));
    for (name, usual) in [("3D/3dmodel.model", ""), ("3D/b.model", ""), ("_rels/.rels", RELATIONS)] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(parts.next().unwrap_or(usual.as_bytes())).unwrap();
    }
    mateline_fuzz::mesh(&archive.finish().unwrap().into_inner(), MeshFormat::ThreeMf);
});

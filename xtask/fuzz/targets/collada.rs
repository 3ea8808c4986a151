#![no_main]

use mateline_io::MeshFormat;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mateline_fuzz::mesh(bytes, MeshFormat::Collada));

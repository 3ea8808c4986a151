#![no_main]

use mateline_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mateline_fuzz::mesh(bytes, Format::Stl));

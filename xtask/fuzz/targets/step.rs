#![no_main]

use mateline_assembly::{ExactShape, Part};

libfuzzer_sys::fuzz_target!(|text: &str| {
    mateline_fuzz::export(Part { exact: Some(ExactShape::Text(text.into())), ..Part::default() });
});

#![no_main]

use std::path::Path;

use mateline_exchange::{Document, Format, SaveOptions};
use mateline_base::Control;

fn written(document: &Document) -> Vec<u8> {
    document.export(Format::Json, Path::new("out.json"), &SaveOptions::default(), &Control::default()).unwrap().bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, control) = (Path::new("in.json"), Control::default());
    // Neither reading a document, nor writing it, nor solving it opens the files that it names.
    let Ok(mut document) = Document::from_json(bytes, file, &control) else { return };
    let text = written(&document);
    assert_eq!(text, written(&Document::from_json(&text, file, &control).expect("what was written reads back")));
    match &mut document {
        Document::Sketch(document) => drop(document.sketch.diagnose(&control)),
        Document::Assembly(document) => {
            let _ = document.assembly.solve(&control);
            document.steps.iter().for_each(|step| drop(step.apply(&mut document.assembly, &control)));
            let _ = document.assembly.diagnose(&control);
        }
    }
});

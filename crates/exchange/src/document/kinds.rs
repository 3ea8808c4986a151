//! The list of document kinds, from which reading and the JSON Schema are dispatched.

use std::path::Path;

use mateline_base::{Control, limits};
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::assembly::{AssemblyBody, AssemblyDocument};
use super::body::{DocumentBody, FORMAT_VERSION};
use super::dh::DhBody;
use super::envelope::DocumentSource;
use super::json_path::DocumentError;
use super::sketch::{SketchBody, SketchDocument};
use crate::error::ExchangeError;
use crate::json;

const KINDS: &[Kind] = &[Kind::new::<SketchBody>(), Kind::new::<AssemblyBody>(), Kind::new::<DhBody>()];

struct Kind {
    name: &'static str,
    read: fn(&DocumentSource) -> Result<Document, ExchangeError>,
    build_schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Kind {
    const fn new<B: DocumentBody<Model: Into<Document>>>() -> Self {
        Self { name: B::KIND, read: |source| source.read_model::<B>().map(Into::into), build_schema: B::json_schema }
    }
}

/// A model, with the edit steps that its file lists.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one value per file")]
pub enum Document {
    /// A sketch.
    Sketch(SketchDocument),
    /// An assembly or a robot.
    Assembly(AssemblyDocument),
}

impl From<SketchDocument> for Document {
    fn from(document: SketchDocument) -> Self {
        Self::Sketch(document)
    }
}

impl From<AssemblyDocument> for Document {
    fn from(document: AssemblyDocument) -> Self {
        Self::Assembly(document)
    }
}

impl Document {
    /// Parses a document. Error messages name `file`, and paths in the document are relative to its directory.
    pub fn from_json(bytes: &[u8], file: &Path, control: &Control) -> Result<Self, ExchangeError> {
        limits::check_count("bytes", bytes.len(), limits::MAX_FILE_BYTES)
            .map_err(|error| ExchangeError::in_file(file, error))?;
        limits::check_memory("bytes", bytes.len(), 8)?;
        let text = json::decode(bytes, file)?;
        let source = DocumentSource { text: &text, file, control: *control };
        let kind_name = source.read_kind()?;
        let Some(kind) = KINDS.iter().find(|kind| kind.name == kind_name) else {
            let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
            let cause = format!("unknown kind {kind_name:?}; the kinds are {}", names.join(", "));
            return Err(source.locate_error(DocumentError::new(cause).at("kind")));
        };
        (kind.read)(&source)
    }
}

/// Returns the JSON Schema of every kind of document.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut kind_schemas = Vec::new();
    for kind in KINDS {
        let mut body = (kind.build_schema)(&mut generator).to_value();
        body["properties"]["$schema"] = json!({"type": "string"});
        body["properties"]["mateline"] = json!({"description": "The version of the format.", "const": FORMAT_VERSION});
        body["properties"]["kind"] = json!({"const": kind.name});
        kind_schemas.push(body);
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Mateline document",
        "required": ["mateline", "kind"],
        "oneOf": kind_schemas,
        "definitions": generator.take_definitions(true),
    })
}

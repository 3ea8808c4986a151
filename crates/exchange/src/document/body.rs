//! The trait that each kind of document implements, and the serialisation of a whole document.

use std::path::Path;

use mateline_base::Control;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::formatter;
use super::json_path::DocumentError;

/// The value of the `mateline` key that is written, and the only one that is read.
pub(super) const FORMAT_VERSION: u32 = 1;

/// The keys of one kind of document, apart from the header keys `mateline`, `kind` and `$schema`.
///
/// The type and every struct in it use `#[serde(deny_unknown_fields)]`. Their doc comments become the schema's
/// descriptions.
pub(crate) trait DocumentBody: Serialize + DeserializeOwned + JsonSchema {
    /// The value of the `kind` key.
    const KIND: &str;

    /// The model that the document describes.
    type Model;

    /// Validates the document and builds its model. Paths are relative to `directory`.
    fn build(self, directory: &Path, control: &Control) -> Result<Self::Model, DocumentError>;
}

/// Serialises `body` with its header, one item per line. Every number round-trips exactly.
pub(crate) fn write_document<B: DocumentBody>(body: &B) -> String {
    #[derive(Serialize)]
    struct BodyWithHeader<'a, B> {
        mateline: u32,
        kind: &'a str,
        #[serde(flatten)]
        body: &'a B,
    }
    formatter::format_json(&BodyWithHeader { mateline: FORMAT_VERSION, kind: B::KIND, body })
}

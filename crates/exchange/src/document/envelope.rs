//! Parses a document's header and body, and locates errors in its text.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use mateline_base::Control;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::body::{DocumentBody, FORMAT_VERSION};
use super::item_limits::{ItemCountCheck, MAX_UNCHECKED_BYTES};
use super::json_path::DocumentError;
use crate::error::ExchangeError;
use crate::json;

const HEADER_KEYS: [&str; 3] = ["$schema", "mateline", "kind"];

#[derive(Deserialize)]
#[serde(expecting = "a Mateline document")]
struct Header {
    mateline: f64,
    kind: String,
}

/// A document's text, and the file that error messages name.
pub(super) struct DocumentSource<'a> {
    pub text: &'a str,
    pub file: &'a Path,
    pub control: Control<'a>,
}

impl DocumentSource<'_> {
    /// Checks the format version, and returns the value of the `kind` key.
    pub fn read_kind(&self) -> Result<String, ExchangeError> {
        let Header { mateline: version, kind } = self.parse()?;
        if version != f64::from(FORMAT_VERSION) {
            let cause =
                format!("the document is of version {version}, and this Mateline reads version {FORMAT_VERSION}");
            return Err(self.locate_error(DocumentError::new(cause).at("mateline")));
        }
        Ok(kind)
    }

    /// Checks the item counts, parses the body as `B`, and builds its model.
    pub fn read_model<B: DocumentBody>(&self) -> Result<B::Model, ExchangeError> {
        if self.text.len() > MAX_UNCHECKED_BYTES {
            self.parse::<ItemCountCheck>()?;
        }
        let BodyWithoutHeader(body) = self.parse::<BodyWithoutHeader<B>>()?;
        let model = body.build(self.file.parent().unwrap_or(Path::new("")), &self.control);
        self.control.check_cancelled()?;
        model.map_err(|error| self.locate_error(error))
    }

    /// Adds the file, the line and the column to `error`.
    pub fn locate_error(&self, error: DocumentError) -> ExchangeError {
        let (line, column) = error.find_line_and_column(self.text);
        self.make_error(line, column, &error.format_path(), error.cause)
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, ExchangeError> {
        self.control.check_cancelled()?;
        serde_json::from_str(self.text).map_err(|error| {
            // Tracking the path is slow, so the text is parsed again with tracking only after a failure.
            let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(self.text));
            let path = tracked.err().map_or_default(|error| error.path().to_string());
            let cause = json::describe_error(&error, self.text);
            self.make_error(error.line(), error.column().max(1), path.trim_matches(['.', '?']), cause)
        })
    }

    fn make_error(&self, line: usize, column: usize, json_path: &str, cause: String) -> ExchangeError {
        let location = format!(":{line}:{column}{}{json_path}", if json_path.is_empty() { "" } else { ": " });
        ExchangeError::Content { file: self.file.into(), location, cause }
    }
}

/// Deserialises a body from an object that also has the header keys.
struct BodyWithoutHeader<B>(B);

impl<'de, B: Deserialize<'de>> Deserialize<'de> for BodyWithoutHeader<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(BodyWithoutHeader(PhantomData)).map(Self)
    }
}

impl<'de, B: Deserialize<'de>> Visitor<'de> for BodyWithoutHeader<PhantomData<B>> {
    type Value = B;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a Mateline document")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<B, A::Error> {
        B::deserialize(MapAccessDeserializer::new(HeaderFilter(map)))
    }
}

struct HeaderFilter<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for HeaderFilter<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.0.next_key::<String>()? {
            if !HEADER_KEYS.contains(&key.as_str()) {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.0.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

//! Validation errors with a JSON path, and the search for that path in the text.

use std::fmt::{self, Display};

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// A validation error in well-formed JSON. Its path grows as the error propagates outward.
///
/// `?` converts any error to this type. [`PathContext`] adds the path: `add(joint).at_item("joints", index)?`.
#[derive(Debug)]
pub struct DocumentError {
    pub(crate) cause: String,
    /// The JSON path, innermost segment first.
    segments: Vec<PathSegment>,
}

#[derive(Debug)]
enum PathSegment {
    Key(String),
    Index(usize),
}

impl DocumentError {
    /// Creates an error with an empty path.
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), segments: Vec::new() }
    }

    /// Prepends `key` to the path.
    pub fn at(mut self, key: &str) -> Self {
        self.segments.push(PathSegment::Key(key.into()));
        self
    }

    /// Prepends `key[index]` to the path.
    pub fn at_item(mut self, key: &str, index: usize) -> Self {
        self.segments.push(PathSegment::Index(index));
        self.at(key)
    }

    /// Prepends `noun` and `id` to the message, unless it already quotes `id`.
    pub fn for_item(mut self, noun: &str, id: &str) -> Self {
        let quoted = format!("{id:?}");
        if !self.cause.contains(&quoted) {
            self.cause = format!("{noun} {quoted}: {}", self.cause);
        }
        self
    }

    /// Returns the path as text, such as `joints[3].a`.
    pub(super) fn format_path(&self) -> String {
        let segments = self.segments.iter().rev().map(|segment| match segment {
            PathSegment::Key(key) => format!(".{key}"),
            PathSegment::Index(index) => format!("[{index}]"),
        });
        segments.collect::<String>().trim_start_matches('.').into()
    }

    /// Returns the position in `text` of the value at the path, or else of the end of its innermost existing ancestor.
    pub(super) fn find_line_and_column(&self, text: &str) -> (usize, usize) {
        let error = PathLocator(&self.segments).deserialize(&mut serde_json::Deserializer::from_str(text)).err();
        error.map_or((1, 1), |error| (error.line(), error.column()))
    }
}

impl<E: std::error::Error> From<E> for DocumentError {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Applies the [`DocumentError`] methods of the same names to the error of a `Result`.
pub trait PathContext<T> {
    fn at(self, key: &str) -> Result<T, DocumentError>;
    fn at_item(self, key: &str, index: usize) -> Result<T, DocumentError>;
    fn for_item(self, noun: &str, id: &str) -> Result<T, DocumentError>;
}

impl<T, E: Into<DocumentError>> PathContext<T> for Result<T, E> {
    fn at(self, key: &str) -> Result<T, DocumentError> {
        self.map_err(|error| error.into().at(key))
    }

    fn at_item(self, key: &str, index: usize) -> Result<T, DocumentError> {
        self.map_err(|error| error.into().at_item(key, index))
    }

    fn for_item(self, noun: &str, id: &str) -> Result<T, DocumentError> {
        self.map_err(|error| error.into().for_item(noun, id))
    }
}

/// Follows a path and fails at its end, because serde_json reports a position only in an error.
struct PathLocator<'a>(&'a [PathSegment]);

impl<'de> DeserializeSeed<'de> for PathLocator<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0.last() {
            Some(_) => deserializer.deserialize_any(self),
            None => deserializer.deserialize_unit(self),
        }
    }
}

impl<'de> Visitor<'de> for PathLocator<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let (Some((PathSegment::Key(expected_key), rest)), Some(key)) =
            (self.0.split_last(), map.next_key::<String>()?)
        {
            if key == *expected_key {
                map.next_value_seed(PathLocator(rest))?
            } else {
                map.next_value::<IgnoredAny>().map(drop)?
            }
        }
        Err(de::Error::custom("no such key"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let Some((&PathSegment::Index(index), rest)) = self.0.split_last() {
            for _ in 0..index {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(PathLocator(rest))?;
        }
        Err(de::Error::custom("no such item"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_path_is_located_in_the_text() {
        let text = "{\"a\": [1],\n\"joints\": [\n{\"id\": 1},\n{\"id\": 2,\n\"b\": \"x\"}\n]}";
        let item = DocumentError::new("").at_item("joints", 1);
        let key = DocumentError::new("").at("b").at_item("joints", 1);
        let absent = DocumentError::new("").at("b").at_item("joints", 0);
        assert_eq!([&item, &key, &absent].map(|error| error.find_line_and_column(text).0), [4, 5, 3]);
        assert_eq!(key.format_path(), "joints[1].b");
    }
}

//! Start tags, and the parsing of their attributes.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use crate::text::{self, ParseError, quote_excerpt};

/// A key and its unescaped value.
pub(super) type Attribute<'a> = (&'a str, Cow<'a, str>);

/// The start tag of an element.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    /// The qualified name, including any namespace prefix.
    pub name: &'a str,
    /// The one-based line on which the tag starts.
    pub line: usize,
    pub(super) attributes: &'a [Attribute<'a>],
}

impl<'a> Tag<'a> {
    /// Creates an error at this tag. The message is the tag followed by `predicate`, such as `<joint> has no type`.
    pub fn make_error(&self, predicate: impl Display) -> ParseError {
        let name = self.attribute("name").map_or_default(|name| format!(" name={}", quote_excerpt(name)));
        ParseError::new(self.line, format_args!("<{}{name}> {predicate}", quote_excerpt(self.name).trim_matches('"')))
    }

    /// Creates an error at this tag, for content that failed validation with `error`.
    pub fn make_validation_error(&self, error: impl Display) -> ParseError {
        self.make_error(format_args!("is invalid: {error}"))
    }

    /// Returns the key and the value of each attribute.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.attributes.iter().map(|(key, value)| (*key, &**value))
    }

    /// Returns the value of the attribute `key`.
    #[inline]
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes().find(|(candidate, _)| *candidate == key).map(|(_, value)| value)
    }

    /// Returns the value of the attribute `key`, or an error if it is absent.
    pub fn required_attribute(&self, key: &str) -> Result<&'a str, ParseError> {
        self.attribute(key).ok_or_else(|| self.make_missing_error(key))
    }

    /// Parses the attribute `key` as `COUNT` floats, none of which may be NaN.
    pub fn parse_floats<const COUNT: usize>(&self, key: &str) -> Result<Option<[f64; COUNT]>, ParseError> {
        self.parse_with(key, text::parse_floats)
    }

    /// Like [`Self::parse_floats`], but an absent attribute is an error.
    pub fn parse_required_floats<const COUNT: usize>(&self, key: &str) -> Result<[f64; COUNT], ParseError> {
        self.parse_floats(key)?.ok_or_else(|| self.make_missing_error(key))
    }

    /// Parses the attribute `key` as one float, which may not be NaN.
    pub fn parse_float(&self, key: &str) -> Result<Option<f64>, ParseError> {
        Ok(self.parse_floats(key)?.map(|[value]| value))
    }

    /// Parses the attribute `key` as a number of any type. An absent attribute gives `default`, or else an error.
    #[inline]
    pub fn parse<Number: FromStr>(&self, key: &str, default: Option<Number>) -> Result<Number, ParseError> {
        let value = self.parse_with(key, |value| text::parse_number(value.trim_ascii()))?;
        value.or(default).ok_or_else(|| self.make_missing_error(key))
    }

    #[inline]
    fn parse_with<T>(&self, key: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, ParseError> {
        let Some(value) = self.attribute(key) else { return Ok(None) };
        parse(value)
            .map(Some)
            .map_err(|cause| self.make_error(format_args!("has {key}={}: {cause}", quote_excerpt(value))))
    }

    fn make_missing_error(&self, key: &str) -> ParseError {
        self.make_error(format_args!("has no {key}"))
    }
}

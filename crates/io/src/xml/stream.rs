//! A pull parser that checks well-formedness and tracks line numbers.

use std::borrow::Cow;

use mateline_base::{Cancelled, Control, limits};
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::tag::{Attribute, Tag};
use crate::text::{ParseError, count_line_breaks, format_error_chain};

pub(crate) enum Token<'a> {
    Start { name: &'a str, line: usize },
    Text(Cow<'a, str>),
    End,
}

/// Reads the tokens of a document. An empty-element tag gives a start token and an end token.
pub(crate) struct Tokenizer<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    line: usize,
    /// The name and the line of each element that is open.
    open_elements: Vec<(&'a str, usize)>,
    /// The attributes of the latest start tag.
    pub(super) attributes: Vec<Attribute<'a>>,
    has_root: bool,
    has_pending_end: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(text);
        // Exporters leave ampersands unescaped in text such as an author's name.
        reader.config_mut().allow_dangling_amp = true;
        Self {
            text,
            reader,
            line: 1,
            open_elements: Vec::new(),
            attributes: Vec::new(),
            has_root: false,
            has_pending_end: false,
        }
    }

    /// Returns the tag of the latest [`Token::Start`], whose fields are `name` and `line`.
    pub fn tag<'b>(&'b self, name: &'b str, line: usize) -> Tag<'b> {
        Tag { name, line, attributes: &self.attributes }
    }

    pub fn next_token<Error: From<ParseError> + From<Cancelled>>(
        &mut self,
        control: &Control,
    ) -> Result<Option<Token<'a>>, Error> {
        if std::mem::take(&mut self.has_pending_end) {
            self.open_elements.pop();
            return Ok(Some(Token::End));
        }
        loop {
            control.check_cancelled()?;
            let start = self.reader.buffer_position() as usize;
            let line = self.line;
            let event = self.reader.read_event().map_err(|error| ParseError::new(line, format_error_chain(&error)))?;
            self.line += count_line_breaks(&self.text[start..self.reader.buffer_position() as usize]);
            self.has_pending_end = matches!(event, Event::Empty(_));
            return Ok(Some(match event {
                Event::Start(tag) | Event::Empty(tag) => self.read_start_tag(&tag, start + 1, line)?,
                Event::End(_) => {
                    self.open_elements.pop();
                    Token::End
                }
                Event::Text(content) => Token::Text(content.into_inner()),
                Event::CData(content) => Token::Text(content.into_inner()),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    Token::Text(escape::unescape(&reference).unwrap_or(Cow::from(&reference)).into_owned().into())
                }
                // Entities allow exponential expansion, and the inclusion of external files.
                Event::DocType(content) if content.contains("<!ENTITY") => {
                    return Err(ParseError::new(line, "the file declares entities, which are not expanded").into());
                }
                Event::Eof => {
                    self.attributes.clear();
                    return match self.open_elements.pop() {
                        Some((name, line)) => {
                            Err(self.tag(name, line).make_error("is never closed; the file is truncated").into())
                        }
                        None if self.has_root => Ok(None),
                        None => Err(ParseError::new(line, "there is no XML element").into()),
                    };
                }
                _ => continue,
            }));
        }
    }

    /// Borrows the name and the attributes of `tag` from the source text at `offset`, which outlives `tag`.
    fn read_start_tag(&mut self, tag: &BytesStart, offset: usize, line: usize) -> Result<Token<'a>, ParseError> {
        let content = &self.text[offset..][..tag.len()];
        let name = &content[..tag.name().0.len()];
        self.attributes.clear();
        for attribute in Attributes::new(content, name.len()) {
            let malformed = |error: &dyn std::error::Error| {
                self.tag(name, line).make_error(format_args!("is not well-formed: {}", format_error_chain(error)))
            };
            let attribute = attribute.map_err(|error| malformed(&error))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| malformed(&error))?;
            self.attributes.push((attribute.key.0, value));
        }
        if std::mem::replace(&mut self.has_root, true) && self.open_elements.is_empty() {
            return Err(self.tag(name, line).make_error("is a second root element"));
        }
        self.open_elements.push((name, line));
        limits::check_count("levels of elements", self.open_elements.len(), limits::MAX_NESTING_DEPTH)
            .map_err(|error| ParseError::new(line, error))?;
        Ok(Token::Start { name, line })
    }
}

//! Formats a document with one line per top-level key and per item, which keeps diffs small.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The root object and its lists span several lines. Deeper values stay on one line.
const MAX_MULTILINE_DEPTH: usize = 2;

pub(super) fn format_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(&mut bytes, ItemPerLineFormatter::default()))
        .expect("all keys are strings");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

#[derive(Default)]
struct ItemPerLineFormatter {
    depth: usize,
    is_empty: bool,
}

impl ItemPerLineFormatter {
    fn begin_container<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.is_empty = true;
        writer.write_all(bracket)
    }

    fn begin_element<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.is_empty = false;
        match (self.depth <= MAX_MULTILINE_DEPTH, is_first) {
            (true, _) => write!(writer, "{}\n{:2$}", if is_first { "" } else { "," }, "", 2 * self.depth),
            (false, true) => Ok(()),
            (false, false) => writer.write_all(b", "),
        }
    }

    fn end_container<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_empty) && self.depth < MAX_MULTILINE_DEPTH {
            write!(writer, "\n{:1$}", "", 2 * self.depth)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for ItemPerLineFormatter {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_container(writer, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_element(writer, is_first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_container(writer, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_container(writer, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_element(writer, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_container(writer, b"}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_item_is_on_its_own_line() {
        let text = super::format_json(&serde_json::json!({"a": [], "b": [{"at": [1.5, 2], "on": []}, 3]}));
        assert_eq!(text, "{\n  \"a\": [],\n  \"b\": [\n    {\"at\": [1.5, 2], \"on\": []},\n    3\n  ]\n}\n");
    }
}

//! XML output.

use mateline_io::text::format_shortest;
use mateline_io::xml::replace_invalid_characters;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, Event};

/// An element, with its attributes and its children.
#[derive(Clone)]
pub(super) struct ElementBuilder {
    start_tag: BytesStart<'static>,
    pub children: Vec<ElementBuilder>,
}

impl ElementBuilder {
    pub fn new(name: &'static str) -> Self {
        Self { start_tag: BytesStart::new(name), children: Vec::new() }
    }

    /// Adds an attribute. Characters that XML cannot represent become U+FFFD.
    pub fn with_attribute(mut self, key: &str, text: &str) -> Self {
        self.start_tag.push_attribute((key, replace_invalid_characters(text).as_str()));
        self
    }

    /// Adds an attribute that lists `values`, each in the shortest form that round-trips.
    pub fn with_floats(self, key: &str, values: &[f64]) -> Self {
        self.with_attribute(key, &Vec::from_iter(values.iter().copied().map(format_shortest)).join(" "))
    }

    /// Adds an attribute if `value` is present.
    pub fn with_optional_float(self, key: &str, value: Option<f64>) -> Self {
        match value {
            Some(value) => self.with_floats(key, &[value]),
            None => self,
        }
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }
}

/// Serialises a document, one child of its root at a time.
pub(super) struct DocumentWriter {
    writer: Writer<Vec<u8>>,
    root_tag: BytesStart<'static>,
}

impl DocumentWriter {
    /// Writes the declaration and the start tag of `root`.
    pub fn new(root: ElementBuilder) -> Self {
        let mut document =
            Self { writer: Writer::new_with_indent(Vec::new(), ' ', 2), root_tag: root.start_tag.clone() };
        document.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        document.write_event(Event::Start(root.start_tag));
        document
    }

    pub fn write_element(&mut self, ElementBuilder { start_tag, children }: &ElementBuilder) {
        if children.is_empty() {
            return self.write_event(Event::Empty(start_tag.borrow()));
        }
        self.write_event(Event::Start(start_tag.borrow()));
        for child in children {
            self.write_element(child);
        }
        self.write_event(Event::End(start_tag.to_end()));
    }

    /// Returns the number of bytes written so far.
    pub fn byte_count(&self) -> usize {
        self.writer.get_ref().len()
    }

    /// Closes the root, and returns the document in UTF-8.
    pub fn finish(mut self) -> Vec<u8> {
        self.write_event(Event::End(self.root_tag.to_end().into_owned()));
        let mut bytes = self.writer.into_inner();
        bytes.push(b'\n');
        bytes
    }

    fn write_event(&mut self, event: Event) {
        self.writer.write_event(event).expect("writing to a Vec cannot fail");
    }
}

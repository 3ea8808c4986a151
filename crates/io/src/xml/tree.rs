//! A document tree, stored in pre-order in flat arrays that borrow from the source text.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use mateline_base::{Cancelled, Control};

use super::stream::{Token, Tokenizer};
use super::tag::{Attribute, Tag};
use crate::text::ParseError;

/// The elements of a document, in document order.
pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    attributes: Vec<Attribute<'a>>,
}

struct Node<'a> {
    name: &'a str,
    content: Cow<'a, str>,
    line: u32,
    attributes: Range<u32>,
    /// The index after the last descendant.
    end: u32,
}

/// One element of a [`Tree`]. It dereferences to its [`Tag`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree<'a>,
    index: usize,
    tag: Tag<'a>,
}

impl<'a> Tree<'a> {
    /// Parses `text`, which has at most [`MAX_FILE_BYTES`](mateline_base::limits::MAX_FILE_BYTES).
    pub fn parse<Error: From<ParseError> + From<Cancelled>>(text: &'a str, control: &Control) -> Result<Self, Error> {
        let mut tokenizer = Tokenizer::new(text);
        let mut open_indices = Vec::new();
        let mut nodes = Vec::<Node>::new();
        let mut attributes = Vec::new();
        while let Some(token) = tokenizer.next_token::<Error>(control)? {
            let node_count = nodes.len();
            match token {
                Token::Start { name, line } => {
                    let reserved =
                        nodes.try_reserve(1).and_then(|()| attributes.try_reserve(tokenizer.attributes.len()));
                    reserved.map_err(|error| ParseError::new(line, error))?;
                    let first = attributes.len() as u32;
                    attributes.append(&mut tokenizer.attributes);
                    let attributes = first..attributes.len() as u32;
                    nodes.push(Node { name, content: "".into(), line: line as u32, attributes, end: 0 });
                    open_indices.push(node_count);
                }
                Token::Text(text) if open_indices.last().is_some_and(|&last| last + 1 == node_count) => {
                    nodes[node_count - 1].content += text
                }
                Token::Text(_) => {}
                Token::End => {
                    if let Some(index) = open_indices.pop() {
                        nodes[index].end = node_count as u32;
                    }
                }
            }
        }
        Ok(Self { nodes, attributes })
    }

    /// Returns the root element.
    pub fn root(&self) -> Element<'_> {
        self.element(0)
    }

    fn element(&self, index: usize) -> Element<'_> {
        let Node { name, line, attributes, .. } = &self.nodes[index];
        let attributes = &self.attributes[attributes.start as usize..attributes.end as usize];
        Element { tree: self, index, tag: Tag { name, line: *line as usize, attributes } }
    }
}

impl<'a> Element<'a> {
    /// Returns the element's index in document order, which identifies it.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns the text content before the first child element.
    pub fn content(&self) -> &'a str {
        &self.tree.nodes[self.index].content
    }

    /// Returns the child elements.
    pub fn children(&self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        let tree = self.tree;
        let end = tree.nodes[self.index].end as usize;
        let next = move |index: usize| Some(index).filter(|&index| index < end);
        std::iter::successors(next(self.index + 1), move |&index| next(tree.nodes[index].end as usize))
            .map(|index| tree.element(index))
    }

    /// Returns this element and its descendants, in pre-order.
    pub fn subtree(&self) -> impl Iterator<Item = Self> + use<'a> {
        let tree = self.tree;
        (self.index..tree.nodes[self.index].end as usize).map(|index| tree.element(index))
    }

    /// Returns the child elements called `name`.
    pub fn children_named(&self, name: &'static str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.children().filter(move |child| child.name == name)
    }

    /// Returns the first child element called `name`.
    pub fn child(&self, name: &'static str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// Like [`Self::child`], but an absent child is an error.
    pub fn required_child(&self, name: &'static str) -> Result<Self, ParseError> {
        self.child(name).ok_or_else(|| self.make_error(format_args!("has no <{name}>")))
    }
}

impl<'a> Deref for Element<'a> {
    type Target = Tag<'a>;

    fn deref(&self) -> &Tag<'a> {
        &self.tag
    }
}

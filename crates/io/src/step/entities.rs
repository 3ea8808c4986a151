//! The entity instances of a file, indexed by their numbers.

use rustc_hash::FxHashMap;

use super::syntax::{Statement, split_entity};
use crate::text::ParseError;

/// An entity instance.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    /// The one-based line on which it starts.
    pub line: usize,
    /// The text after `#NUMBER=`.
    pub text: &'a str,
}

/// The entity instances of a file, in file order.
pub struct EntityTable<'a> {
    entities: Vec<Entity<'a>>,
    index_by_number: FxHashMap<u64, usize>,
}

impl<'a> EntityTable<'a> {
    /// Collects the entity instances among `statements`. A malformed or duplicate number is an error.
    pub fn new(statements: &'a [Statement]) -> Result<Self, ParseError> {
        let mut entities = Vec::new();
        let mut index_by_number = FxHashMap::default();
        for &Statement { line, ref text } in statements {
            let Some(numbered) = text.strip_prefix('#') else { continue };
            let parts = numbered.split_once('=').and_then(|(number, text)| Some((number.parse().ok()?, text)));
            let (number, text) = parts.ok_or_else(|| ParseError::new(line, "an entity should start with #NUMBER="))?;
            if index_by_number.insert(number, entities.len()).is_some() {
                return Err(ParseError::new(line, format_args!("there is already an entity #{number}")));
            }
            entities.push(Entity { line, text });
        }
        Ok(Self { entities, index_by_number })
    }

    /// Returns the entities. The other methods take and return indices into this slice.
    pub fn entities(&self) -> &[Entity<'a>] {
        &self.entities
    }

    /// Returns the index of the entity that `reference`, such as `#12`, names.
    pub fn find_reference(&self, reference: &str) -> Option<usize> {
        self.index_by_number.get(&reference.strip_prefix('#')?.parse().ok()?).copied()
    }

    /// Returns the index of the entity that an argument of the entity at `entity_index` references.
    pub fn follow_argument(&self, entity_index: usize, argument_index: usize) -> Option<usize> {
        self.find_reference(split_entity(self.entities[entity_index].text).1.get(argument_index)?)
    }

    /// Returns the indices of the entities whose text starts with one of `prefixes`.
    pub fn find_by_prefix(&self, prefixes: &[&str]) -> impl Iterator<Item = usize> {
        (0..self.entities.len())
            .filter(|&index| prefixes.iter().any(|prefix| self.entities[index].text.starts_with(prefix)))
    }
}

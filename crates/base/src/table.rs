//! A copy-on-write arena with an index by name.

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Id};

/// An item that may have a name.
pub trait Named: Clone {
    /// The name, which is the item's `id` in a document.
    fn name(&self) -> Option<&str>;
}

impl<T: Named> Named for Arc<T> {
    fn name(&self) -> Option<&str> {
        T::name(self)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Store<T> {
    arena: Arena<T>,
    names: FxHashMap<Box<str>, Id<T>>,
}

/// The items of one kind in a model. It dereferences to its [`Arena`], and clones share storage until one writes.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(Arc<Store<T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Arc::new(Store { arena: Arena::default(), names: FxHashMap::default() }))
    }
}

impl<T> Deref for Table<T> {
    type Target = Arena<T>;

    #[inline]
    fn deref(&self) -> &Arena<T> {
        &self.0.arena
    }
}

impl<T: Named> Table<T> {
    /// Returns the id of the item called `name`.
    pub fn find(&self, name: &str) -> Option<Id<T>> {
        self.0.names.get(name).copied()
    }

    /// Returns the item, other than `id`, that already has the name of `item`.
    pub fn find_name_conflict(&self, id: Option<Id<T>>, item: &T) -> Option<Id<T>> {
        self.find(item.name()?).filter(|&other| Some(other) != id)
    }

    /// Replaces the item `id` by `item`, or appends `item` if `id` is `None`. Its name must be unique.
    pub fn insert_or_replace(&mut self, id: Option<Id<T>>, item: T) -> Id<T> {
        let Store { arena, names } = Arc::make_mut(&mut self.0);
        let id = match id {
            Some(id) => {
                std::mem::replace(&mut arena[id], item).name().map(|old| names.remove(old));
                id
            }
            None => arena.insert(item),
        };
        names.extend(arena[id].name().map(|name| (name.into(), id)));
        id
    }

    /// Returns the item for modification. The caller must not change its name.
    pub fn get_mut(&mut self, id: Id<T>) -> &mut T {
        &mut Arc::make_mut(&mut self.0).arena[id]
    }

    /// Removes the item, if it exists.
    pub fn remove(&mut self, id: Id<T>) {
        let Store { arena, names } = Arc::make_mut(&mut self.0);
        if let Some(name) = arena.remove(id).as_ref().and_then(T::name) {
            names.remove(name);
        }
    }

    /// Removes every item that satisfies `predicate`.
    pub fn remove_if(&mut self, predicate: impl Fn(Id<T>, &T) -> bool) {
        let ids: Vec<_> = self.iter().filter(|&(id, item)| predicate(id, item)).map(|(id, _)| id).collect();
        for id in ids {
            self.remove(id);
        }
    }
}

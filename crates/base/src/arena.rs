//! A generational arena with typed ids and insertion order.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::{cmp, fmt};

/// Identifies one item of an [`Arena`] and of that arena's clones. It becomes invalid when the item is removed.
pub struct Id<T> {
    index: u32,
    generation: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    /// A slot is retired after this many items, so that an id and its owner tag pack into 64 bits.
    pub const MAX_GENERATIONS: u32 = 1 << 16;

    /// Creates an id from `index` and `generation`, without checking that an item has it.
    pub const fn from_parts(index: u32, generation: u32) -> Self {
        Self { index, generation, item: PhantomData }
    }

    /// The item's slot: an index, below [`Arena::slot_count`], for arrays that are kept beside the arena.
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// How many items had the slot before.
    pub const fn generation(self) -> u32 {
        self.generation
    }

    fn key(self) -> (u32, u32) {
        (self.index, self.generation)
    }
}

// Deriving these would require the same traits of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.key().cmp(&other.key())
    }
}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation {
            0 => write!(formatter, "#{}", self.index),
            generation => write!(formatter, "#{}v{generation}", self.index),
        }
    }
}

/// Terminates the doubly linked list that records the insertion order.
const END: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
struct Slot<T> {
    item: Option<T>,
    generation: u32,
    previous: u32,
    next: u32,
}

/// Items in insertion order. Insertion, lookup and removal take constant time.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena<T> {
    slots: Vec<Slot<T>>,
    free_slots: Vec<u32>,
    first: u32,
    last: u32,
    len: usize,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free_slots: Vec::new(), first: END, last: END, len: 0 }
    }
}

impl<T> Arena<T> {
    /// Returns the item count.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One more than the largest [`Id::index`] so far.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Appends `item`.
    pub fn insert(&mut self, item: T) -> Id<T> {
        let index = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { item: None, generation: 0, previous: END, next: END });
            self.slots.len() as u32 - 1
        });
        self.slots[index as usize].item = Some(item);
        self.link(self.last, index);
        self.link(index, END);
        self.len += 1;
        Id::from_parts(index, self.slots[index as usize].generation)
    }

    /// Removes and returns the item, if it exists.
    pub fn remove(&mut self, id: Id<T>) -> Option<T> {
        self.get(id)?;
        let slot = &mut self.slots[id.index()];
        let (item, previous, next) = (slot.item.take(), slot.previous, slot.next);
        slot.generation += 1;
        if slot.generation < Id::<T>::MAX_GENERATIONS {
            self.free_slots.push(id.index);
        }
        self.link(previous, next);
        self.len -= 1;
        item
    }

    /// Returns the item, if it exists.
    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.slots.get(id.index()).filter(|slot| slot.generation == id.generation)?.item.as_ref()
    }

    /// Returns the item, if it exists.
    #[inline]
    pub fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        self.slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation)?.item.as_mut()
    }

    /// The items and their ids, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> + Clone {
        let mut next = self.first;
        std::iter::from_fn(move || {
            let slot = self.slots.get(next as usize)?;
            let id = Id::from_parts(std::mem::replace(&mut next, slot.next), slot.generation);
            Some((id, slot.item.as_ref()?))
        })
    }

    /// The ids of the `count` items that were added last, newest first.
    pub fn newest(&self, count: usize) -> impl Iterator<Item = Id<T>> {
        let indices = std::iter::successors(Some(self.last), |&index| Some(self.slots.get(index as usize)?.previous));
        indices.take(count.min(self.len)).map(|index| Id::from_parts(index, self.slots[index as usize].generation))
    }

    /// The items, in the order of their slots.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.item.as_mut())
    }

    fn link(&mut self, previous: u32, next: u32) {
        *self.slots.get_mut(previous as usize).map_or(&mut self.first, |slot| &mut slot.next) = next;
        *self.slots.get_mut(next as usize).map_or(&mut self.last, |slot| &mut slot.previous) = previous;
    }
}

/// Panics on an invalid id, so it is for ids that the model has validated.
impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.get(id).expect("the id was validated")
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        self.get_mut(id).expect("the id was validated")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_slot_keeps_the_order_and_rejects_the_stale_id() {
        let mut arena = Arena::default();
        let [a, b, _] = ['a', 'b', 'c'].map(|letter| arena.insert(letter));
        assert_eq!(arena.remove(a), Some('a'));
        let d = arena.insert('d');
        assert_eq!((d.index(), arena.get(a)), (a.index(), None));
        assert_eq!((arena.remove(b), arena.remove(b)), (Some('b'), None));
        assert_eq!(arena.iter().map(|(_, letter)| letter).collect::<String>(), "cd");
    }

    #[test]
    fn a_slot_is_retired_after_its_last_generation() {
        let mut arena = Arena::default();
        for _ in 0..Id::<()>::MAX_GENERATIONS {
            let id = arena.insert(());
            arena.remove(id);
        }
        assert_eq!(arena.insert(()), Id::from_parts(1, 0));
    }
}

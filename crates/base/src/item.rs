//! The items of a model, and the errors that name them. Sketches and assemblies share both.

use std::fmt;
use std::sync::Arc;

use crate::arena::Id;
use crate::control::Cancelled;
use crate::limits;
use crate::table::{Named, Table};
use crate::value_error::ValueError;

/// A kind of item that a model stores in a [`Table`].
pub trait Item: Named {
    /// The noun for one item in messages.
    const NOUN: &'static str;
    /// The noun for several items in messages.
    const PLURAL: &'static str;
    /// The maximum item count in one model.
    const MAX_COUNT: usize;
    /// The number of items that every model starts with, which do not count towards [`Self::MAX_COUNT`].
    const BUILT_IN_COUNT: usize = 0;
}

impl<T: Item> Item for Arc<T> {
    const NOUN: &'static str = T::NOUN;
    const PLURAL: &'static str = T::PLURAL;
    const MAX_COUNT: usize = T::MAX_COUNT;
    const BUILT_IN_COUNT: usize = T::BUILT_IN_COUNT;
}

/// An item as a message names it: `joint "hinge"`, `joint #3`, or `the new joint` before it has an id.
///
/// `ItemId` is the model's enum over the ids of all its kinds of item.
#[derive(Clone, Debug, PartialEq)]
pub struct Label<ItemId> {
    /// The item's id, unless it was rejected before it got one.
    pub id: Option<ItemId>,
    text: Box<str>,
}

impl<ItemId> Label<ItemId> {
    /// Creates the label of an item of type `T`.
    pub fn new<T: Item>(id: Option<Id<T>>, name: Option<&str>) -> Self
    where
        ItemId: From<Id<T>>,
    {
        Self { id: id.map(ItemId::from), text: format_label(T::NOUN, id, name).into() }
    }
}

/// Formats the text of a [`Label`].
fn format_label<T>(noun: &str, id: Option<Id<T>>, name: Option<&str>) -> String {
    match (name, id) {
        (Some(name), _) => format!("{noun} {name:?}"),
        (None, Some(id)) => format!("{noun} {id:?}"),
        (None, None) => format!("the new {noun}"),
    }
}

impl<ItemId> fmt::Display for Label<ItemId> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A rejected call on a model. The model is unchanged.
///
/// `Cause` is the model's own enum of validation errors.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum ModelError<ItemId, Cause> {
    #[error("{item}: {cause}")]
    InvalidItem { item: Label<ItemId>, cause: Box<Cause> },
    #[error("there is no {0}")]
    UnknownItem(Label<ItemId>),
    #[error("{0} already exists")]
    DuplicateName(Label<ItemId>),
    /// An argument that belongs to no item.
    #[error("{0}")]
    InvalidArgument(Box<Cause>),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl<ItemId, Cause> ModelError<ItemId, Cause> {
    /// Creates the error for an `item` that failed validation.
    pub fn invalid_item(item: Label<ItemId>, cause: impl Into<Cause>) -> Self {
        Self::InvalidItem { item, cause: Box::new(cause.into()) }
    }

    /// Returns the item that the error is about.
    pub fn item(&self) -> Option<&Label<ItemId>> {
        match self {
            Self::InvalidItem { item, .. } | Self::UnknownItem(item) | Self::DuplicateName(item) => Some(item),
            Self::InvalidArgument(_) | Self::Cancelled(_) => None,
        }
    }

    /// Returns the validation error, if that is why the call failed.
    pub fn cause(&self) -> Option<&Cause> {
        match self {
            Self::InvalidItem { cause, .. } | Self::InvalidArgument(cause) => Some(cause),
            Self::UnknownItem(_) | Self::DuplicateName(_) | Self::Cancelled(_) => None,
        }
    }
}

impl<ItemId, Cause: From<ValueError>> From<ValueError> for ModelError<ItemId, Cause> {
    fn from(error: ValueError) -> Self {
        Self::InvalidArgument(Box::new(error.into()))
    }
}

impl<T: Item> Table<T> {
    /// Returns the label of `id`, whether or not its item still exists.
    pub fn get_label<ItemId: From<Id<T>>>(&self, id: Id<T>) -> Label<ItemId> {
        Label::new(Some(id), self.get(id).and_then(T::name))
    }

    /// Returns the item of `id`, or [`ModelError::UnknownItem`].
    #[inline]
    pub fn try_get<ItemId: From<Id<T>>, Cause>(&self, id: Id<T>) -> Result<&T, ModelError<ItemId, Cause>> {
        self.get(id).ok_or_else(|| ModelError::UnknownItem(self.get_label(id)))
    }

    /// Checks that `item` may replace the item `replaced`, or be appended if that is `None`: the id exists, the count
    /// stays within [`Item::MAX_COUNT`], and the name is unique.
    pub fn validate_insert<ItemId: From<Id<T>>, Cause: From<ValueError>>(
        &self,
        replaced: Option<Id<T>>,
        item: &T,
    ) -> Result<(), ModelError<ItemId, Cause>> {
        match replaced {
            Some(id) => _ = self.try_get::<ItemId, Cause>(id)?,
            None => limits::check_count(T::PLURAL, (self.len() + 1).saturating_sub(T::BUILT_IN_COUNT), T::MAX_COUNT)?,
        }
        match self.find_name_conflict(replaced, item) {
            Some(other) => Err(ModelError::DuplicateName(self.get_label(other))),
            None => Ok(()),
        }
    }
}

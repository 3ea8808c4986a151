//! The identity of the five kinds of item.

use mateline_base::{Item, Named, limits};

use crate::model::instance::{Instance, InstanceId};
use crate::model::joint::{Joint, JointId};
use crate::model::mate::{Mate, MateId};
use crate::model::part::{Part, PartId};
use crate::model::relation::{Relation, RelationId};

/// Identifies any item of an assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum ItemId {
    Part(PartId),
    Instance(InstanceId),
    Joint(JointId),
    Mate(MateId),
    Relation(RelationId),
}

/// An item as a message names it: `joint "hinge"`, `joint #3` or `the new joint`.
pub type Label = mateline_base::Label<ItemId>;

macro_rules! impl_item {
    ($item:ident, $id:ty, $noun:literal) => {
        impl Named for $item {
            fn name(&self) -> Option<&str> {
                self.name.as_deref()
            }
        }

        impl Item for $item {
            const NOUN: &'static str = $noun;
            const PLURAL: &'static str = concat!($noun, "s");
            const MAX_COUNT: usize = limits::MAX_ASSEMBLY_ITEMS;
        }

        impl From<$id> for ItemId {
            fn from(id: $id) -> Self {
                Self::$item(id)
            }
        }
    };
}

impl_item!(Part, PartId, "part");
impl_item!(Instance, InstanceId, "instance");
impl_item!(Joint, JointId, "joint");
impl_item!(Mate, MateId, "mate");
impl_item!(Relation, RelationId, "relation");

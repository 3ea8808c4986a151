//! Instances: the occurrences of parts and sub-assemblies.

use mateline_base::Id;

use crate::model::part::{Colour, PartId};

/// Identifies an instance of an assembly.
pub type InstanceId = Id<Instance>;

/// One occurrence of a part, or a sub-assembly: an instance that others have as their `parent`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    /// Unique in the whole assembly. Inside a sub-assembly it is by convention a path: `left/arm`.
    pub name: Option<String>,
    /// An integer for the host's use.
    pub tag: u64,
    /// The part that supplies the shapes and the named features.
    pub part: Option<PartId>,
    /// The sub-assembly that contains the instance.
    pub parent: Option<InstanceId>,
    /// Overrides the part's colours, and applies to children that have no colour.
    pub colour: Option<Colour>,
    /// Whether the instance is fixed to its parent, or to the world if it has no parent.
    pub fixed: bool,
    /// Whether the instance is excluded, with its children and every joint and mate on them.
    pub suppressed: bool,
    /// Whether the children can move relative to each other. Otherwise they form one rigid body.
    pub flexible: bool,
}

impl Instance {
    /// Creates a free instance without a part.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}

//! The compiled system: equal parameters are substituted, and the rest is split into connected components.

mod compiled;
mod component;
mod decomposition;
mod regions;
mod substitution;
mod subsystem;

pub use compiled::CompiledSystem;
pub use component::Component;
pub use regions::Regions;
pub use substitution::SubstitutionMode;
pub use subsystem::{Subsystem, SubsystemSource};

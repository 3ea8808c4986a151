//! Assemblies: add parts, instances, joints, mates and relations, and then solve, set, drag or diagnose. Edits move
//! nothing until one of these four.

// Blank lines keep this order, which is that of the header.
mod items;

mod feature;

mod shape;

mod part;

mod instance;

mod joint;

mod mate;

mod relation;

mod value;

mod outcome;

mod diagnosis;

pub use diagnosis::*;
pub use feature::*;
pub use instance::*;
pub use items::*;
pub use joint::*;
pub use mate::*;
pub use outcome::*;
pub use part::*;
pub use relation::*;
pub use shape::*;
pub use value::*;

//! Assemblies of rigid parts under joints, mates and relations: position solving, driving, dragging, velocity analysis
//! and diagnosis.
//!
//! Lengths are in the assembly's unit, angles are in radians, and the pose of an instance is `world_from_instance`.
//!
//! Each layer uses only the layers above it:
//!
//! - `model`: the items, their validation and editing, and the state (poses and joint coordinates);
//! - [`topology`]: rigid bodies, biconnected blocks and spanning trees of the constraint graph;
//! - `equations`: the residual blocks of joints, mates and couplings, in maximal and in reduced coordinates;
//! - `solver`: assemble, drive, drag, velocity analysis, diagnosis, and their caches;
//! - [`Assembly`], the facade.

#![forbid(unsafe_code)]

mod assembly;
mod equations;
mod model;
mod solver;
mod tolerances;
pub mod topology;

pub use assembly::{Assembly, Veto};
pub use equations::gap::Gap;
pub use model::error::{AssemblyError, Cause};
pub use model::feature::{Feature, Frame, Source};
pub use model::instance::{Instance, InstanceId};
pub use model::item::{ItemId, Label};
pub use model::joint::*;
pub use model::mate::*;
pub use model::part::{Colour, ExactShape, Geometry, Inertial, Material, MeshFile, Part, PartId, Role, Shape, Thread};
pub use model::relation::{Relation, RelationId};
pub use model::tables::Tolerance;
pub use model::target::Target;
pub use model::validation_error::ValidationError;
pub use model::value::{PerValue, Value, Values};
pub use solver::diagnose::mobility::{Freedom, Mobility};
pub use solver::drag::goal::Goal;
pub use solver::rates::Rates;
pub use solver::report::{Diagnosis, Outcome, Stop};
pub use topology::{Attachment, Branch, SpanningTree};

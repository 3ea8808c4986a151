//! Interference detection for assemblies: overlap, contact and clearance, at rest and along a motion.
//!
//! ```
//! use mateline_assembly::{Assembly, Geometry, Instance, Part};
//! use mateline_geom::{Control, Pose, Primitive};
//! use mateline_interference::{Checker, PairKind};
//!
//! let mut assembly = Assembly::default();
//! let part = Some(assembly.add_part(Part::of(Geometry::Primitive(Primitive::Box { size: [10.0; 3] })))?);
//! for x in [0.0, 8.0] {
//!     assembly.add_instance(Instance { part, ..Instance::default() }, Pose::translation(x, 0.0, 0.0))?;
//! }
//! let mut checker = Checker::default();
//! let pairs = checker.check(&assembly, &Control::default())?;
//! assert_eq!((pairs[0].kind, pairs[0].volume), (PairKind::Overlap, Some(200.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each layer uses only those above it.
//!
//! | Modules | Contents |
//! |---|---|
//! | `bvh` | the OBB tree: separating axis test, dual-tree traversal, ray casting, winding numbers |
//! | `part`, `scene` | prepared parts with their inset meshes; the instances to check |
//! | `broad_phase`, `narrow_phase` | candidate pairs from an AABB tree; the classification of one pair |
//! | `discrete` | the incremental check of one configuration |
//! | `continuous` | continuous collision detection along a sweep, a drive or a drag |
//! | `checker` | the [`Checker`] facade |

#![forbid(unsafe_code)]

mod broad_phase;
mod bvh;
mod checker;
mod continuous;
mod discrete;
mod error;
mod narrow_phase;
mod options;
mod pair;
mod pair_filter;
mod part;
mod progress;
mod scene;
mod tolerances;

pub use checker::Checker;
pub use continuous::report::{ClosestApproach, ContactInterval, ContactStopResult, SweepFrame, SweepReport};
pub use error::InterferenceError;
pub use options::{Options, ThreadMargins};
pub use pair::{Pair, PairKind, PairLocation};

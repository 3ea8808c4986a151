//! The geometric values that every Mateline crate shares: poses, twists, rotations, axes, planes, bounding boxes, meshes,
//! primitives and units. Constructors validate their input.

#![forbid(unsafe_code)]

mod aabb;
mod axis;
pub mod curve;
mod mesh;
mod plane;
pub mod pose;
mod primitive;
pub mod so3;
mod tolerances;
mod twist;
mod unit;
mod vector;

pub use aabb::Aabb;
pub use axis::Axis;
// Every long call takes a `Control`, so a program that depends on single crates finds it beside `Pose`.
pub use mateline_base::{Cancel, Cancelled, Control};
pub use mesh::Mesh;
pub use plane::Plane;
pub use pose::Pose;
pub use primitive::Primitive;
pub use so3::Rotation;
pub use twist::Twist;
pub use unit::Unit;
pub use vector::{Direction, Point, Vector, try_direction, try_point};

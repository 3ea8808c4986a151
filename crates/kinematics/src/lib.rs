//! Robot kinematics for any assembly: forward and inverse kinematics, Jacobians, trajectories, DH tables and URDF.
//!
//! Lengths are in the assembly's unit and angles in radians. Poses and twists are in world coordinates. In this crate's
//! interface, a *value* is a joint coordinate, and a *tip* is an end effector.
//!
//! ```
//! use mateline_geom::{Control, Point, Pose, Unit};
//! use mateline_kinematics::dh::{Row, Table};
//! use mateline_kinematics::{Chain, Ik, IkOptions, Robot};
//!
//! let rows = vec![Row { a: 300.0, ..Row::default() }, Row { a: 200.0, ..Row::default() }];
//! let arm = Table { unit: Unit::Millimetre, rows, ..Table::default() }.to_assembly(&Control::default())?;
//! let robot = Robot::new(&arm, &Control::default())?;
//! let hand = arm.find_instance("link2")?;
//!
//! let mut ik = Ik::new(&robot, &[hand.into()], &IkOptions::default())?;
//! let mut values = vec![0.0, 1.0];
//! assert!(ik.solve(&[Point::new(300.0, 200.0, 0.0).into()], &mut values, &Control::default())?.ok);
//! let reached = Chain::new(&robot, hand, &Pose::identity())?.pose(&values)?;
//! assert!((reached.translation.y - 200.0).abs() < 1e-5);
//! # Ok::<(), mateline_kinematics::KinematicsError>(())
//! ```
//!
//! Each layer uses only those above it.
//!
//! | Modules | Contents |
//! |---|---|
//! | `joint_step`, `simd`, `model` | elementary joint motions, their SIMD form, and the compiled robot |
//! | `open_chain`, `closed_chain`, `configuration` | poses and Jacobians without loops, with loops, and for either |
//! | `ik`, `trajectory` | inverse kinematics; joint-space and Cartesian interpolation |
//! | [`dh`], [`urdf`] | conversions to and from assemblies |
//! | `facade` | [`Robot`], [`Chain`] and [`Ik`] |

#![forbid(unsafe_code)]

mod batch;
mod closed_chain;
mod configuration;
pub mod dh;
mod error;
mod facade;
mod ik;
mod joint_step;
mod model;
mod open_chain;
mod simd;
mod tolerances;
mod trajectory;
pub mod urdf;

pub use configuration::RobotState;
pub use error::KinematicsError;
pub use facade::chain::Chain;
pub use facade::ik::Ik;
pub use facade::robot::Robot;
pub use ik::problem::{IkOptions, IkOutcome, Miss, Target, Tip};
pub use open_chain::forward::PoseStorage;
pub use open_chain::serial_chain::JacobianColumn;
pub use trajectory::samples::{SegmentStatus, Trajectory};

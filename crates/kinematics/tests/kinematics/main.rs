//! Kinematics, compared with closed forms, finite differences and the assembly's own joint motions.

mod closed;
mod dh;
mod forward;
mod ik;
mod robots;
mod trajectory;
mod urdf_export;
mod urdf_import;

//! The layout of a system's state and of a step.
//!
//! A state has a position and a quaternion for each cluster, and then one entry for each unknown. A step in maximal
//! coordinates has a translation and a rotation vector for each cluster, and then one entry for each unknown. A step in
//! reduced coordinates has only the unknowns.

use mateline_geom::{Pose, Rotation, Vector, pose};
use nalgebra::Quaternion;

/// The entries of one cluster in a state.
pub const POSE_LENGTH: usize = 7;
/// The entries of one cluster in a step, and the rows of one joint.
pub const TWIST_LENGTH: usize = 6;

/// The index of a cluster, or `None` for the base, whose pose is the identity.
pub type ClusterOrBase = Option<usize>;

/// Returns the vertex of `cluster` in a graph whose vertex 0 is the base.
pub fn to_vertex(cluster: ClusterOrBase) -> usize {
    cluster.map_or(0, |cluster| cluster + 1)
}

/// Returns the scaled `base_from_cluster`.
#[inline]
pub fn get_cluster_pose(state: &[f64], cluster: ClusterOrBase) -> Pose {
    let Some(cluster) = cluster else { return Pose::identity() };
    let [x, y, z, w, i, j, k] = state.as_chunks::<POSE_LENGTH>().0[cluster];
    Pose::from_parts(Vector::new(x, y, z).into(), Rotation::new_unchecked(Quaternion::new(w, i, j, k)))
}

#[inline]
pub fn set_cluster_pose(state: &mut [f64], cluster: usize, base_from_cluster: &Pose) {
    let ([x, y, z], [w, i, j, k]) = pose::to_parts(base_from_cluster);
    state.as_chunks_mut::<POSE_LENGTH>().0[cluster] = [x, y, z, w, i, j, k];
}

/// Returns the translation and the rotation vector of `cluster` in a step in maximal coordinates.
#[inline]
pub fn get_cluster_step(step: &[f64], cluster: usize) -> [Vector; 2] {
    let [x, y, z, about_x, about_y, about_z] = step.as_chunks::<TWIST_LENGTH>().0[cluster];
    [Vector::new(x, y, z), Vector::new(about_x, about_y, about_z)]
}

/// A frame on a cluster, relative to the base.
pub struct PlacedFrame {
    pub pose: Pose,
    /// The origin of the cluster, about which a step rotates it.
    pub cluster_origin: Vector,
}

impl PlacedFrame {
    #[inline(always)]
    pub fn new(state: &[f64], cluster: ClusterOrBase, cluster_from_frame: &Pose) -> Self {
        if cluster.is_none() {
            return Self { pose: *cluster_from_frame, cluster_origin: Vector::zeros() };
        }
        let base_from_cluster = get_cluster_pose(state, cluster);
        Self { pose: base_from_cluster * cluster_from_frame, cluster_origin: base_from_cluster.translation.vector }
    }
}

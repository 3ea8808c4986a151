//! Top-down construction of an OBB tree with the surface area heuristic (SAH).
//!
//! A node's axes and its split are chosen on a sample of its triangles, so each level costs one pass over the mesh.

use core::range::Range;

use mateline_base::{Cancelled, Control};
use mateline_geom::{Aabb, Point, Vector};
use nalgebra::Matrix3;

use super::obb::Obb;
use super::simd::LANE_COUNT;
use super::tree::{ObbTree, WideNode};
use super::triangle::{Triangle, area_normal, gather_triangle};
use crate::tolerances::{
    MAX_LEAF_THICKNESS_RATIO, MAX_SPLIT_IMBALANCE, MIN_AXIS_SINE, MIN_SPLIT_SEPARATION, THICKNESS_COST_WEIGHT,
};

/// The maximum number of triangles in a node's sample.
const MAX_SAMPLE_SIZE: usize = 24;

/// How far a tree is subdivided.
#[derive(Clone, Copy)]
pub(crate) enum LeafSize {
    /// One triangle, or up to four that are nearly coplanar. Dual-tree traversal requires this size.
    Fine,
    /// Up to 96 triangles. The tree is fast to build, and serves a few ray casts and closest-point queries.
    Coarse,
}

/// Builds the tree of a mesh, which must have at least one triangle.
pub(crate) fn build_tree(
    positions: Vec<Point>,
    triangles: Vec<[u32; 3]>,
    leaf_size: LeafSize,
    control: &Control,
) -> Result<ObbTree, Cancelled> {
    let max_unsplit_count = match leaf_size {
        LeafSize::Fine => 1,
        LeafSize::Coarse => 96,
    };
    // Unused capacity is never paged in, whereas growing or shrinking would copy every node.
    let nodes = Vec::with_capacity(triangles.len() / (LANE_COUNT * max_unsplit_count) + 2);
    TreeBuilder { tree: ObbTree { positions, triangles, nodes }, max_unsplit_count, sample: Vec::new() }.build(control)
}

/// The triangles of a node that is being built.
struct Cluster {
    triangles: Range<usize>,
    axes: Matrix3<f64>,
    /// The bounds of the sampled triangles in the basis `axes`.
    sample_bounds: Aabb,
}

impl Cluster {
    fn triangle_count(&self) -> usize {
        self.triangles.end - self.triangles.start
    }
}

struct TreeBuilder {
    tree: ObbTree,
    /// A cluster with at most this many triangles is a leaf, whatever its shape.
    max_unsplit_count: usize,
    /// A buffer for the sample of the current cluster.
    sample: Vec<Triangle>,
}

impl TreeBuilder {
    fn build(mut self, control: &Control) -> Result<ObbTree, Cancelled> {
        self.tree.nodes.push(WideNode::default());
        let mut node_index = 0;
        let mut siblings = vec![self.fit_cluster((0..self.tree.triangles.len()).into(), Matrix3::identity())];
        // Internal nodes that are not yet split, each with the index reserved for its children.
        let mut stack = Vec::new();
        loop {
            control.check_cancelled()?;
            let mut node = WideNode { len: siblings.len() as u8, ..WideNode::default() };
            for (lane, cluster) in siblings.drain(..).enumerate() {
                node.boxes.set(lane, &self.compute_obb(&cluster));
                if self.is_leaf(&cluster) {
                    node.offsets[lane] = cluster.triangles.start as u32;
                    node.triangle_counts[lane] = cluster.triangle_count() as u8;
                } else {
                    node.offsets[lane] = self.tree.nodes.len() as u32;
                    stack.push((self.tree.nodes.len(), cluster));
                    self.tree.nodes.push(WideNode::default());
                }
            }
            self.tree.nodes[node_index] = node;
            let Some((children_index, parent)) = stack.pop() else { return Ok(self.tree) };
            node_index = children_index;
            siblings.push(parent);
            while siblings.len() < LANE_COUNT
                && let Some(largest) = self.find_largest_splittable(&siblings)
            {
                let halves = self.split_cluster(&siblings.swap_remove(largest));
                siblings.extend(halves);
            }
        }
    }

    fn is_leaf(&self, cluster: &Cluster) -> bool {
        let count = cluster.triangle_count();
        let size = cluster.sample_bounds.size();
        let middle_side = size.sum() - size.min() - size.max();
        count <= self.max_unsplit_count || count <= LANE_COUNT && size.min() <= MAX_LEAF_THICKNESS_RATIO * middle_side
    }

    /// Returns the index of the cluster with the largest box area that is not a leaf.
    fn find_largest_splittable(&self, clusters: &[Cluster]) -> Option<usize> {
        let area = |index: usize| half_surface_area(&clusters[index].sample_bounds);
        (0..clusters.len())
            .filter(|&index| !self.is_leaf(&clusters[index]))
            .max_by(|&a, &b| area(a).total_cmp(&area(b)))
    }

    /// Fills `self.sample` with evenly spaced elements of `triangles`.
    fn take_sample(&mut self, triangles: Range<usize>) {
        let triangles = &self.tree.triangles[triangles];
        let sampled = triangles.iter().step_by(triangles.len().div_ceil(MAX_SAMPLE_SIZE));
        self.sample.clear();
        self.sample.extend(sampled.map(|&vertices| self.tree.triangle(vertices)));
    }

    fn fit_cluster(&mut self, triangles: Range<usize>, parent_axes: Matrix3<f64>) -> Cluster {
        self.take_sample(triangles);
        let (axes, sample_bounds) = choose_axes(&self.sample, parent_axes);
        Cluster { triangles, axes, sample_bounds }
    }

    /// Returns the box of all triangles of `cluster`.
    fn compute_obb(&self, cluster: &Cluster) -> Obb {
        if cluster.triangle_count() <= MAX_SAMPLE_SIZE {
            return Obb::new(cluster.axes, &cluster.sample_bounds);
        }
        let vertices = self.tree.triangles[cluster.triangles].as_flattened();
        let points = vertices.iter().map(|&vertex| &self.tree.positions[vertex as usize]);
        Obb::new(cluster.axes, &bounds_in_basis(&cluster.axes, points))
    }

    /// Partitions the triangles of `cluster` by their centroids: at the SAH split, or at the median if the SAH split is
    /// unbalanced.
    fn split_cluster(&mut self, cluster: &Cluster) -> [Cluster; 2] {
        self.take_sample(cluster.triangles);
        let split = choose_split(&self.sample, &cluster.axes);
        let direction: Vector = cluster.axes.column(split.axis).into();
        let centroid_coordinate = |&vertices: &[u32; 3]| {
            let [a, b, c] = gather_triangle(&self.tree.positions, vertices);
            direction.dot(&(a.coords + b.coords + c.coords)) / 3.0
        };
        let triangles = &mut self.tree.triangles[cluster.triangles];
        let count = triangles.len();
        let mut lower_count = 0;
        for index in 0..count {
            if centroid_coordinate(&triangles[index]) < split.coordinate {
                triangles.swap(lower_count, index);
                lower_count += 1;
            }
        }
        if lower_count.min(count - lower_count) * MAX_SPLIT_IMBALANCE < count {
            lower_count = count / 2;
            triangles
                .select_nth_unstable_by(lower_count, |a, b| centroid_coordinate(a).total_cmp(&centroid_coordinate(b)));
        }
        let Range { start, end } = cluster.triangles;
        [start..start + lower_count, start + lower_count..end].map(|half| self.fit_cluster(half.into(), cluster.axes))
    }
}

/// Returns the bounds of `points` in the orthonormal basis `axes`.
#[inline]
fn bounds_in_basis<'a>(axes: &Matrix3<f64>, points: impl IntoIterator<Item = &'a Point>) -> Aabb {
    let local_from_mesh = axes.transpose();
    Aabb::from_points(points.into_iter().map(|point| local_from_mesh * point))
}

#[inline]
fn half_surface_area(bounds: &Aabb) -> f64 {
    let size = bounds.max - bounds.min;
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Returns the axes that give `sample` the cheapest box, with that box. The candidates are `parent_axes`, the frame of
/// the largest triangle, and the frame of the mean normal.
fn choose_axes(sample: &[Triangle], parent_axes: Matrix3<f64>) -> (Matrix3<f64>, Aabb) {
    let mut normal_sum = Vector::zeros();
    let mut largest_normal = Vector::zeros();
    let mut largest_triangle = &sample[0];
    for triangle in sample {
        let normal = area_normal(triangle);
        normal_sum += normal;
        if normal.norm_squared() > largest_normal.norm_squared() {
            largest_normal = normal;
            largest_triangle = triangle;
        }
    }
    // The longest edge is usually the diagonal of a quadrilateral, so the second longest gives the x axis.
    let [a, b, c] = largest_triangle;
    let mut edges = [b - a, c - b, a - c];
    edges.sort_unstable_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
    let axes_from_normal = |normal: Vector| {
        let z = normal.try_normalize(0.0)?;
        let y = z.cross(&edges[1].try_normalize(0.0)?).try_normalize(MIN_AXIS_SINE)?;
        Some(Matrix3::from_columns(&[y.cross(&z), y, z]))
    };
    let cost =
        |bounds: &Aabb| half_surface_area(bounds) + THICKNESS_COST_WEIGHT * bounds.size().min() * bounds.size().max();
    let mut best_axes = parent_axes;
    let mut best_bounds = bounds_in_basis(&parent_axes, sample.as_flattened());
    let candidates = [axes_from_normal(largest_normal), axes_from_normal(normal_sum).filter(|_| sample.len() > 1)];
    for axes in candidates.into_iter().flatten() {
        let bounds = bounds_in_basis(&axes, sample.as_flattened());
        if cost(&bounds) < cost(&best_bounds) {
            best_axes = axes;
            best_bounds = bounds;
        }
    }
    (best_axes, best_bounds)
}

/// A plane perpendicular to one of a cluster's axes.
#[derive(Default)]
struct SplitPlane {
    axis: usize,
    coordinate: f64,
}

/// Returns the plane that minimises the SAH cost of `sample`: the sum over both sides of box area × triangle count.
fn choose_split(sample: &[Triangle], axes: &Matrix3<f64>) -> SplitPlane {
    let count = sample.len();
    let local_from_mesh = axes.transpose();
    let mut centroids = [Vector::zeros(); MAX_SAMPLE_SIZE];
    let mut triangle_bounds = [Aabb::EMPTY; MAX_SAMPLE_SIZE];
    for (index, [a, b, c]) in sample.iter().enumerate() {
        let [a, b, c] = [local_from_mesh * a, local_from_mesh * b, local_from_mesh * c];
        centroids[index] = (a.coords + b.coords + c.coords) / 3.0;
        triangle_bounds[index] = Aabb::from_points([a, b, c]);
    }
    let mut best_split = SplitPlane::default();
    let mut min_cost = f64::INFINITY;
    let mut order: [usize; MAX_SAMPLE_SIZE] = std::array::from_fn(|index| index);
    for axis in 0..3 {
        order[..count].sort_unstable_by(|&a, &b| centroids[a][axis].total_cmp(&centroids[b][axis]));
        let mut upper_bounds = Aabb::EMPTY;
        let mut upper_costs = [0.0; MAX_SAMPLE_SIZE];
        for index in (1..count).rev() {
            upper_bounds = upper_bounds.union(&triangle_bounds[order[index]]);
            upper_costs[index] = half_surface_area(&upper_bounds) * (count - index) as f64;
        }
        let mut lower_bounds = Aabb::EMPTY;
        for index in 1..count {
            lower_bounds = lower_bounds.union(&triangle_bounds[order[index - 1]]);
            let cost = half_surface_area(&lower_bounds) * index as f64 + upper_costs[index];
            let below = centroids[order[index - 1]][axis];
            let above = centroids[order[index]][axis];
            let is_distinct = above - below > MIN_SPLIT_SEPARATION * (lower_bounds.max - lower_bounds.min).sum();
            if cost < min_cost && is_distinct && index.min(count - index) * MAX_SPLIT_IMBALANCE >= count {
                min_cost = cost;
                best_split = SplitPlane { axis, coordinate: f64::midpoint(below, above) };
            }
        }
    }
    best_split
}

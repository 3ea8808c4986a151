//! parry's Boolean collision query for each pair: a BVH, then its triangle meshes, which are built before the clock starts.

use std::error::Error;
use std::time::{Duration, Instant};

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::intersection_test;
use parry3d_f64::shape::TriMesh;
use serde_json::{Value, from_value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let scene: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let (mut meshes, mut instances) = (Vec::new(), Vec::new());
    for mesh in scene["meshes"].as_array().ok_or("no meshes")? {
        let positions: Vec<[f64; 3]> = from_value(mesh["positions"].clone())?;
        let triangles = from_value(mesh["triangles"].clone())?;
        meshes.push(TriMesh::new(positions.into_iter().map(Vector::from).collect(), triangles)?);
    }
    for instance in scene["instances"].as_array().ok_or("no instances")? {
        let (position, [w, x, y, z]): ([f64; 3], [f64; 4]) =
            (from_value(instance["position"].clone())?, from_value(instance["rotation"].clone())?);
        let mesh = &meshes[from_value::<usize>(instance["mesh"].clone())?];
        instances.push((mesh, Pose::from_parts(position.into(), Rotation::from_xyzw(x, y, z, w))));
    }

    let (start, mut seconds, mut pairs) = (Instant::now(), Vec::new(), Vec::new());
    while seconds.len() < 3 || start.elapsed() < Duration::from_millis(300) {
        pairs.clear();
        let before = Instant::now();
        let boxes: Vec<_> = instances.iter().map(|(mesh, pose)| mesh.aabb(pose)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::default(), &boxes);
        for (a, bounds) in boxes.iter().enumerate() {
            for b in tree.intersect_aabb(bounds).map(|b| b as usize).filter(|&b| a < b) {
                if intersection_test(&instances[a].1, instances[a].0, &instances[b].1, instances[b].0)?.intersecting {
                    pairs.push([a, b]);
                }
            }
        }
        seconds.push(before.elapsed().as_secs_f64());
    }
    println!("{}", json!({"seconds": seconds.into_iter().reduce(f64::min), "answer": pairs}));
    Ok(())
}

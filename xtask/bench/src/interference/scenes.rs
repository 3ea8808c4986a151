//! What is checked, in the form that the peers read too.

use std::f64::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use mateline_assembly::{Assembly, Geometry, Instance, Part};
use mateline_geom::{Mesh, Point, Pose, Primitive, Vector, pose};
use mateline_manifold_sys::Solid;
use mateline_mesh::{tessellate, tessellate_tube, transform_mesh};
use serde_json::{Value, json};

const SEGMENTS: usize = 64;
const THICKNESS: f64 = 6.0;
const HOLES: [[f64; 2]; 4] = [[-25.0, -15.0], [25.0, -15.0], [25.0, 15.0], [-25.0, 15.0]];
const NUT: f64 = 5.5;
const CLEARANCE_HOLE: f64 = 3.3;
/// One stack in this many, and at least one, has a nut sunk into its plate.
const CLASH_INTERVAL: usize = 10;

pub struct Scene {
    pub meshes: Vec<Mesh>,
    pub instances: Vec<(usize, Pose)>,
    /// Each pair that overlaps, with its volume in closed form.
    pub clashes: Vec<([usize; 2], f64)>,
}

impl Scene {
    pub fn assembly(&self) -> Result<Assembly> {
        let mut assembly = Assembly::default();
        let parts = self.meshes.iter().map(|mesh| assembly.add_part(Part::of(Geometry::Mesh(Arc::new(mesh.clone())))));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        for &(mesh, pose) in &self.instances {
            assembly.add_instance(Instance { part: Some(parts[mesh]), fixed: true, ..Instance::default() }, pose)?;
        }
        Ok(assembly)
    }

    /// Each instance is its mesh, x, y, z, and the quaternion w, x, y, z.
    pub fn for_peers(&self) -> Value {
        let mesh = |mesh: &Mesh| {
            let positions: Vec<[f64; 3]> = mesh.positions().iter().map(|&position| position.into()).collect();
            json!({"positions": positions, "triangles": mesh.triangles()})
        };
        let instance = |(mesh, pose): &(usize, Pose)| {
            let (position, rotation) = pose::to_parts(pose);
            json!({"mesh": mesh, "position": position, "rotation": rotation, "matrix": pose::to_matrix(pose)})
        };
        let (meshes, instances): (Vec<_>, Vec<_>) =
            (self.meshes.iter().map(mesh).collect(), self.instances.iter().map(instance).collect());
        json!({"meshes": meshes, "instances": instances})
    }
}

fn solid(mesh: &Mesh, place: Pose) -> Result<Solid> {
    let mesh = transform_mesh(mesh, &place, [1.0; 3])?;
    Ok(Solid::new(mesh.positions().iter().map(|&position| position.into()), mesh.triangles(), None)?)
}

fn mesh_of(solid: &Solid) -> Result<Mesh> {
    let (positions, triangles) = solid.triangles()?;
    Ok(Mesh::new(positions.into_iter().map(Point::from).collect(), triangles)?)
}

fn rod(radius: f64, heights: [f64; 2], segments: usize, [x, y]: [f64; 2]) -> Result<Solid> {
    solid(&tessellate_tube(0.0, radius, heights, segments)?, Pose::translation(x, y, 0.0))
}

fn polygon_area(radius: f64, sides: usize) -> f64 {
    radius * radius * sides as f64 * (TAU / sides as f64).sin() / 2.0
}

/// Stacks of two plates, four bolts and four nuts, which touch. Unless poses `repeat`, no two pairs are alike.
pub fn bolted(parts: usize, repeat: bool, seed: u64) -> Result<Scene> {
    let blank = tessellate(&Primitive::Box { size: [80.0, 50.0, THICKNESS] }, 0)?;
    let holes = HOLES.iter().map(|&at| rod(CLEARANCE_HOLE, [-1.0, 9.0], SEGMENTS, at)).collect::<Result<Vec<_>>>()?;
    let plate = solid(&blank, Pose::translation(0.0, 0.0, THICKNESS / 2.0))?.difference(&holes, None)?;
    let bolt = Solid::union([&rod(NUT, [0.0, 4.0], 6, [0.0; 2])?, &rod(3.0, [-20.0, 1.0], SEGMENTS, [0.0; 2])?], None)?;
    let nut = rod(NUT, [-5.0, 0.0], 6, [0.0; 2])?.difference([&rod(3.05, [-6.0, 1.0], SEGMENTS, [0.0; 2])?], None)?;
    let meshes = vec![mesh_of(&plate)?, mesh_of(&bolt)?, mesh_of(&nut)?];

    let (mut random, mut instances, mut clashes) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    let (stacks, sunk_stack) = (parts / 10, random.usize(..CLASH_INTERVAL.min(parts / 10)));
    let side = (stacks as f64).cbrt().ceil() as usize;
    for stack in 0..stacks {
        let cell =
            Vector::from([stack % side, stack / side % side, stack / side / side].map(|index| 110.0 * index as f64));
        let world = Pose::new(cell, Vector::from_fn(|_, _| TAU * random.f64()));
        let mut vary = |most: f64| if repeat { 0.0 } else { most * (2.0 * random.f64() - 1.0) };
        let lower = instances.len();
        instances.extend([(0, world), (0, world * Pose::translation(vary(0.1), vary(0.1), THICKNESS))]);
        for (hole, [x, y]) in HOLES.into_iter().enumerate() {
            let (x, y) = (x + vary(0.05), y + vary(0.05));
            let sunk = if stack % CLASH_INTERVAL == sunk_stack && hole == 0 { 0.5 + vary(0.2) } else { 0.0 };
            if sunk > 0.0 {
                let area = polygon_area(NUT, 6) - polygon_area(CLEARANCE_HOLE, SEGMENTS);
                clashes.push(([lower, instances.len() + 1], sunk * area));
            }
            let mut spun = |z: f64| world * Pose::new(Vector::new(x, y, z), Vector::z() * vary(TAU));
            instances.extend([(1, spun(2.0 * THICKNESS)), (2, spun(sunk))]);
        }
    }
    Ok(Scene { meshes, instances, clashes })
}

/// A ball of about so many `triangles`.
pub fn ball(triangles: usize) -> Result<Mesh> {
    Ok(tessellate(&Primitive::Sphere { radius: 50.0 }, triangles.isqrt())?)
}

/// Two balls whose boxes meet, and which miss each other by 0.01% of their size.
pub fn near_miss(triangles: usize, seed: u64) -> Result<Scene> {
    let mut random = Rng::with_seed(seed);
    let mut turn = || Vector::from_fn(|_, _| TAU * random.f64());
    let centres = [Vector::zeros(), Vector::repeat(100.01 / 3_f64.sqrt())];
    Ok(Scene {
        meshes: vec![ball(triangles)?],
        instances: centres.map(|centre| (0, Pose::new(centre, turn()))).into(),
        clashes: Vec::new(),
    })
}

/// A ball in a hollow one, with a gap of 0.1% of its size all round: every triangle is a near miss.
pub fn ball_in_socket(triangles: usize, seed: u64) -> Result<Scene> {
    let (ball, mut random) = (ball(triangles)?, Rng::with_seed(seed));
    let scaled = |scale| solid(&transform_mesh(&ball, &Pose::identity(), [scale; 3])?, Pose::identity());
    let block = tessellate(&Primitive::Box { size: [120.0; 3] }, 0)?;
    let socket = mesh_of(&solid(&block, Pose::identity())?.difference([&scaled(1.002)?], None)?)?;
    let turn = Pose::rotation(Vector::from_fn(|_, _| TAU * random.f64()));
    Ok(Scene { meshes: vec![ball, socket], instances: vec![(0, turn), (1, Pose::identity())], clashes: Vec::new() })
}

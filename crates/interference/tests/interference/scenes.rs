//! Fixtures and helpers.

use std::sync::Arc;

use fastrand::Rng;
use mateline_assembly::{Assembly, Geometry, Instance, InstanceId, Joint, JointEnd, JointKind, Part, Target};
use mateline_base::Control;
use mateline_geom::{Mesh, Pose, Primitive, Vector};
use mateline_interference::{Checker, Options, Pair, PairKind, SweepReport};
use mateline_mesh::{merge_meshes, tessellate, transform_mesh};

pub fn block(min: [f64; 3], size: [f64; 3]) -> Mesh {
    let centre = Vector::from(min) + Vector::from(size) / 2.0;
    apply_pose(&tessellate(&Primitive::Box { size }, 0).unwrap(), &centre.into())
}

pub fn cube() -> Mesh {
    block([0.0; 3], [10.0; 3])
}

pub fn tube(inner: f64, outer: f64, heights: [f64; 2]) -> Mesh {
    mateline_mesh::tessellate_tube(inner, outer, heights, 32).unwrap()
}

pub fn apply_pose(mesh: &Mesh, pose: &Pose) -> Mesh {
    transform_mesh(mesh, pose, [1.0; 3]).unwrap()
}

pub fn part(mesh: Mesh) -> Part {
    Part::of(Geometry::Mesh(Arc::new(mesh)))
}

pub fn translation(x: f64, y: f64, z: f64) -> Pose {
    Pose::translation(x, y, z)
}

/// Returns a pose that is far from the origin and aligned with no axis.
pub fn generic_pose() -> Pose {
    Pose::new(Vector::new(1234.5, -678.9, 4321.1), Vector::new(0.7, 0.5, -1.1))
}

pub fn add_part_instance(assembly: &mut Assembly, part: Part, pose: Pose, fixed: bool) -> InstanceId {
    let part = Some(assembly.add_part(part).unwrap());
    assembly.add_instance(Instance { part, fixed, ..Instance::default() }, pose).unwrap()
}

pub fn check(assembly: &Assembly, options: Options) -> Vec<Pair> {
    Checker::new(options).unwrap().check(assembly, &Control::default()).unwrap().to_vec()
}

pub fn touch_options() -> Options {
    Options { touch: true, ..Options::default() }
}

/// Returns the result for two parts, and asserts that its kind is invariant under rigid motions of the scene.
pub fn check_pair(a: Part, b: Part, a_from_b: Pose, options: Options) -> Option<Pair> {
    let [at_origin, others @ ..] = [Pose::identity(), generic_pose(), translation(7e9, -3e9, 5e9) * generic_pose()]
        .map(|world_from_a| {
            let mut assembly = Assembly::default();
            add_part_instance(&mut assembly, a.clone(), world_from_a, true);
            add_part_instance(&mut assembly, b.clone(), world_from_a * a_from_b, true);
            check(&assembly, options.clone()).pop()
        });
    for other in others {
        assert_eq!(other.map(|pair| pair.kind), at_origin.as_ref().map(|pair| pair.kind));
    }
    at_origin
}

pub fn classify_pair(a: Part, b: Part, a_from_b: Pose) -> Option<PairKind> {
    check_pair(a, b, a_from_b, touch_options()).map(|pair| pair.kind)
}

/// Adds a joint between two instances at their current poses. `frame` is in world coordinates.
pub fn add_joint(assembly: &mut Assembly, name: &str, kind: JointKind, [a, b]: [InstanceId; 2], frame: Pose) -> Target {
    let end = |id| JointEnd::new(id, assembly.pose(id).unwrap().inv_mul(&frame));
    let joint = Joint { name: Some(name.into()), ..Joint::new(kind, end(a), end(b)) };
    assembly.add_joint(joint, &[]).unwrap();
    assembly.find_target(name).unwrap()
}

/// Returns a fixed part and a part on a joint along or about z, both at [`generic_pose`].
pub fn mechanism(fixed: Part, moving: Part, kind: JointKind) -> (Assembly, Target) {
    let mut assembly = Assembly::default();
    let ends = [
        add_part_instance(&mut assembly, fixed, generic_pose(), true),
        add_part_instance(&mut assembly, moving, generic_pose(), false),
    ];
    let target = add_joint(&mut assembly, "joint", kind, ends, generic_pose());
    (assembly, target)
}

/// Returns a slider-crank at top dead centre, with a crank of 10 and a rod of 40. Adjacent links are in sliding
/// contact.
pub fn slider_crank() -> (Assembly, Target) {
    let mut assembly = Assembly::default();
    let mut link = |min, size, fixed| add_part_instance(&mut assembly, part(block(min, size)), Pose::identity(), fixed);
    let frame = link([-20.0, -20.0, -5.0], [90.0, 40.0, 5.0], true);
    let crank = link([-2.0, -2.0, 0.0], [14.0, 4.0, 2.0], false);
    let rod = link([8.0, -2.0, 2.0], [44.0, 4.0, 2.0], false);
    let piston = link([47.0, -3.0, 0.0], [6.0, 6.0, 2.0], false);
    let target = add_joint(&mut assembly, "crank", JointKind::Revolute, [frame, crank], Pose::identity());
    add_joint(&mut assembly, "big end", JointKind::Revolute, [crank, rod], translation(10.0, 0.0, 0.0));
    add_joint(&mut assembly, "small end", JointKind::Revolute, [rod, piston], translation(50.0, 0.0, 0.0));
    add_joint(
        &mut assembly,
        "guide",
        JointKind::Slider,
        [frame, piston],
        Pose::rotation(Vector::y() * std::f64::consts::FRAC_PI_2),
    );
    (assembly, target)
}

/// Returns `count` seeds. With `MATELINE_ROUNDS=N` in the environment, returns N times as many different seeds.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    std::env::var("MATELINE_ROUNDS").map_or(0..count, |rounds| count..count * (1 + rounds.parse::<u64>().unwrap()))
}

pub fn run_sweep(
    assembly: &Assembly,
    target: Target,
    range: [f64; 2],
    step_count: usize,
    options: Options,
) -> SweepReport {
    let report =
        Checker::new(options).unwrap().sweep(assembly, target, range, step_count, &Control::default(), |_| ()).unwrap();
    assert!(report.ok && report.contacts.iter().all(|contact| contact.proven));
    report
}

pub fn find_contacts(
    assembly: &Assembly,
    target: Target,
    range: [f64; 2],
    step_count: usize,
    options: Options,
) -> Vec<[f64; 2]> {
    run_sweep(assembly, target, range, step_count, options)
        .contacts
        .iter()
        .map(|contact| [contact.from, contact.to])
        .collect()
}

/// Returns a thin plate that translates along z, with two thin plates in its path.
pub fn thin_plates() -> (Assembly, Target) {
    let plate = |z| block([-5.0, -5.0, z], [10.0, 10.0, 0.001]);
    mechanism(
        part(merge_meshes([&plate(47.0), &plate(48.0)]).unwrap()),
        part(block([0.0; 3], [2.0, 2.0, 0.002])),
        JointKind::Slider,
    )
}

pub fn sample_meshes() -> Vec<Mesh> {
    let capsule = tessellate(&Primitive::Capsule { radius: 1.5, length: 2.0 }, 8).unwrap();
    vec![
        block([0.0; 3], [2.0, 4.0, 6.0]),
        block([0.0; 3], [8.0, 8.0, 1.0]),
        block([0.0; 3], [1.0; 3]),
        capsule,
        tube(2.0, 3.0, [0.0, 2.0]),
    ]
}

/// Returns a random pose. With `on_grid`, faces and edges of different instances often coincide.
pub fn random_pose(rng: &mut Rng, on_grid: bool) -> Pose {
    let mut vector =
        |scale: f64| Vector::from_fn(|_, _| scale * rng.f64()).map(|value| if on_grid { value.round() } else { value });
    let offset = vector(10.0);
    let turn = vector(3.0);
    if on_grid {
        Pose::from(offset) * Pose::rotation(Vector::x() * turn.x * std::f64::consts::FRAC_PI_2)
    } else {
        Pose::new(offset, turn)
    }
}

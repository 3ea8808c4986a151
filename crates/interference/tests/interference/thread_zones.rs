use std::f64::consts::PI;

use approx::assert_relative_eq;
use mateline_assembly::{JointKind, Part, Thread};
use mateline_geom::{Axis, Mesh, Point, Vector};
use mateline_interference::{Options, PairKind, ThreadMargins};
use mateline_mesh::merge_meshes;

use crate::scenes::*;

fn threaded(mesh: Mesh, start: f64, depth: f64) -> Part {
    let axis = Axis { origin: Point::new(0.0, 0.0, start), direction: -Vector::z_axis() };
    Part { threads: vec![Thread { axis, depth, major_radius: 3.0, minor_radius: Some(2.46) }], ..part(mesh) }
}

/// Returns a part with a blind hole from z = 0 to z = −14.
fn hole() -> Mesh {
    merge_meshes([&tube(2.46, 10.0, [-14.0, 0.0]), &tube(0.0, 10.0, [-20.0, -14.0])]).unwrap()
}

/// Returns a screw whose tip is at z = 0.
fn screw() -> Part {
    threaded(tube(0.0, 3.0, [0.0, 20.0]), 20.0, 20.0)
}

#[test]
fn the_kind_of_a_screw_depends_on_its_insertion_depth() {
    let kinds = [8.0, 12.0, 15.0]
        .map(|depth| classify_pair(threaded(hole(), 0.0, 10.0), screw(), translation(0.0, 0.0, -depth)).unwrap());
    assert_eq!(kinds, [PairKind::Thread, PairKind::ThreadDepth, PairKind::Overlap]);
    assert_eq!(classify_pair(part(hole()), screw(), translation(0.0, 0.0, -8.0)), Some(PairKind::ThreadDepth));
    let engaged =
        check_pair(threaded(hole(), 0.0, 10.0), screw(), translation(0.0, 0.0, -8.0), Options::default()).unwrap();
    assert_relative_eq!(engaged.volume.unwrap(), 8.0 * 16.0 * (PI / 16.0).sin() * (9.0 - 2.46 * 2.46), epsilon = 1e-9);
    assert_relative_eq!(engaged.depth.unwrap(), 0.54, max_relative = 0.01);
}

#[test]
fn the_thread_margins_are_configurable() {
    let classify = |threads, depth: f64| {
        check_pair(
            threaded(hole(), 0.0, 10.0),
            screw(),
            translation(0.0, 0.0, -depth),
            Options { threads, ..Options::default() },
        )
        .unwrap()
        .kind
    };
    let defaults = ThreadMargins::default();
    assert_eq!(
        [10.15, 10.1505, 10.153].map(|depth| classify(defaults, depth)),
        [PairKind::Thread, PairKind::Thread, PairKind::ThreadDepth]
    );
    assert_eq!(classify(ThreadMargins { axial: 1.0, ..defaults }, 12.0), PairKind::Thread);
    assert_eq!(classify(ThreadMargins { outside: 0.2, ..defaults }, 12.0), PairKind::Thread);
}

#[test]
fn a_small_overlap_outside_the_thread_zones_is_a_clash() {
    let with_protrusion =
        threaded(merge_meshes([&tube(0.0, 3.0, [0.0, 20.0]), &block([5.0, 0.0, 7.95], [0.1; 3])]).unwrap(), 20.0, 20.0);
    assert_eq!(
        classify_pair(threaded(hole(), 0.0, 10.0), with_protrusion, translation(0.0, 0.0, -8.0)),
        Some(PairKind::Overlap)
    );
}

#[test]
fn a_screw_clashes_from_where_it_leaves_the_zone() {
    let (assembly, target) = mechanism(threaded(hole(), 0.0, 10.0), screw(), JointKind::Slider);
    let actual = find_contacts(&assembly, target, [2.0, -12.0], 1, Options::default());
    assert_relative_eq!(actual.as_flattened(), [-10.15, -12.0].as_slice(), epsilon = 1e-5);
}

use std::f64::consts::PI;

use approx::assert_relative_eq;
use mateline_geom::{Pose, Primitive};
use mateline_mesh::{compute_volume, tessellate, tessellate_tube, transform_mesh};

use crate::{compute_bounds, make_box, repair};

#[test]
fn primitives_are_closed_and_match_analytic_volumes() {
    let cases = [
        (Primitive::Box { size: [1.0, 2.0, 3.0] }, 6.0, 1.5),
        (Primitive::Cylinder { radius: 2.0, length: 3.0 }, 12.0 * PI, 1.5),
        (Primitive::Sphere { radius: 2.0 }, 32.0 * PI / 3.0, 2.0),
        (Primitive::Capsule { radius: 2.0, length: 3.0 }, 12.0 * PI + 32.0 * PI / 3.0, 3.5),
        (Primitive::Capsule { radius: 2.0, length: 0.0 }, 32.0 * PI / 3.0, 2.0),
    ];
    for (primitive, expected_volume, max_z) in cases {
        let mesh = tessellate(&primitive, 128).unwrap();
        assert!(repair(&mesh, 0.0).report.is_clean(), "{primitive:?}");
        assert_relative_eq!(compute_volume(&mesh), expected_volume, max_relative = 1.1e-3);
        assert_eq!(compute_bounds(&mesh).map(|corner| corner[2]), [-max_z, max_z]);
    }
}

#[test]
fn four_segment_tube_matches_analytic_volume() {
    assert_relative_eq!(compute_volume(&tessellate_tube(1.0, 2.0, [1.0, 6.0], 4).unwrap()), 30.0, max_relative = 1e-14);
}

#[test]
fn reflection_keeps_normals_outward() {
    let mirrored = transform_mesh(&make_box([0.0; 3], [1.0; 3]), &Pose::identity(), [-2.0, 1.0, 3.0]).unwrap();
    assert_eq!((compute_volume(&mirrored), compute_bounds(&mirrored)), (6.0, [[-2.0, 0.0, 0.0], [0.0, 1.0, 3.0]]));
}

use std::cell::Cell;
use std::f64::consts::PI;

use approx::assert_relative_eq;
use mateline_assembly::{Assembly, Geometry, Instance, Joint, JointEnd, JointKind, MeshFile, Part, Role, Shape};
use mateline_base::{Cancel, Control};
use mateline_geom::{Aabb, Mesh, Point, Pose, Primitive, Unit, Vector};
use mateline_interference::{Checker, InterferenceError, Options, PairKind, PairLocation};
use mateline_mesh::{compute_volume, merge_meshes};

use crate::scenes::*;

fn check_cubes(offset: Pose, options: Options) -> Option<mateline_interference::Pair> {
    check_pair(part(cube()), part(cube()), offset, options)
}

fn remove_triangles(mesh: &Mesh, removed_count: usize) -> Mesh {
    Mesh::new(mesh.positions().to_vec(), mesh.triangles()[removed_count..].to_vec()).unwrap()
}

fn flip_normals(mesh: &Mesh) -> Mesh {
    Mesh::new(mesh.positions().to_vec(), mesh.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect()).unwrap()
}

#[test]
fn an_overlap_has_its_volume_depth_box_and_mesh() {
    let pair = check_cubes(translation(8.0, 7.0, 5.0), Options::default()).unwrap();
    let bounds = Aabb { min: Point::new(8.0, 7.0, 5.0), max: Point::new(10.0, 10.0, 10.0) };
    assert_eq!((pair.kind, pair.location), (PairKind::Overlap, PairLocation::Box(bounds)));
    assert_relative_eq!(pair.volume.unwrap(), 30.0, epsilon = 1e-12);
    assert_relative_eq!(compute_volume(&pair.overlap_mesh().unwrap()), 30.0, epsilon = 1e-12);
    assert_relative_eq!(pair.depth.unwrap(), 2.0, epsilon = 1e-9);
}

#[test]
fn an_overlap_with_coplanar_faces_is_detected() {
    for (offset, intersection, depth) in [
        (translation(0.0, 0.0, 0.0), 1000.0, 10.0),
        (translation(9.0, 0.0, 0.0), 100.0, 1.0),
        (translation(9.995, 9.995, 9.995), 1.25e-7, 0.005),
    ] {
        let pair = check_cubes(offset, Options::default()).unwrap();
        assert_relative_eq!(pair.volume.unwrap(), intersection, max_relative = 1e-9);
        assert_relative_eq!(pair.depth.unwrap(), depth, max_relative = 1e-6);
    }
}

#[test]
fn faces_edges_and_corners_only_touch() {
    for offset in [
        translation(10.0, 3.0, 3.0),
        translation(10.0, 0.0, 0.0),
        translation(10.0, 10.0, 0.0),
        translation(10.0, 10.0, 10.0),
        translation(10.0005, 3.0, 3.0),
    ] {
        assert_eq!(check_cubes(offset, Options::default()), None);
        assert_eq!(
            check_cubes(offset, touch_options()).map(|pair| (pair.kind, pair.volume)),
            Some((PairKind::Touch, Some(0.0)))
        );
    }
    assert_eq!(check_cubes(translation(10.002, 0.0, 0.0), touch_options()), None);
    assert_eq!(
        classify_pair(part(tube(5.0, 9.0, [0.0, 10.0])), part(tube(0.0, 5.0, [-5.0, 15.0])), Pose::identity()),
        Some(PairKind::Touch)
    );
}

#[test]
fn a_clearance_violation_reports_its_closest_points() {
    let clearance = |gap| Options { clearance: Some(gap), ..Options::default() };
    let pair = check_cubes(translation(13.0, 14.0, 10.0), clearance(6.0)).unwrap();
    let points = [Point::new(10.0, 10.0, 10.0), Point::new(13.0, 14.0, 10.0)];
    assert_eq!(
        (pair.kind, pair.distance, pair.location),
        (PairKind::Clearance, 5.0, PairLocation::ClosestPoints(points))
    );
    assert_eq!(check_cubes(translation(13.0, 14.0, 10.0), clearance(5.0)), None);
    std::assert_matches!(Checker::new(clearance(-1.0)).map(drop), Err(InterferenceError::NegativeOption { .. }));
}

#[test]
fn a_part_inside_another_is_found_but_not_one_in_a_cavity() {
    let small = || part(block([4.0; 3], [2.0; 3]));
    for (a, b) in [(part(cube()), small()), (small(), part(cube()))] {
        assert_relative_eq!(
            check_pair(a, b, Pose::identity(), Options::default()).unwrap().volume.unwrap(),
            8.0,
            epsilon = 1e-12
        );
    }
    let void = flip_normals(&block([2.0; 3], [6.0; 3]));
    let hollow = || part(merge_meshes([&cube(), &void]).unwrap());
    assert_eq!(classify_pair(hollow(), small(), Pose::identity()), None);
    let both = check_pair(hollow(), part(cube()), Pose::identity(), Options::default()).unwrap();
    assert_relative_eq!(both.volume.unwrap(), 784.0, epsilon = 1e-9);
}

#[test]
fn faceting_is_tolerated_but_not_an_adjacent_rib_or_a_thin_blade() {
    let faceted = |mesh| Part { chord_tolerance: 0.025, ..part(mesh) };
    let bore = tube(5.0, 9.0, [0.0, 10.0]);
    let pin = tube(0.0, 5.0, [0.0, 10.0]);
    let turn = Pose::rotation(Vector::z() * 0.09);
    assert_eq!(classify_pair(part(bore.clone()), part(pin.clone()), turn), Some(PairKind::Overlap));
    assert_eq!(classify_pair(faceted(bore.clone()), faceted(pin.clone()), turn), Some(PairKind::Faceting));
    let ribbed = merge_meshes([&pin, &block([4.0, -0.1, 4.0], [1.2, 0.2, 0.2])]).unwrap();
    assert_eq!(classify_pair(faceted(bore), faceted(ribbed), turn), Some(PairKind::Overlap));
    let blade = || faceted(block([2.0, 2.0, 0.0], [6.0, 6.0, 0.01]));
    assert_eq!(classify_pair(faceted(cube()), blade(), translation(0.0, 0.0, 5.0)), Some(PairKind::Overlap));
    assert_eq!(classify_pair(part(cube()), blade(), translation(0.0, 0.0, 9.999)), Some(PairKind::Faceting));
}

#[test]
fn single_precision_vertices_do_not_make_touching_parts_clash() {
    let rounded = |mesh: Mesh| {
        let positions = apply_pose(&mesh, &generic_pose())
            .positions()
            .iter()
            .map(|point| point.map(|value| f64::from(value as f32)))
            .collect();
        part(Mesh::new(positions, mesh.triangles().to_vec()).unwrap())
    };
    let plate = |z| rounded(block([z, 0.0, z], [300.1, 200.3, 3.3]));
    assert_eq!(classify_pair(plate(0.0), plate(3.3), Pose::identity()), Some(PairKind::Touch));
    assert_eq!(classify_pair(plate(0.0), plate(3.29), Pose::identity()), Some(PairKind::Overlap));
}

#[test]
fn an_overlap_is_detected_kilometres_from_the_mesh_origin() {
    let far = || part(block([7e6, -3e6, 5e6], [10.0; 3]));
    let kinds = [10.0, 9.995].map(|x| {
        let mut assembly = Assembly::default();
        add_part_instance(&mut assembly, far(), Pose::identity(), true);
        add_part_instance(&mut assembly, far(), translation(x, 3.0, 3.0), true);
        check(&assembly, touch_options())[0].kind
    });
    assert_eq!(kinds, [PairKind::Touch, PairKind::Overlap]);
}

#[test]
fn too_many_candidate_pairs_are_rejected() {
    let (mut assembly, ids) = row_of_cubes(1);
    let part = assembly.instances()[ids[0]].part;
    for _ in 0..4500 {
        assembly.add_instance(Instance { part, ..Instance::default() }, Pose::identity()).unwrap();
    }
    let error = Checker::default().check(&assembly, &Control::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "10000001 pairs of instances whose bounding boxes intersect are more than the limit of 10000000"
    );
}

#[test]
fn the_tolerance_turns_a_shallow_overlap_into_a_touch() {
    let tolerant =
        |tolerance| check_cubes(translation(9.999, 0.0, 0.0), Options { tolerance, ..touch_options() }).unwrap().kind;
    assert_eq!([tolerant(0.0009), tolerant(0.0011)], [PairKind::Overlap, PairKind::Touch]);
}

#[test]
fn an_open_mesh_is_tested_by_its_surface() {
    let sheet = || part(remove_triangles(&block([2.0, 2.0, -1.0], [6.0, 6.0, 1.0]), 10));
    let open = || part(remove_triangles(&cube(), 2));
    let crossing = check_pair(open(), part(cube()), translation(8.0, 7.0, 5.0), Options::default()).unwrap();
    assert_eq!((crossing.kind, crossing.volume, crossing.overlap_mesh()), (PairKind::Overlap, None, None));
    assert_eq!(classify_pair(open(), open(), Pose::identity()), Some(PairKind::Overlap));
    assert_eq!(classify_pair(open(), open(), translation(0.0, 10.0, 3.0)), Some(PairKind::Touch));
    for (height, expected) in [(0.0, PairKind::Touch), (5.0, PairKind::Overlap), (10.0, PairKind::Touch)] {
        assert_eq!(classify_pair(part(cube()), sheet(), translation(0.0, 0.0, height)), Some(expected));
    }
    assert_eq!(
        classify_pair(sheet(), sheet(), translation(0.0, 0.0, -5.0) * Pose::rotation(Vector::x() * PI / 4.0)),
        Some(PairKind::Overlap)
    );
}

#[test]
fn a_part_in_a_mesh_with_holes_or_cracks_is_found() {
    let small = || part(block([4.0; 3], [2.0; 3]));
    let shrunk = |&triangle: &[u32; 3]| {
        let corners = cube().corners(triangle);
        let centroid = corners.iter().map(|corner| corner.coords).sum::<Vector>() / 3.0;
        Mesh::new(corners.map(|corner| corner + (centroid - corner.coords) * 0.01).into(), vec![[0, 1, 2]]).unwrap()
    };
    let cracked = merge_meshes(&cube().triangles().iter().map(shrunk).collect::<Vec<_>>()).unwrap();
    for outer in [
        remove_triangles(&cube(), 1),
        remove_triangles(&cube(), 2),
        flip_normals(&remove_triangles(&cube(), 2)),
        cracked,
    ] {
        for (a, b) in [(part(outer.clone()), small()), (small(), part(outer))] {
            let actual = check_pair(a, b, Pose::identity(), Options::default()).unwrap();
            assert_eq!((actual.kind, actual.volume), (PairKind::Overlap, None));
        }
    }
    // In one direction the small block enters the hole, or is flush with it, and intersects no triangle.
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let kinds = [5.5, 6.0].map(|offset| {
            classify_pair(part(remove_triangles(&cube(), 2)), small(), Vector::ith(axis, sign * offset).into())
        });
        assert!(matches!(kinds, [Some(PairKind::Overlap), None | Some(PairKind::Touch)]), "{axis} {sign}: {kinds:?}");
    }
    let ring = tube(5.0, 9.0, [0.0, 10.0]);
    assert_eq!(
        classify_pair(part(remove_triangles(&ring, 9)), part(tube(0.0, 4.0, [2.0, 8.0])), Pose::identity()),
        None
    );
}

#[test]
fn a_part_is_the_union_of_its_checked_shapes() {
    let shape = |primitive, pose, scale: [f64; 3]| Shape {
        pose,
        scale: scale.into(),
        ..Shape::new(Geometry::Primitive(primitive))
    };
    let shapes = vec![
        shape(Primitive::Cylinder { radius: 1.0, length: 4.0 }, translation(5.0, 5.0, 4.0), [-2.0, 1.0, 1.0]),
        shape(Primitive::Cylinder { radius: 1.0, length: 4.0 }, translation(5.0, 5.0, 6.0), [2.0, 1.0, 1.0]),
        Shape { role: Role::Visual, ..shape(Primitive::Sphere { radius: 9.0 }, Pose::identity(), [1.0; 3]) },
    ];
    let intersection =
        check_pair(part(cube()), Part { shapes, ..Part::default() }, Pose::identity(), Options::default()).unwrap();
    assert_relative_eq!(intersection.volume.unwrap(), 12.0 * PI, max_relative = 1.1e-4);
}

fn row_of_cubes(count: usize) -> (Assembly, Vec<mateline_assembly::InstanceId>) {
    let mut assembly = Assembly::new(Unit::Metre);
    let part = Some(assembly.add_part(part(cube())).unwrap());
    let add_cube = |index| {
        assembly
            .add_instance(Instance { part, ..Instance::default() }, translation(9.0 * index as f64, 0.0, 0.0))
            .unwrap()
    };
    let ids = (0..count).map(add_cube).collect();
    (assembly, ids)
}

#[test]
fn filters_exclude_pairs() {
    let (mut assembly, ids) = row_of_cubes(5);
    add_joint(&mut assembly, "weld", JointKind::Ball, [ids[1], ids[0]], Pose::identity());
    let first_indices = |options| check(&assembly, options).iter().map(|pair| pair.a.index()).collect::<Vec<_>>();
    assert_eq!(first_indices(Options { skip_jointed: true, ..Options::default() }), [1, 2, 3]);
    assert_eq!(first_indices(Options { ignored: vec![[ids[3], ids[2]]], ..Options::default() }), [0, 1, 3]);
    assert_eq!(first_indices(Options { chosen: vec![ids[1], ids[2]], ..Options::default() }), [0, 1, 2]);
    assert_eq!(first_indices(Options { chosen: vec![ids[1], ids[2]], among_chosen: true, ..Options::default() }), [1]);

    let mut parent = Assembly::new(Unit::Metre);
    let sub = parent.add_subassembly(&assembly, Instance::default(), Pose::identity()).unwrap();
    assert_eq!(check(&parent, Options { chosen: vec![sub], ..Options::default() }).len(), 4);
    assert_eq!(check(&parent, Options { ignored: vec![[sub, sub]], ..Options::default() }), []);
}

#[test]
fn the_narrow_phase_runs_only_on_new_relative_poses() {
    let (mut assembly, ids) = row_of_cubes(100);
    let mut checker = Checker::default();
    let control = Control::default();
    let mut counts =
        |assembly: &Assembly| (checker.check(assembly, &control).unwrap().len(), checker.narrow_phase_pair_count());
    assert_eq!([counts(&assembly), counts(&assembly)], [(99, 1), (99, 0)]);
    assembly.set_pose(ids[50], translation(450.5, 0.0, 0.0)).unwrap();
    assert_eq!(counts(&assembly), (99, 2));
    assembly.remove(&[ids[10].into()]).unwrap();
    assert_eq!(counts(&assembly), (97, 0));
}

#[test]
fn a_cancelled_check_keeps_the_last_result() {
    let (mut assembly, ids) = row_of_cubes(3);
    let mut checker = Checker::default();
    let before = checker.check(&assembly, &Control::default()).unwrap().to_vec();
    assembly.set_pose(ids[1], translation(9.5, 0.0, 0.0)).unwrap();
    let cancel = Cancel::default();
    let last = Cell::new(0.0);
    let progress = |fraction| {
        assert!(last.replace(fraction) <= fraction);
        if fraction > 0.6 {
            cancel.cancel();
        }
    };
    let control = Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 };
    std::assert_matches!(checker.check(&assembly, &control), Err(InterferenceError::Cancelled(_)));
    assert_eq!(checker.pairs(), before);
    assert_eq!(checker.check(&assembly, &Control::default()).unwrap(), check(&assembly, Options::default()));
}

#[test]
fn an_unreadable_mesh_is_an_error() {
    let mut assembly = Assembly::default();
    let file = Geometry::File(MeshFile { path: "missing.stl".into(), uri: None });
    add_part_instance(&mut assembly, Part { name: Some("lid".into()), ..Part::of(file) }, Pose::identity(), true);
    let message = Checker::default().check(&assembly, &Control::default()).unwrap_err().to_string();
    assert!(message.starts_with("part \"lid\": cannot read missing.stl"), "{message}");
}

#[test]
fn links_of_a_loop_with_rounded_dimensions_only_touch() {
    let mut assembly = Assembly::default();
    let [base, lid] =
        [0.0, 10.0 - 6e-5].map(|z| add_part_instance(&mut assembly, part(cube()), translation(0.0, 0.0, z), z == 0.0));
    for height in [10.0, 10.0 - 6e-5] {
        let [a, b] =
            [JointEnd::new(base, translation(5.0, 5.0, height)), JointEnd::new(lid, translation(5.0, 5.0, 0.0))];
        assembly.add_joint(Joint::new(JointKind::Revolute, a, b), &[]).unwrap();
    }
    assert!(assembly.solve(&Control::default()).unwrap().ok && assembly.pose(lid).unwrap().translation.z < 10.0 - 1e-5);
    assert_eq!(check(&assembly, touch_options()).iter().map(|pair| pair.kind).collect::<Vec<_>>(), [PairKind::Touch]);
}

use approx::assert_relative_eq;
use mateline_geom::{Mesh, Point, Pose, Vector};
use mateline_mesh::{RepairReport, RepairedMesh, compute_volume, merge_meshes, transform_mesh};

use crate::{list_corners, make_box, repair};

fn make_triangle_soup(triangles: impl IntoIterator<Item = [Point; 3]>) -> Mesh {
    let positions: Vec<_> = triangles.into_iter().flatten().collect();
    let triangles = (0..positions.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Mesh::new(positions, triangles).unwrap()
}

fn invert_mesh(mesh: &Mesh) -> Mesh {
    make_triangle_soup(list_corners(mesh).into_iter().map(|[a, b, c]| [a, c, b]))
}

fn list_signed_volumes(repaired: &RepairedMesh) -> Vec<f64> {
    repaired.shells.iter().map(|shell| compute_volume(&shell.mesh) * if shell.is_cavity { -1.0 } else { 1.0 }).collect()
}

fn make_cube() -> Mesh {
    make_box([0.0; 3], [2.0; 3])
}

#[test]
fn soup_with_flipped_and_duplicate_triangles_becomes_a_solid() {
    let mut triangles = list_corners(&make_cube());
    triangles[3].swap(0, 1);
    triangles.push(triangles[7]);
    let repaired = repair(&make_triangle_soup(triangles), 0.0);
    let report =
        RepairReport { welded_vertices: 31, dropped_triangles: 1, flipped_triangles: 1, shells: 1, ..<_>::default() };
    assert_eq!((list_signed_volumes(&repaired), repaired.report), (vec![8.0], report));
    assert_eq!(report.to_string(), "31 vertices welded, 1 triangles dropped, 1 triangles flipped");
}

#[test]
fn vertices_within_the_quantization_error_are_welded() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut jitter = |corner| corner + Vector::from_fn(|_, _| 1e-5 * (random.f64() - 0.5));
    let mesh = make_triangle_soup(list_corners(&make_cube()).into_iter().map(|triangle| triangle.map(&mut jitter)));
    assert_eq!(repair(&mesh, 0.0).report.open_triangles, 12);
    assert_relative_eq!(list_signed_volumes(&repair(&mesh, 5e-6))[0], 8.0, epsilon = 2e-4);
}

#[test]
fn a_t_junction_is_closed_and_a_hole_is_not() {
    let mut triangles = list_corners(&make_cube());
    let [a, b, c] = triangles.pop().unwrap();
    assert_eq!(repair(&make_triangle_soup(triangles.clone()), 0.0).report.open_triangles, 11);
    let middle = nalgebra::center(&b, &c);
    triangles.extend([[a, b, middle], [a, middle, c]]);
    let repaired = repair(&make_triangle_soup(triangles), 0.0);
    assert_eq!((list_signed_volumes(&repaired), repaired.report.closed_seams), (vec![8.0], 1));
}

#[test]
fn t_junctions_around_a_face_are_closed_in_any_order() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let mut triangles = list_corners(&make_cube());
        for [a, b, c] in triangles.split_off(random.usize(4..11)) {
            let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| nalgebra::center(&from, &to));
            triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        random.shuffle(&mut triangles);
        assert_relative_eq!(
            list_signed_volumes(&repair(&make_triangle_soup(triangles), 0.0)).as_slice(),
            [8.0].as_slice(),
            epsilon = 1e-12
        );
    }
}

#[test]
fn double_sided_mesh_keeps_one_side() {
    assert_eq!(
        list_signed_volumes(&repair(
            &merge_meshes([&make_cube(), &invert_mesh(&make_cube())])
                .map(|value| make_triangle_soup(list_corners(&value)))
                .unwrap(),
            0.0
        )),
        [8.0]
    );
}

#[test]
fn boxes_that_share_an_edge_or_a_face_are_closed() {
    for min in [[2.0, 2.0, 0.0], [2.0, 0.0, 0.0]] {
        let repaired = repair(
            &make_triangle_soup(list_corners(&merge_meshes([&make_cube(), &make_box(min, [2.0; 3])]).unwrap())),
            0.0,
        );
        assert_eq!((list_signed_volumes(&repaired).iter().sum::<f64>(), repaired.report.open_triangles), (16.0, 0));
    }
}

#[test]
fn cavity_is_distinguished_from_inverted_shell() {
    let hollow = merge_meshes([&invert_mesh(&make_box([0.5; 3], [1.0; 3])), &make_cube()]).unwrap();
    assert_eq!(list_signed_volumes(&repair(&hollow, 0.0)), [8.0, -1.0]);
    assert_eq!(list_signed_volumes(&repair(&invert_mesh(&hollow), 0.0)), [8.0, -1.0]);
    let overlapping = merge_meshes([&invert_mesh(&make_box([1.5; 3], [1.0; 3])), &make_cube()]).unwrap();
    assert_eq!(list_signed_volumes(&repair(&overlapping, 0.0)), [8.0, 1.0]);
}

#[test]
fn inverted_plug_is_not_a_cavity() {
    let ring = mateline_mesh::tessellate_tube(1.0, 2.0, [0.0, 3.0], 8).unwrap();
    for heights in [[0.0, 3.0], [1.0, 2.0]] {
        let plug = invert_mesh(&mateline_mesh::tessellate_tube(0.0, 1.0, heights, 8).unwrap());
        let repaired = repair(&merge_meshes([&ring, &plug]).unwrap(), 0.0);
        assert!(repaired.shells.len() == 2 && repaired.shells.iter().all(|shell| !shell.is_cavity));
    }
}

#[test]
fn many_cavities_with_islands_are_nested_correctly() {
    let cells = (0..1000).map(|cell| [cell % 10, cell / 10 % 10, cell / 100].map(|step| f64::from(2 * step + 1)));
    let inside = cells
        .flat_map(|min| [invert_mesh(&make_box(min, [1.0; 3])), make_box(min.map(|value| value + 0.25), [0.5; 3])]);
    let repaired = repair(&merge_meshes(&Vec::from_iter(inside.chain([make_box([0.0; 3], [21.0; 3])]))).unwrap(), 0.0);
    assert_eq!(list_signed_volumes(&repaired).iter().sum::<f64>(), 21.0 * 21.0 * 21.0 - 1000.0 + 125.0);
    assert!(
        repaired.shells[1001..]
            .iter()
            .all(|island| island.enclosing_index.is_some_and(|index| repaired.shells[index].is_cavity))
    );
}

#[test]
fn repair_is_invariant_to_scale_pose_and_triangle_order() {
    let mut random = fastrand::Rng::with_seed(4);
    let hollow = merge_meshes([
        &invert_mesh(&make_box([0.5; 3], [1.0; 3])),
        &make_cube(),
        &invert_mesh(&make_box([3.0; 3], [1.5; 3])),
    ])
    .unwrap();
    for scale in [1e-6, 1e-3, 1.0, 25.4, 1e6].repeat(8) {
        let [translation, rotation] = [100.0 * scale, 3.0].map(|size| Vector::from_fn(|_, _| size * random.f64()));
        let mut triangles =
            list_corners(&transform_mesh(&hollow, &Pose::new(translation, rotation), [scale; 3]).unwrap());
        random.shuffle(&mut triangles);
        let volumes = Vec::from_iter(
            list_signed_volumes(&repair(&make_triangle_soup(triangles), 0.0))
                .into_iter()
                .map(|value| value / scale.powi(3)),
        );
        assert_relative_eq!(volumes[..], [8.0, 3.375, -1.0][..], max_relative = 1e-12);
    }
}

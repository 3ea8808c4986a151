//! glTF files, read back with the `gltf` crate. `cargo xtask oracles` adds the Khronos validator.

use approx::assert_abs_diff_eq;
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node};
use mateline_assembly::Assembly;
use mateline_base::Control;
use mateline_exchange::{Overlap, Recording, to_glb};
use mateline_geom::{Point, Pose, Primitive, Vector, pose};

use crate::shapes::{AWKWARD, nested_bricks};

fn export_and_parse(assembly: &Assembly, recording: &Recording) -> Gltf {
    Gltf::from_slice(&to_glb(assembly, recording, &Control::default()).unwrap()).unwrap()
}

fn find_node<'a>(file: &'a Gltf, name: &str) -> Node<'a> {
    file.nodes().find(|node| node.name() == Some(name)).unwrap()
}

fn get_colour(node: &Node) -> [f32; 4] {
    node.mesh().unwrap().primitives().next().unwrap().material().pbr_metallic_roughness().base_color_factor()
}

#[test]
fn instances_are_in_metres_with_y_up_and_share_triangles() {
    let file = export_and_parse(&nested_bricks(), &Recording::default());
    let local = |name: &&str| {
        let (position, [x, y, z, w], _) = find_node(&file, name).transform().decomposed();
        pose::from_parts(position.map(f64::from), [w, x, y, z].map(f64::from)).unwrap()
    };
    let compute_origin =
        |path: &[&str]| path.iter().map(local).fold(Pose::identity(), |parent, child| parent * child) * Point::origin();
    assert_abs_diff_eq!(compute_origin(&["assembly", "plain"]), Point::new(0.0, 0.03, 0.0), epsilon = 1e-7);
    assert_abs_diff_eq!(compute_origin(&["assembly", "arm", AWKWARD]), Point::new(0.1, 0.0, -0.01), epsilon = 1e-7);
    assert_eq!((file.meshes().len(), file.accessors().len()), (2, 2));
    assert_eq!(file.meshes().next().unwrap().primitives().next().unwrap().bounding_box().max, [0.001, 0.002, 0.003]);
    assert_abs_diff_eq!(get_colour(&find_node(&file, AWKWARD))[..], [0.0, 0.21404, 1.0, 0.25][..], epsilon = 1e-5);
}

#[test]
fn recording_animates_moving_nodes_and_shows_an_overlap_in_its_frame() {
    let mut assembly = nested_bricks();
    let mut recording = Recording::default();
    let instances = ["plain", "arm"].map(|name| assembly.find_instance(name).unwrap());
    for frame in 0..4 {
        let rotation = Vector::z() * 2.0 * f64::from(frame);
        assembly.set_pose(instances[0], Pose::rotation(rotation)).unwrap();
        let mesh = mateline_mesh::tessellate(&Primitive::Box { size: [1.0; 3] }, 4).unwrap();
        let overlaps = if frame == 2 { vec![Overlap { instances, mesh }] } else { Vec::new() };
        recording.add_frame(f64::from(frame), &assembly, overlaps).unwrap();
    }
    assert!(recording.add_frame(3.0, &assembly, Vec::new()).is_err());
    assert!(recording.add_frame(4.0, &Assembly::default(), Vec::new()).is_err());

    let file = export_and_parse(&assembly, &recording);
    let channels: Vec<_> = file.animations().next().unwrap().channels().collect();
    let outputs = |index: usize| channels[index].reader(|_| file.blob.as_deref()).read_outputs().unwrap();
    let (2, ReadOutputs::Rotations(rotations), ReadOutputs::Scales(scales)) = (channels.len(), outputs(0), outputs(1))
    else {
        panic!("a rotation and a scale");
    };
    assert_abs_diff_eq!(
        rotations.into_f32().last().unwrap()[..],
        [0.0, 0.0, 3_f32.sin(), 3_f32.cos()][..],
        epsilon = 1e-6
    );
    assert_eq!(scales.map(|scale| scale[0]).collect::<Vec<_>>(), [0.0, 1.0, 0.0]);
    assert_eq!(get_colour(&channels[1].target().node().children().next().unwrap()), [1.0, 0.0, 0.0, 1.0]);
    assert!(get_colour(&find_node(&file, "plain"))[3] < 1.0);
}

//! Assemblies for the exporters' tests.

use mateline_assembly::{Assembly, Colour, Geometry, Instance, Part};
use mateline_geom::{Pose, Primitive, Vector};

pub const GLASS: Colour = [0.0, 0.5, 1.0, 0.25];
pub const AWKWARD: &str = "=a<'\"\\ 臂";

pub fn brick() -> Part {
    Part { name: Some("brick".into()), ..Part::of(Geometry::Primitive(Primitive::Box { size: [2.0, 4.0, 6.0] })) }
}

/// Two uses of one brick. The second is coloured, and at (100, 10, 0) inside a sub-assembly that is turned about z.
pub fn nested_bricks() -> Assembly {
    let mut assembly = Assembly::default();
    let part = assembly.add_part(brick()).ok();
    let turned = |x, y| Pose::new(Vector::new(x, y, 0.0), Vector::z() * 90_f64.to_radians());
    assembly.add_instance(Instance { part, ..Instance::named("plain") }, Pose::translation(0.0, 0.0, 30.0)).unwrap();
    let parent = assembly.add_instance(Instance::named("arm"), turned(100.0, 0.0)).ok();
    let inner = Instance { part, parent, colour: Some(GLASS), ..Instance::named(format!("arm/{AWKWARD}")) };
    assembly.add_instance(inner, turned(100.0, 10.0)).unwrap();
    assembly.add_instance(Instance { part, suppressed: true, ..Instance::named("spare") }, Pose::identity()).unwrap();
    assembly
}

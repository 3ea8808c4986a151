//! The `<inertial>` element: mass, centre of mass and inertia tensor.

use mateline_assembly::Inertial;
use mateline_geom::Unit;
use mateline_io::text::ParseError;
use mateline_io::xml::Element;

use super::origin::{parse_origin, write_origin};
use super::xml_writer::ElementBuilder;

/// The attributes of `<inertia>`, in the order of [`Inertial::inertia`].
const INERTIA_KEYS: [&str; 6] = ["ixx", "ixy", "ixz", "iyy", "iyz", "izz"];

pub(super) fn parse_inertial(element: Element) -> Result<Inertial, ParseError> {
    let mut inertial = Inertial { pose: parse_origin(element)?, ..Inertial::default() };
    if let Some(mass) = element.child("mass") {
        [inertial.mass] = mass.parse_required_floats("value")?;
    }
    if let Some(inertia) = element.child("inertia") {
        for (entry, key) in inertial.inertia.iter_mut().zip(INERTIA_KEYS) {
            *entry = inertia.parse_float(key)?.unwrap_or(0.0);
        }
    }
    Ok(inertial)
}

/// Returns the element for `inertial`, whose lengths are in `unit`.
pub(super) fn write_inertial(inertial: &Inertial, unit: Unit) -> ElementBuilder {
    let to_metres = |length| unit.convert(length, Unit::Metre);
    let mut inertia = ElementBuilder::new("inertia");
    for (key, entry) in INERTIA_KEYS.into_iter().zip(inertial.inertia) {
        inertia = inertia.with_floats(key, &[to_metres(to_metres(entry))]);
    }
    ElementBuilder::new("inertial")
        .with_children(write_origin(&inertial.pose, unit))
        .with_children([ElementBuilder::new("mass").with_floats("value", &[inertial.mass]), inertia])
}

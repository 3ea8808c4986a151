//! The tangent mate: a cylinder or a sphere of radius `r'` touches a plane, or a cylinder or a sphere of radius `r`.
//!
//! The axes are parallel in either sense. The distance is `r'` from a plane and `r + r'` otherwise when the alignment
//! is opposed (external contact), and `−r'` or `|r − r'|` when it is the same (internal contact).

use crate::model::mate::condition::{Measure, TargetValue};
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{FeatureClass, LoweredMate, MateOperands};
use crate::model::mate::operand::Align;
use crate::model::validation_error::ValidationError;

pub struct TangentMate;

impl MateDefinition for TangentMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        let is_on_plane = pair.reference.class == FeatureClass::Plane;
        let reference_radius = pair.reference.radius;
        let radius = pair.measured.radius;
        pair.require(
            radius > 0.0 && (reference_radius > 0.0 || is_on_plane),
            "a cylinder or a sphere, and a plane, a cylinder or a sphere",
        )?;
        let [external, internal] = if is_on_plane {
            [radius, -radius]
        } else {
            [reference_radius + radius, (reference_radius - radius).abs()]
        };
        let align = operands.align.unwrap_or_else(|| {
            let [reference, measured] = pair.compute_world_frames();
            let mut distance = 0.0;
            pair.distance_measure().evaluate(&reference, &measured, |row| distance = row.value);
            if distance < 0.5 * (external + internal) { Align::Same } else { Align::Opposed }
        });
        let distance = TargetValue::constant(if align == Align::Same { internal } else { external });
        let conditions = pair.build_offset_conditions(Measure::UnorientedParallelism, distance);
        // The alignment selects the distance, and flips no frame.
        Ok(LoweredMate { align: Some(align), ..pair.lower(conditions, None) })
    }
}

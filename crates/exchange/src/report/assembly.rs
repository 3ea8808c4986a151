//! The report of an assembly's solve.

use mateline_assembly::{Assembly, AssemblyError, Diagnosis, Freedom, Gap, JointValue, Mobility, Target};
use mateline_base::Control;
use serde::{Serialize, Serializer};

use super::common::{NamedValues, Report, list_item_names};
use super::motion::{ConfigurationReport, OutcomeReport};
use crate::document::assembly::{item_name, target_name};
use crate::document::number::Scale;
use crate::tolerances::MIN_REPORTED_VELOCITY_RATIO;

/// The number of drive targets whose velocity ratios are reported. Each costs a pass over the assembly.
const MAX_VELOCITY_RATIO_TARGETS: usize = 64;

/// The outcome, diagnosis and configuration of an assembly.
#[derive(Clone, Debug, Serialize)]
pub struct AssemblyReport {
    /// How the last solve or motion ended.
    #[serde(flatten)]
    pub outcome: OutcomeReport,
    /// The number of degrees of freedom.
    pub dof: usize,
    /// The conflicting sets of joints, mates and relations.
    pub conflicts: Vec<Vec<String>>,
    /// The redundant joints, mates and relations.
    pub redundant: Vec<String>,
    /// The ungrounded groups of instances.
    pub unanchored: Vec<Vec<String>>,
    /// The loop-closure errors, by the joint or mate that closes each loop.
    pub gaps: NamedValues<ClosureErrorReport>,
    /// The poses and joint coordinates.
    #[serde(flatten)]
    pub configuration: ConfigurationReport,
    /// The velocity ratios: for each driven coordinate, the derivatives of the coordinates that depend on it.
    pub rates: NamedValues<NamedValues<f64>>,
    /// The degrees of freedom of each instance that has any.
    pub freedoms: NamedValues<Vec<DofReport>>,
}

/// The closure error of a kinematic loop.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ClosureErrorReport {
    /// The translation error.
    pub length: f64,
    /// The rotation error.
    pub angle: f64,
}

/// One degree of freedom of an instance.
#[derive(Clone, Copy, Debug)]
pub struct DofReport(pub Freedom);

impl Serialize for DofReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[serde_with::skip_serializing_none]
        #[derive(Serialize)]
        struct Fields {
            r#type: &'static str,
            direction: [f64; 3],
            origin: Option<[f64; 3]>,
            pitch: Option<f64>,
        }
        let (r#type, direction, origin, pitch) = match self.0 {
            Freedom::Slides(direction) => ("slides", direction, None, None),
            Freedom::Turns(axis) => ("turns", axis.direction, Some(axis.origin.into()), None),
            Freedom::Screws(axis, pitch) => ("screws", axis.direction, Some(axis.origin.into()), Some(pitch)),
        };
        Fields { r#type, direction: (*direction).into(), origin, pitch }.serialize(serializer)
    }
}

impl AssemblyReport {
    /// Reports `assembly` and its `diagnosis` after a motion of `drive_targets` that ended with `outcome`. Computes the
    /// instances' mobility and the velocity ratios.
    pub fn new(
        assembly: &mut Assembly,
        outcome: OutcomeReport,
        diagnosis: &Diagnosis,
        drive_targets: &[Target],
        control: &Control,
    ) -> Result<Self, AssemblyError> {
        let mobility = assembly.mobility(control)?;
        let rates = compute_velocity_ratios(assembly, drive_targets, control);
        let name_closure_error = |&Gap { item, length, angle, .. }: &Gap| {
            (item_name(assembly, item).into(), ClosureErrorReport { length, angle: angle.to_degrees() })
        };
        let name_dofs = |Mobility { instance, freedoms }| {
            (item_name(assembly, instance).into(), freedoms.into_iter().map(DofReport).collect())
        };
        Ok(Self {
            outcome,
            dof: diagnosis.dof,
            conflicts: diagnosis.conflicts.iter().map(|set| list_item_names(assembly, set)).collect(),
            redundant: list_item_names(assembly, &diagnosis.redundant),
            unanchored: diagnosis.unanchored.iter().map(|group| list_item_names(assembly, group)).collect(),
            gaps: diagnosis.gaps.iter().map(name_closure_error).collect(),
            configuration: ConfigurationReport::new(assembly),
            rates,
            freedoms: mobility.into_iter().filter(|mobility| !mobility.freedoms.is_empty()).map(name_dofs).collect(),
        })
    }
}

impl Report for AssemblyReport {
    fn is_success(&self) -> bool {
        self.outcome.ok
    }
}

/// Returns the velocity ratios with respect to each of `drive_targets` and each driven coordinate, with the others locked.
fn compute_velocity_ratios(
    assembly: &mut Assembly,
    drive_targets: &[Target],
    control: &Control,
) -> NamedValues<NamedValues<f64>> {
    let is_driven = |coordinate: &JointValue| assembly.joints()[coordinate.joint].driven[coordinate.value];
    let driven = assembly.free_values().map(|(coordinate, _)| coordinate).filter(is_driven).map(Target::from);
    let other_driven = driven.filter(|target| !drive_targets.contains(target));
    let targets: Vec<_> = drive_targets.iter().copied().chain(other_driven).take(MAX_VELOCITY_RATIO_TARGETS).collect();
    let locked: Vec<JointValue> = targets
        .iter()
        .filter_map(|&target| if let Target::Value(coordinate) = target { Some(coordinate) } else { None })
        .collect();
    let mut ratios_by_target = Vec::new();
    for target in targets {
        // A target that is suppressed, or inside a rigid sub-assembly, has no velocity ratios.
        let Ok(Some(rates)) = assembly.rates(target, &locked, control) else { continue };
        let target_unit = Scale::for_quantity(assembly.is_angle(target)).to_internal(1.0);
        let mut ratios = Vec::new();
        for (coordinate, _) in assembly.free_values() {
            let coordinate_unit = Scale::for_quantity(coordinate.value.is_angle()).to_internal(1.0);
            let ratio = rates.values[coordinate.joint.index()][coordinate.value] * target_unit / coordinate_unit;
            if target != coordinate.into() && ratio.abs() > MIN_REPORTED_VELOCITY_RATIO {
                ratios.push((target_name(assembly, coordinate.into()), ratio));
            }
        }
        ratios_by_target.push((target_name(assembly, target), NamedValues(ratios)));
    }
    NamedValues(ratios_by_target)
}

//! The instantaneous motions of each instance: a basis of its screw system, from random vectors in the null space.

use std::f64::consts::TAU;
use std::fmt;

use mateline_base::Control;
use mateline_geom::{Axis, Direction, Point, Twist, Unit, Vector};

use crate::equations::driven::DrivenSystem;
use crate::equations::residual_block::Quantity;
use crate::equations::screw_axis::add_scaled_twist;
use crate::model::instance::InstanceId;
use crate::solver::solution::SolvedModel;
use crate::solver::velocity::Velocity;
use crate::solver::workspace::Workspace;
use crate::tolerances::{
    MIN_AXIS_PROJECTION, MIN_PIVOT_GAIN, MOBILITY_SAMPLE_COUNT, RELATIVE_VELOCITY_TOLERANCE, SCALED_VELOCITY_TOLERANCE,
};

/// One degree of freedom of an instance at its current pose, in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    /// A translation along this direction.
    Slides(Direction),
    /// A rotation about this axis.
    Turns(Axis),
    /// A helical motion about this axis, with this advance in each revolution.
    Screws(Axis, f64),
}

/// The degrees of freedom of one instance, with the other instances following as needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Mobility {
    /// The instance.
    pub instance: InstanceId,
    /// Independent motions, translations first. It is empty if the instance cannot move.
    pub freedoms: Vec<Freedom>,
}

impl fmt::Display for Freedom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero removes the sign of a negative zero.
        let round = |number: f64| (number * 1e6).round() / 1e6 + 0.0;
        let format_vector =
            |vector: &Vector| format!("({}, {}, {})", round(vector.x), round(vector.y), round(vector.z));
        let format_axis =
            |axis: &Axis| format!("{} through {}", format_vector(&axis.direction), format_vector(&axis.origin.coords));
        match self {
            Self::Slides(direction) => write!(formatter, "slides along {}", format_vector(direction)),
            Self::Turns(axis) => write!(formatter, "turns about {}", format_axis(axis)),
            Self::Screws(axis, pitch) => {
                write!(formatter, "screws about {} with a pitch of {}", format_axis(axis), round(*pitch))
            }
        }
    }
}

/// Returns the mobility of each active instance of `solved`, whose groups must have their diagnoses.
pub fn compute_mobility(solved: SolvedModel, workspace: &mut Workspace, control: &Control) -> Vec<Mobility> {
    let length_scale = compute_length_scale(solved);
    let relaxed_tolerances =
        solved.solution.diagnoses.iter().flatten().filter_map(|group| group.relaxed_rank_tolerance);
    let tolerance = relaxed_tolerances.fold(SCALED_VELOCITY_TOLERANCE, f64::max);
    let samples = sample_velocities(solved, length_scale, workspace, control);
    let describe_instance = |(instance, _): (InstanceId, _)| {
        let twists = samples.each_ref().map(|twists| twists[instance.index()]);
        let origin = solved.state.poses[instance.index()].translation.vector.into();
        Mobility { instance, freedoms: classify_twists(twists, origin, length_scale, tolerance) }
    };
    solved.model.active_instances().map(describe_instance).collect()
}

/// Returns a length that makes translations comparable with rotations in the whole model.
fn compute_length_scale(solved: SolvedModel) -> f64 {
    let topology = solved.topology();
    let groups = (0..topology.blocks.len()).filter(|&group| topology.has_equations(group));
    let system_scales = groups.map(|group| solved.get_maximal_system(group).length_scale);
    let joints = topology.edges.iter().filter_map(|edge| edge.as_joint());
    let joint_offsets = joints.map(|(_, motion)| motion.after.translation.vector.norm());
    system_scales.chain(joint_offsets).fold(Unit::Millimetre.convert(1.0, solved.model.unit), f64::max)
}

/// Returns seeded random velocities that satisfy the constraints, each as the twists by instance slot.
fn sample_velocities(
    solved: SolvedModel,
    length_scale: f64,
    workspace: &mut Workspace,
    control: &Control,
) -> [Vec<Twist>; MOBILITY_SAMPLE_COUNT] {
    let Workspace { solver, state, inputs, .. } = workspace;
    let mut random = fastrand::Rng::with_seed(1);
    let mut velocities: [Velocity; MOBILITY_SAMPLE_COUNT] = std::array::from_fn(|_| Velocity::new(solved));
    for (group, diagnosis) in solved.solution.diagnoses.iter().enumerate() {
        match diagnosis {
            Some(diagnosis) if diagnosis.dof > 0 => {
                let system = solved.get_maximal_system(group);
                solved.load_motion_start(system, state, inputs);
                let equations = DrivenSystem::new(system, inputs, control);
                let rank_tolerance = diagnosis.relaxed_rank_tolerance.unwrap_or(0.0);
                let options = equations.select_options(state).with_rank_tolerance(rank_tolerance);
                let steps =
                    solver.sample_null_space(equations.problem(), state, velocities.len(), &options, &mut random);
                for (velocity, step) in velocities.iter_mut().zip(steps) {
                    velocity.set_system_velocity(system, &step);
                }
            }
            None if solved.topology().blocks[group].group == group => {
                let mut draw_rate = || 2.0 * random.f64() - 1.0;
                for velocity in &mut velocities {
                    let mut angle_count = 0;
                    for coordinate in solved.undriven_coordinates(group) {
                        let quantity = Quantity::from_is_angle(coordinate.value.is_angle());
                        velocity.set_joint_rate(coordinate, draw_rate() * quantity.select_scale(length_scale));
                        angle_count += usize::from(quantity == Quantity::Angle);
                    }
                    if angle_count == 3 {
                        velocity.set_bridge_rotation(group, Vector::from_fn(|_, _| draw_rate()));
                    }
                }
            }
            _ => {}
        }
    }
    velocities.map(|velocity| velocity.compute_instance_twists())
}

/// Selects the angular or the linear part of a twist.
type TwistPart = fn(&Twist) -> Vector;

/// Gram-Schmidt with pivoting: returns combinations of `twists` whose parts are orthonormal, and leaves in `twists`
/// remainders whose parts are at most `tolerance` long.
fn orthonormalize(twists: &mut [Twist], get_part: TwistPart, tolerance: f64) -> Vec<Twist> {
    let mut basis = Vec::new();
    while basis.len() < 3 {
        let select_pivot =
            |a: Twist, b: Twist| if get_part(&b).norm() > MIN_PIVOT_GAIN * get_part(&a).norm() { b } else { a };
        let pivot = twists.iter().copied().reduce(select_pivot);
        let Some(pivot) = pivot.filter(|pivot| get_part(pivot).norm() > tolerance) else { break };
        let unit = add_scaled_twist(&Twist::default(), 1.0 / get_part(&pivot).norm(), &pivot);
        for twist in twists.iter_mut() {
            *twist = add_scaled_twist(twist, -get_part(twist).dot(&get_part(&unit)), &unit);
        }
        basis.push(unit);
    }
    basis
}

/// Runs [`orthonormalize`], and returns the basis of the same span that is nearest to the world's axes.
fn extract_axis_aligned_basis(twists: &mut [Twist], get_part: TwistPart, tolerance: f64) -> Vec<Twist> {
    let basis = orthonormalize(twists, get_part, tolerance);
    let project_axis = |axis: usize| {
        basis.iter().fold(Twist::default(), |sum, unit| add_scaled_twist(&sum, get_part(unit)[axis], unit))
    };
    orthonormalize(&mut [0, 1, 2].map(project_axis), get_part, MIN_AXIS_PROJECTION)
}

/// Returns translations, rotations and helical motions that span `twists`, which are taken at `origin`.
fn classify_twists(
    mut twists: [Twist; MOBILITY_SAMPLE_COUNT],
    origin: Point,
    length_scale: f64,
    tolerance: f64,
) -> Vec<Freedom> {
    let [get_angular, get_linear]: [TwistPart; 2] = [|twist| twist.angular, |twist| twist.linear];
    let [max_angular, max_linear] =
        [get_angular, get_linear].map(|get_part| twists.iter().map(|twist| get_part(twist).norm()).fold(0.0, f64::max));
    let get_linear_tolerance = |speed: f64| (tolerance * length_scale).max(RELATIVE_VELOCITY_TOLERANCE * speed);
    let angular_tolerance = tolerance.max(RELATIVE_VELOCITY_TOLERANCE * max_angular);
    let rotations = extract_axis_aligned_basis(&mut twists, get_angular, angular_tolerance);
    let translations = extract_axis_aligned_basis(&mut twists, get_linear, get_linear_tolerance(max_linear));

    let mut freedoms: Vec<_> =
        translations.iter().map(|twist| Freedom::Slides(Direction::new_normalize(twist.linear))).collect();
    for Twist { mut linear, angular } in rotations {
        for translation in &translations {
            linear -= translation.linear * linear.dot(&translation.linear);
        }
        // A free translation with a component along the axis cancels the pitch.
        let axial: Vector = translations.iter().map(|twist| twist.linear * twist.linear.dot(&angular)).sum();
        if axial.norm() > tolerance.sqrt() {
            linear -= axial * (linear.dot(&angular) / axial.norm_squared());
        }
        let axis = Axis { origin: origin + angular.cross(&linear), direction: Direction::new_normalize(angular) };
        let advance = linear.dot(&angular);
        let is_helical = advance.abs() > get_linear_tolerance(linear.norm());
        freedoms.push(if is_helical { Freedom::Screws(axis, TAU * advance) } else { Freedom::Turns(axis) });
    }
    freedoms
}

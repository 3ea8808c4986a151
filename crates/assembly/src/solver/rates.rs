//! Velocity analysis: the minimum-norm solution of `J q̇ = −∂H/∂t` for a unit rate of one target.

use mateline_base::Control;
use mateline_geom::{Twist, Vector};

use crate::equations::driven::DrivenSystem;
use crate::equations::input::Input;
use crate::equations::state_vector::get_cluster_step;
use crate::model::error::AssemblyError;
use crate::model::joint::JointValue;
use crate::model::target::Target;
use crate::model::value::{Value, Values};
use crate::solver::solution::SolvedModel;
use crate::solver::velocity::Velocity;
use crate::solver::workspace::Workspace;

/// The velocity ratios (kinematic coefficients): the derivatives by one target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rates {
    /// The derivatives of each joint's coordinates, by the joint's [`Id::index`](mateline_base::Id::index).
    pub values: Vec<Values>,
    /// The derivative of each instance's pose, by the instance's index.
    pub twists: Vec<Twist>,
}

impl From<Velocity<'_>> for Rates {
    fn from(velocity: Velocity) -> Self {
        Self { twists: velocity.compute_instance_twists(), values: velocity.joint_rates }
    }
}

/// Returns the derivatives by `target` with the driven and the `locked` coordinates constant, or `None` if it cannot
/// move.
pub fn compute_rates(
    solved: SolvedModel,
    target: Target,
    locked: &[JointValue],
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Option<Rates>, AssemblyError> {
    let Workspace { solver, state, inputs, .. } = workspace;
    let topology = solved.topology();
    let group = topology.edge_block(solved.get_target_edge(target)?).group;
    if solved.solution.is_block_infeasible(group) {
        return Ok(None);
    }
    let mut velocity = Velocity::new(solved);
    if let Target::Value(coordinate) = target
        && !topology.has_equations(group)
    {
        velocity.set_joint_rate(coordinate, 1.0);
        return Ok(Some(velocity.into()));
    }

    let system = solved.get_motion_system(&solved.solution.compiled, group);
    solved.load_motion_start(system, state, inputs);
    for input in inputs.iter_mut() {
        input.change = 0.0;
    }
    for index in locked.iter().filter_map(|&coordinate| system.find_unknown(topology, coordinate)) {
        inputs[index] = Input { is_driven: true, start: system.get_unknowns(state)[index], ..inputs[index] };
    }
    let Some((index, scale)) = system.find_input(topology, target) else { return Ok(None) };
    inputs[index] = Input { is_driven: true, change: 1.0 / scale, ..inputs[index] };
    let equations = DrivenSystem::new(system, inputs, control);
    let options = equations.select_options(state);
    let Some(tangent) = solver.compute_tangent(&system.pattern, &equations, state, &options) else { return Ok(None) };
    let tangent = system.coordinates.to_maximal_step(state, tangent);
    velocity.set_system_velocity(system, &tangent);

    for joint in equations.free_spherical_joints() {
        let [angular_a, angular_b] =
            joint.clusters.map(|cluster| cluster.map_or_default(|cluster| get_cluster_step(&tangent, cluster)[1]));
        let base_from_frame =
            system.get_unscaled_pose(state, joint.clusters[0]).rotation * joint.motion.before.rotation;
        let angular = base_from_frame.inverse() * (angular_b - angular_a);
        write_euler_rates(
            &angular,
            &solved.state.values[joint.id.index()],
            &mut velocity.joint_rates[joint.id.index()],
        );
    }
    Ok(Some(velocity.into()))
}

/// Writes the rates of the Euler angles in `values` for the `angular` velocity in the joint's frame on a. The rates are
/// unbounded towards a `tilt_y` of ±π/2.
fn write_euler_rates(angular: &Vector, values: &Values, rates: &mut Values) {
    let (sin_x, cos_x) = values[Value::TiltX].sin_cos();
    let (sin_y, cos_y) = values[Value::TiltY].sin_cos();
    rates[Value::TiltY] = cos_x * angular.y + sin_x * angular.z;
    rates[Value::Angle] = (cos_x * angular.z - sin_x * angular.y) / cos_y;
    rates[Value::TiltX] = angular.x - sin_y * rates[Value::Angle];
}

//! The gradients of the mates against finite differences. The integration tests of `rates` cover the joints.

use mateline_base::Control;
use mateline_geom::{Axis, Plane, Pose, Vector};
use mateline_solve::Equations;

use crate::equations::driven::DrivenSystem;
use crate::equations::mate::Derivatives;
use crate::{
    AngleMate, Assembly, DistanceMate, Extent, Feature, Instance, Mate, MateEnd, MateKind, Source, SymmetricMate,
    WidthMate,
};

/// Returns one mate of each kind. `plane` supplies a mirror and a second face.
fn list_kinds(plane: MateEnd) -> Vec<MateKind> {
    let extent = Extent::Exactly(0.8);
    let second_a: Box<Source<Feature>> = plane.feature.clone().into();
    vec![
        MateKind::Coincident,
        MateKind::Distance(DistanceMate { extent }),
        MateKind::Concentric,
        MateKind::Parallel,
        MateKind::Perpendicular,
        MateKind::Angle(AngleMate { extent }),
        MateKind::Tangent,
        MateKind::Symmetric(SymmetricMate { mirror: plane.into() }),
        MateKind::Width(WidthMate { second_a, second_b: None }),
    ]
}

#[test]
fn mate_gradients_match_finite_differences_at_a_solution() {
    const STEP: f64 = 1e-6;
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw_vector = |size: f64| Vector::from_fn(|_, _| size * (2.0 * random.f64() - 1.0));
    let mut row_count = 0;
    let kind_count = <crate::MateType as strum::VariantArray>::VARIANTS.len();
    for (kind_index, pair) in (0..kind_count).flat_map(|kind| (0..16).map(move |pair| (kind, pair))) {
        let mut assembly = Assembly::default();
        let ground = assembly.add_instance(Instance { fixed: true, ..Instance::default() }, Pose::identity()).unwrap();
        let [a, b, plane] = [pair % 4, pair / 4, 2].map(|feature_index| {
            let pose = Pose::new(draw_vector(50.0), draw_vector(2.0));
            let instance = assembly.add_instance(Instance::default(), pose).unwrap();
            let origin = draw_vector(20.0).into();
            let direction = draw_vector(1.0).into();
            let axis = Axis::new(origin, direction).unwrap();
            // An inactive range to the ground puts all three instances in one block.
            let [from, to] = [ground, instance].map(|end| MateEnd::new(end, Feature::Point(draw_vector(20.0).into())));
            let range = MateKind::Distance(DistanceMate { extent: Extent::Between([0.0, 1e4]) });
            assembly.add_mate(Mate::new(range, from, to)).unwrap();
            let features = [
                Feature::Point(axis.origin),
                Feature::Axis(axis),
                Feature::Plane(Plane::new(origin, direction, None).unwrap()),
                Feature::Cylinder { axis, radius: 3.0 },
            ];
            MateEnd::new(instance, features[feature_index])
        });
        let Ok(id) = assembly.add_mate(Mate::new(list_kinds(plane).remove(kind_index), a, b)) else { continue };
        assert!(assembly.solve(&Control::default()).unwrap().ok);

        let solved = assembly.mechanism.as_solved();
        let topology = solved.topology();
        let system = solved.get_maximal_system(topology.edge_block(topology.find_edge(id).unwrap()).group);
        let mut state = Vec::new();
        let mut inputs = Vec::new();
        solved.load_motion_start(system, &mut state, &mut inputs);
        let equations = DrivenSystem::new(system, &inputs, &Control::default());
        let mate = system.blocks.mates.last().unwrap();
        let direction: Vec<f64> = (0..system.pattern.column_count()).map(|_| draw_vector(1.0).x).collect();
        let [mut below, mut above] = [-STEP, STEP].map(|length| {
            let mut moved = state.clone();
            equations.retract(&mut moved, &Vec::from_iter(direction.iter().map(|rate| rate * length)));
            let mut values = Vec::new();
            mate.measure_rows(&equations.to_point(&moved), Derivatives::None, |_, row, _| values.push(row.value));
            values.into_iter()
        });
        mate.measure_rows(&equations.to_point(&state), Derivatives::Gradient, |condition, _, gradient| {
            let actual: f64 =
                mate.columns(condition).zip(gradient).map(|(column, entry)| entry * direction[column]).sum();
            let expected = (above.next().unwrap() - below.next().unwrap()) / (2.0 * STEP);
            approx::assert_abs_diff_eq!(actual, expected, epsilon = 1e-6);
            row_count += 1;
        });
    }
    assert!(row_count > 150, "{row_count}");
}

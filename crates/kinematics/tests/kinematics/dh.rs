use std::f64::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use fastrand::Rng;
use mateline_geom::{Pose, Unit, Vector};
use mateline_kinematics::dh::{Convention, Row, Table};
use mateline_kinematics::{Chain, KinematicsError, Robot};

use crate::robots::*;

const CONVENTIONS: [Convention; 2] = [Convention::Standard, Convention::Modified];

/// Returns a random table whose axes are often parallel, perpendicular or coincident, as on real arms.
fn random_table(rng: &mut Rng, convention: Convention) -> Table {
    let mut row = |_| {
        let [d, theta, a] = [(); 3].map(|()| if rng.bool() { 0.0 } else { 4.0 * rng.f64() - 2.0 });
        let alpha = [0.0, 0.0, FRAC_PI_2, 2.0 * FRAC_PI_2, rng.f64()][rng.usize(0..5)];
        Row { d, theta, a, alpha, slides: rng.u8(0..4) == 0, limits: None }
    };
    let rows = (0..6).map(&mut row).collect();
    Table { convention, rows, base: random_pose(rng, 2.0), tool: Some(random_pose(rng, 1.0)), ..Table::default() }
}

#[test]
fn a_table_is_the_product_of_its_rows() {
    let mut rng = Rng::with_seed(1);
    for convention in CONVENTIONS.repeat(20) {
        let table = random_table(&mut rng, convention);
        let (robot, _, chain) = compile(&table);
        let values = random_values(&robot, &mut rng);
        let mut expected = table.base;
        for (row, value) in table.rows.iter().zip(&values) {
            let (d, theta) = if row.slides { (row.d + value, row.theta) } else { (row.d, row.theta + value) };
            let z_screw = Pose::rotation(Vector::z() * theta) * Pose::translation(0.0, 0.0, d);
            let x_screw = Pose::translation(row.a, 0.0, 0.0) * Pose::rotation(Vector::x() * row.alpha);
            expected *= if convention == Convention::Standard { z_screw * x_screw } else { x_screw * z_screw };
        }
        assert_same_pose(&chain.pose(&values).unwrap(), &(expected * table.tool.unwrap()), 1e-13);
    }
}

#[test]
fn an_extracted_table_has_the_forward_kinematics_of_its_chain() {
    let mut rng = Rng::with_seed(2);
    let mut rejected_count = 0;
    for convention in CONVENTIONS.repeat(100) {
        let from_table = compile(&random_table(&mut rng, Convention::Standard)).2;
        let tree = Robot::new(&random_joint_tree(&mut rng), DEFAULT_CONTROL).unwrap();
        let from_tree = Chain::new(&tree, tree.instances()[rng.usize(0..5)], &random_pose(&mut rng, 9.0)).unwrap();
        for chain in [from_table, from_tree] {
            let (table, indices) = match chain.to_dh(convention) {
                Err(KinematicsError::Rejected { .. }) => {
                    rejected_count += 1;
                    continue;
                }
                derived => derived.unwrap(),
            };
            let values = random_values(chain.robot(), &mut rng);
            let joint_values: Vec<_> = indices.iter().map(|&index| values[index]).collect();
            assert_same_pose(&compile(&table).2.pose(&joint_values).unwrap(), &chain.pose(&values).unwrap(), 1e-9);
        }
    }
    assert!(
        (1..100).contains(&rejected_count),
        "only chains through the screw or the gears are rejected, not {rejected_count}"
    );
}

#[test]
fn typical_tables_round_trip() {
    for table in [six_axis(Unit::Metre), seven_axis()] {
        let (derived, _) = compile(&table).2.to_dh(table.convention).unwrap();
        assert_eq!((derived.base, derived.tool), (Pose::identity(), None));
        for (actual, expected) in derived.rows.iter().zip(&table.rows) {
            assert_eq!((actual.theta, actual.alpha, actual.limits), (expected.theta, expected.alpha, expected.limits));
            assert_abs_diff_eq!([actual.d, actual.a][..], [expected.d, expected.a][..], epsilon = 1e-15);
        }
    }
}

#[test]
fn nearly_parallel_axes_keep_seven_digits() {
    for sine in [1e-3, 1e-6, 2e-8, 5e-9, 1e-12] {
        let urdf = format!(
            r#"<robot><link name="a"/><link name="b"/><link name="c"/>
            <joint name="1" type="continuous"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/></joint>
            <joint name="2" type="continuous"><parent link="b"/><child link="c"/><axis xyz="{sine} 0 1"/>
            <origin xyz="1 0 0.2"/></joint></robot>"#
        );
        let robot = Robot::new(&crate::urdf_import::import(&urdf).unwrap().assembly, DEFAULT_CONTROL).unwrap();
        let chain = Chain::new(&robot, robot.instances()[2], &Pose::translation(1.0, 0.0, 0.0)).unwrap();
        let derived = compile(&chain.to_dh(Convention::Standard).unwrap().0).2;
        assert_same_pose(&derived.pose(&[1.0, 2.0]).unwrap(), &chain.pose(&[1.0, 2.0]).unwrap(), 1e-7);
    }
}

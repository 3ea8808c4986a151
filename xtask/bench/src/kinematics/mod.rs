//! Kinematics on the robots of `example-robot-data`, beside Pinocchio, OptIK and IK-Geo.

mod compile;
mod forward;
mod inverse;

use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::ptr::null;

use anyhow::Result;
use mateline_base::Control;
use mateline_capi::assembly::*;
use mateline_capi::exchange::*;
use mateline_capi::kinematics::*;
use mateline_geom::Pose;
use mateline_kinematics::{Chain, Robot, urdf};

use crate::harness::*;

const PACKAGES: &[&str] = &["pin", "cmeel-eigen", "cmeel-urdfdom-headers", "example-robot-data"];
const PINOCCHIO: Peer = Peer::cpp("Pinocchio", "kinematics/pinocchio_peer.cpp", PACKAGES, |site_packages| {
    let prefix = site_packages.join("cmeel.prefix").display().to_string();
    let paths = [
        "-isystem{}/include",
        "-isystem{}/include/eigen3",
        "-isystem{}/include/urdfdom_headers",
        "-L{}/lib",
        "-Wl,--disable-new-dtags,-rpath,{}/lib",
    ];
    let words = "-DBOOST_MPL_LIMIT_LIST_SIZE=30 -DBOOST_MPL_LIMIT_VECTOR_SIZE=30 -DBOOST_MPL_CFG_NO_PREPROCESSED_HEADERS \
        -DPINOCCHIO_WITH_URDFDOM -DPINOCCHIO_ENABLE_TEMPLATE_INSTANTIATION -lpinocchio_default -lpinocchio_parsers";
    paths.iter().map(|flag| flag.replace("{}", &prefix)).chain(words.split_whitespace().map(String::from)).collect()
});

/// A name, a file and a tip.
type Arm = (&'static str, &'static str, &'static str);
const UR5: Arm = ("UR5", "ur_description/urdf/ur5_robot.urdf", "tool0");
const PANDA: Arm = ("Panda", "panda_description/urdf/panda.urdf", "panda_hand");
const TALOS: Arm = ("Talos", "talos_data/robots/talos_reduced.urdf", "arm_left_7_link");
const KINOVA: Arm = ("Kinova", "kinova_description/robots/kinova.urdf", "j2s6s200_end_effector");
const XARM: Arm = ("xArm7", "xarm_description/urdf/xarm7.urdf", "link7");

pub fn run(bench: &mut Bench) {
    for arm in [UR5, PANDA, TALOS] {
        bench.workload(format!("kinematics/forward/{}", arm.0), |row| forward::all_links(row, &BenchRobot::new(arm)?));
        bench.workload(format!("kinematics/Jacobian/{}", arm.0), |row| forward::jacobian(row, &BenchRobot::new(arm)?));
    }
    bench.workload("kinematics/forward in a batch/Talos", |row| forward::batch(row, &BenchRobot::new(TALOS)?));
    for arm in [UR5, PANDA, TALOS, KINOVA, XARM] {
        bench.workload(format!("kinematics/IK/{}", arm.0), |row| inverse::random_poses(row, &BenchRobot::new(arm)?));
    }
    bench.workload("kinematics/IK along a path/Panda", |row| inverse::tracking(row, &BenchRobot::new(PANDA)?));
    bench.workload("kinematics/IK out of reach/Panda", |row| inverse::out_of_reach(row, &BenchRobot::new(PANDA)?));
    for links in [1_000, 10_000] {
        bench.workload(format!("kinematics/compile/chain/{links}"), |row| compile::compile(row, links));
    }
}

/// One robot, behind the Rust interface and the C interface.
struct BenchRobot {
    file: PathBuf,
    tip: &'static str,
    robot: Robot,
    chain: Chain,
    c_robot: Owned<mateline_robot>,
    c_tip: u64,
}

impl BenchRobot {
    fn new((_, file, tip): Arm) -> Result<Self> {
        let file = PINOCCHIO.site_packages()?.join("cmeel.prefix/share/example-robot-data/robots").join(file);
        let robot = Robot::new(&urdf::read(&file, &[], &Control::default())?.assembly, &Control::default())?;
        let instance = robot.assembly().find_instance(tip)?;
        let c_robot = owned!(mateline_robot_new(c_assembly(&file)?.0, null()), mateline_robot_free)?;
        let mut ids = vec![0; robot.instances().len()];
        c!(mateline_robot_instances(c_robot.0, ids.as_mut_ptr(), ids.len(), std::ptr::null_mut()))?;
        let chain = Chain::new(&robot, instance, &Pose::identity())?;
        Ok(Self { file, tip, robot, chain, c_robot, c_tip: ids[instance.index()] })
    }

    /// Sets of values, each anywhere inside the limits.
    fn random_values(&self, count: usize, seed: u64) -> Result<Vec<Vec<f64>>> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |(index, &[low, high]): (usize, &[f64; 2])| {
            let [low, high] = if low.is_finite() { [low, high] } else { [-std::f64::consts::PI, std::f64::consts::PI] };
            (index, low + (high - low) * random.f64())
        };
        let set = |_| {
            Ok(self.robot.values_with(&self.robot.limits().iter().enumerate().map(&mut pick).collect::<Vec<_>>())?)
        };
        (0..count).map(set).collect()
    }

    fn joint_names(&self) -> Vec<&str> {
        self.robot.value_ids().iter().flat_map(|id| self.robot.assembly().name_of(id.joint)).collect()
    }

    fn link_names(&self) -> Vec<&str> {
        self.robot.instances().iter().flat_map(|&id| self.robot.assembly().name_of(id)).collect()
    }
}

fn c_assembly(file: &Path) -> Result<Owned<mateline_assembly>> {
    let path = CString::new(file.to_string_lossy().as_bytes())?;
    owned!(
        mateline_assembly_load(path.as_ptr(), null(), 0, null(), null(), std::ptr::null_mut()),
        mateline_assembly_free
    )
}

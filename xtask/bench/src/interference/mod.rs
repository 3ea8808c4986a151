//! Interference, at rest and in motion, and mesh files.

mod meshes;
mod motion;
mod scenes;

use std::path::Path;
use std::ptr::{null, null_mut};

use ::mateline_assembly::Assembly;
use anyhow::{Result, ensure};
use mateline_base::Control;
use mateline_capi::assembly::*;
use mateline_capi::common::*;
use mateline_capi::interference::*;
use mateline_geom::Pose;
use mateline_interference::{Checker, Options, Pair};

use crate::harness::*;
use scenes::Scene;

const MANIFOLD: Peer = Peer::python("Manifold, a Boolean a pair", "interference/manifold_peer.py", &["manifold3d"]);
const PARRY: Peer = Peer::rust("parry, yes or no", "parry");
const COAL: Peer = Peer::cpp("coal, yes or no", "interference/coal_peer.cpp", &["coal", "cmeel-eigen"], coal_flags);

type Volumes = Vec<([usize; 2], f64)>;

fn coal_flags(site_packages: &Path) -> Vec<String> {
    let prefix = site_packages.join("cmeel.prefix").display().to_string();
    let flags = [
        "-isystem{}/include",
        "-isystem{}/include/eigen3",
        "-L{}/lib",
        "-Wl,--disable-new-dtags,-rpath,{}/lib",
        "-lcoal",
    ];
    flags.map(|flag| flag.replace("{}", &prefix)).into()
}

pub fn run(bench: &mut Bench) {
    for (poses, repeat) in [("repeating", true), ("no two alike", false)] {
        for parts in [10, 100, 1000, 10_000] {
            bench.workload(format!("interference/check/bolted, {poses}/{parts}"), |row| {
                let scene = scenes::bolted(parts, repeat, row.seed())?;
                let baseline = if parts < 1000 {
                    2.0
                } else if repeat {
                    200.0
                } else {
                    30.0
                };
                let targets = [Some(baseline), repeat.then_some(2.0), Some(2.0)];
                check(row, &scene, targets, parts <= 1000)
            });
        }
    }
    for triangles in [100_000, 1_000_000] {
        bench.workload(format!("interference/check/near miss/{triangles}"), |row| {
            let is_usual = triangles == 100_000;
            check(row, &scenes::near_miss(triangles, row.seed())?, [50.0, 2.0, 2.0].map(Some), is_usual)
        });
        bench.workload(format!("interference/first check/near miss/{triangles}"), |row| {
            let scene = scenes::near_miss(triangles, row.seed())?;
            let assembly = first_check(row, &scene, Options::default())?;
            let bytes = peak_bytes(|| prepared(&assembly))?;
            row.memory(bytes, scene.meshes[0].triangles().len(), "triangle", 300);
            Ok(())
        });
    }
    bench.workload("interference/check/ball in socket/100000", |row| {
        check(row, &scenes::ball_in_socket(100_000, row.seed())?, [Some(2.0); 3], true)
    });
    for (what, options) in [("", Options::default()), (" with touches", Options { touch: true, ..Options::default() })]
    {
        bench.workload(format!("interference/first check{what}/bolted, no two alike/1000"), |row| {
            first_check(row, &scenes::bolted(1000, false, row.seed())?, options).map(drop)
        });
    }
    bench.workload("interference/two threads/bolted, no two alike/10000", |row| {
        let scene = scenes::bolted(10_000, false, row.seed())?;
        row.time(Interface::Rust, in_rust(&scene, 2)?);
        row.baseline("one thread", None, in_rust(&scene, 1)?);
        let assembly = scene.assembly()?;
        row.memory(peak_bytes(|| prepared(&assembly))?, 10_000, "instance", 8192);
        Ok(())
    });
    for parts in [1000, 10_000] {
        bench.workload(format!("interference/check after one part moves/bolted/{parts}"), |row| {
            let scene = scenes::bolted(parts, false, row.seed())?;
            let set_up = || scene.assembly().and_then(|assembly| Ok((prepared(&assembly)?, assembly)));
            let turn_a_bolt = |(checker, assembly): &mut (Checker, Assembly), frame: usize| {
                let (bolt, _, &pose) = assembly.leaves().nth(2).expect("a bolt");
                assembly.set_pose(bolt, pose * Pose::rotation([0.0, 0.0, 0.001 * (frame + 1) as f64].into()))?;
                Ok(checker.check(assembly, &Control::default()).map(drop)?)
            };
            row.time(
                Interface::Rust,
                frames(50, set_up, turn_a_bolt, |(checker, _), _, ()| agrees(&scene, volumes(checker.pairs())))?,
            );
            Ok(())
        });
    }
    motion::run(bench);
    meshes::run(bench);
}

fn volumes(pairs: &[Pair]) -> Volumes {
    let clashes = pairs.iter().filter(|pair| pair.kind.is_clash());
    clashes.map(|pair| ([pair.a.index(), pair.b.index()], pair.volume.unwrap_or(f64::NAN))).collect()
}

fn agrees(scene: &Scene, found: Volumes) -> Result<()> {
    let same = |(found, planted): (&(_, f64), &(_, f64))| found.0 == planted.0 && (found.1 - planted.1).abs() < 1e-6;
    ensure!(
        found.len() == scene.clashes.len() && found.iter().zip(&scene.clashes).all(same),
        "the clashes are {found:?}"
    );
    Ok(())
}

fn prepared(assembly: &Assembly) -> Result<Checker> {
    let mut checker = Checker::default();
    checker.check(assembly, &Control::default())?;
    Ok(checker)
}

/// As the peers are timed: with the parts' trees built, and no cached result.
fn check(row: &mut Row, scene: &Scene, [manifold, parry, coal]: [Option<f64>; 3], with_peers: bool) -> Result<()> {
    row.time(Interface::C, through_c(scene)?);
    row.time(Interface::Rust, in_rust(scene, 1)?);
    if with_peers {
        let input = scene.for_peers();
        row.peer(&MANIFOLD, manifold, &input, |found: Volumes| agrees(scene, found));
        // The peers also report parts that only touch.
        let says_yes = |found: Vec<[usize; 2]>| {
            let needed = scene.clashes.iter().all(|(pair, _)| found.contains(pair));
            require(
                needed && (scene.instances.len() > 2 || found.is_empty()),
                "every clash, and no near miss, is a yes",
            )
        };
        row.peer(&PARRY, parry, &input, says_yes);
        row.peer(&COAL, coal, &input, says_yes);
    }
    Ok(())
}

fn first_check(row: &mut Row, scene: &Scene, options: Options) -> Result<Assembly> {
    let assembly = scene.assembly()?;
    let work = |checker: &mut Checker| Ok(volumes(checker.check(&assembly, &Control::default())?));
    row.time(Interface::Rust, repeat(|| Ok(Checker::new(options.clone())?), work, |_, found| agrees(scene, found))?);
    Ok(assembly)
}

fn in_rust(scene: &Scene, threads: usize) -> Result<Timing> {
    let assembly = scene.assembly()?;
    let mut checker = prepared(&assembly)?;
    // Changing the options clears the cached results.
    checker.set_options(Options { skip_jointed: true, ..Options::default() })?;
    let work =
        |checker: &mut Checker| Ok(volumes(checker.check(&assembly, &Control { threads, ..Control::default() })?));
    repeat(|| Ok(checker.clone()), work, |_, found| agrees(scene, found))
}

fn through_c(scene: &Scene) -> Result<Timing> {
    fn zeroed<T>() -> T {
        // SAFETY: all zeros are the defaults of every struct in the header.
        unsafe { std::mem::zeroed() }
    }
    let assembly = owned!(mateline_assembly_new(MATELINE_UNIT_MM), mateline_assembly_free)?;
    let (mut parts, mut instances) = (vec![0; scene.meshes.len()], vec![0; scene.instances.len()]);
    for (mesh, id) in scene.meshes.iter().zip(&mut parts) {
        let shape = mateline_shape {
            positions: mesh.positions().as_ptr().cast(),
            vertex_count: mesh.positions().len(),
            triangles: mesh.triangles().as_ptr().cast(),
            triangle_count: mesh.triangles().len(),
            ..zeroed()
        };
        let desc = mateline_part_desc {
            struct_size: size_of::<mateline_part_desc>(),
            shapes: &shape,
            shape_count: 1,
            ..zeroed()
        };
        let part = owned!(mateline_part_new(&desc), mateline_part_free)?;
        c!(mateline_assembly_add_part(assembly.0, part.0, id))?;
    }
    for ((mesh, pose), id) in scene.instances.iter().zip(&mut instances) {
        let struct_size = size_of::<mateline_instance_desc>();
        let desc = mateline_instance_desc { struct_size, part: parts[*mesh], pose: pose.into(), fixed: 1, ..zeroed() };
        c!(mateline_assembly_add_instance(assembly.0, &desc, id))?;
    }
    let checker = owned!(mateline_checker_new(), mateline_checker_free)?;
    owned!(mateline_checker_check(checker.0, assembly.0, null(), null()), mateline_clashes_free)?;
    // Changing the options clears the cached results.
    let struct_size = size_of::<mateline_clash_options>();
    let options = mateline_clash_options { struct_size, skip_jointed: 1, ..zeroed() };
    repeat(
        || owned!(mateline_checker_clone(checker.0), mateline_checker_free),
        |checker| {
            let clashes =
                owned!(mateline_checker_check(checker.0, assembly.0, &options, null()), mateline_clashes_free)?;
            let mut count = 0;
            c!(mateline_clashes_pairs(clashes.0, null_mut(), 0, &mut count))?;
            let mut pairs = vec![mateline_pair::default(); count];
            c!(mateline_clashes_pairs(clashes.0, pairs.as_mut_ptr(), count, null_mut())).map(|()| pairs)
        },
        |_, pairs| {
            let index = |id| instances.iter().position(|&instance| instance == id).unwrap_or(usize::MAX);
            agrees(scene, pairs.iter().map(|pair| ([index(pair.a), index(pair.b)], pair.volume)).collect())
        },
    )
}

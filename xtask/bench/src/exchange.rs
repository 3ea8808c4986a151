//! Each writer and reader, at two sizes. All are timed to and from memory, but for the program.

use std::fs;
use std::path::Path;
use std::ptr::{null, null_mut};

use ::mateline_assembly::{Assembly, Geometry, Instance, Joint, JointEnd, JointKind, Part};
use anyhow::{Result, bail};
use mateline_base::Control;
use mateline_capi::assembly::*;
use mateline_capi::common::*;
use mateline_capi::exchange::*;
use mateline_exchange::document::AssemblyDocument;
use mateline_exchange::{Document, Format, SaveOptions, load};
use mateline_geom::{Pose, Primitive, Vector};

use crate::harness::*;

/// Each format, and words that its file holds once for each instance.
const FORMATS: [(&str, mateline_format, &str); 5] = [
    ("json", MATELINE_FORMAT_JSON, "\"part\":"),
    ("urdf", MATELINE_FORMAT_URDF, "<link "),
    ("step", MATELINE_FORMAT_STEP, "NEXT_ASSEMBLY_USAGE_OCCURRENCE"),
    ("glb", MATELINE_FORMAT_GLB, "\"mesh\":"),
    ("svg", MATELINE_FORMAT_SVG, "<title>instance "),
];

/// A random tree of hinged instances, with one part for each fifty.
fn machine(size: usize, seed: u64) -> Result<AssemblyDocument> {
    let (mut random, mut assembly, mut instances) = (fastrand::Rng::with_seed(seed), Assembly::default(), Vec::new());
    let mut part = None;
    for index in 0..size {
        if index % 50 == 0 {
            let pin = Primitive::Cylinder { radius: 1.0 + random.f64(), length: 20.0 };
            part = Some(assembly.add_part(Part::of(Geometry::Primitive(pin)))?);
        }
        let instance = Instance { part, fixed: index == 0, ..Instance::named(format!("link {index}")) };
        instances.push(assembly.add_instance(instance, Pose::identity())?);
        if index > 0 {
            let frame = Pose::new(Vector::from_fn(|_, _| 50.0 * random.f64()), Vector::from_fn(|_, _| random.f64()));
            let (a, b) = (
                JointEnd::new(instances[random.usize(..index)], frame),
                JointEnd::new(instances[index], Pose::identity()),
            );
            assembly.add_joint(Joint::new(JointKind::Revolute, a, b), &[])?;
        }
    }
    assembly.solve(&Control::default())?;
    Ok(assembly.into())
}

fn export(document: &AssemblyDocument, file: &Path) -> Result<Vec<u8>> {
    Ok(Document::Assembly(document.clone())
        .export(Format::from_path(file)?, file, &SaveOptions::default(), &Control::default())?
        .bytes)
}

fn load_in_c(bytes: &[u8], format: mateline_format) -> Result<Owned<mateline_assembly>> {
    let options =
        mateline_load_options { struct_size: size_of::<mateline_load_options>(), format, ..Default::default() };
    owned!(
        mateline_assembly_load(null(), bytes.as_ptr().cast(), bytes.len(), &options, null(), null_mut()),
        mateline_assembly_free
    )
}

fn write(row: &mut Row, (extension, format, words): (&str, mateline_format, &str), size: usize) -> Result<()> {
    let (document, directory) = (machine(size, row.seed())?, row.directory()?);
    let (input, output) = (directory.join("in.json"), directory.join("out").with_extension(extension));
    let check =
        |file: &[u8]| require(String::from_utf8_lossy(file).matches(words).count() == size, "each instance is there");
    let json = export(&document, &input)?;
    fs::write(&input, &json)?;

    let assembly = load_in_c(&json, MATELINE_FORMAT_JSON)?;
    let struct_size = size_of::<mateline_save_options>();
    let options = mateline_save_options { struct_size, format, ..Default::default() };
    let save = |_: &mut ()| {
        let mut bytes = null_mut();
        c!(mateline_assembly_save(assembly.0, null(), &options, null(), null_mut(), &mut bytes))?;
        Ok(Owned(bytes, |bytes| c_raw!(mateline_bytes_free(bytes))))
    };
    let check_saved = |_: &mut (), bytes: Owned<mateline_bytes>| {
        let mut length = 0;
        let data = c_raw!(mateline_bytes_data(bytes.0, &mut length));
        // SAFETY: `bytes` holds that many.
        check(unsafe { std::slice::from_raw_parts(data.cast(), length) })
    };
    row.time(Interface::C, repeat(|| Ok(()), save, check_saved)?);
    row.time(Interface::Rust, repeat(|| Ok(()), |()| export(&document, &output), |(), file| check(&file))?);
    row.time(Interface::Program, program(&[Path::new("convert"), &input, &output], |_| check(&fs::read(&output)?))?);
    row.memory(peak_bytes(|| export(&document, &output))?, size, "instance", 8192);
    Ok(())
}

fn read(row: &mut Row, (extension, format, _): (&str, mateline_format, &str), size: usize) -> Result<()> {
    let file = Path::new("in").with_extension(extension);
    let bytes = export(&machine(size, row.seed())?, &file)?;
    let count_in_c = |_: &mut (), assembly: Owned<mateline_assembly>| {
        let mut count = 0;
        c!(mateline_assembly_poses(assembly.0, null_mut(), 0, &mut count))?;
        require(count == size, "each instance is there")
    };
    let in_rust = || Ok(load(&bytes, Format::from_path(&file)?, &file, &[], &Control::default())?.document);
    let count_in_rust = |_: &mut (), document| match document {
        Document::Assembly(document) => require(document.assembly.instances().len() == size, "each instance is there"),
        _ => bail!("it is no assembly"),
    };
    row.time(Interface::C, repeat(|| Ok(()), |()| load_in_c(&bytes, format), count_in_c)?);
    row.time(Interface::Rust, repeat(|| Ok(()), |()| in_rust(), count_in_rust)?);
    row.memory(peak_bytes(in_rust)?, size, "instance", 8192);
    Ok(())
}

pub fn run(bench: &mut Bench) {
    for format in FORMATS {
        for size in [1_000, 10_000] {
            bench.workload(format!("exchange/write/{}/{size}", format.0), |row| write(row, format, size));
        }
    }
    for &format in &FORMATS[..2] {
        for size in [1_000, 10_000] {
            bench.workload(format!("exchange/read/{}/{size}", format.0), |row| read(row, format, size));
        }
    }
}

//! URDF import.

mod joint;
mod link;
mod mimic;
mod validate;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use mateline_assembly::{Assembly, Instance, Part};
use mateline_base::{Control, limits};
use mateline_geom::{Pose, Unit};
use mateline_io::disk::read_file;
use mateline_io::resolver::Resolver;
use mateline_io::text::ParseError;
use mateline_io::xml::{self, Element, Tree};

use self::joint::UrdfJoint;
use self::link::LinkParser;
use self::mimic::{add_mimic_relation, resolve_mimics};
use self::validate::{SourceText, find_root_link, validate_document};
use crate::closed_chain::solve_assembly;
use crate::error::KinematicsError;

/// The peak memory use of an import for each byte of the file.
const MEMORY_PER_BYTE: usize = 12;

/// The result of importing a URDF.
#[derive(Clone, Debug)]
pub struct Import {
    /// The robot in metres, with the root link fixed at the origin and each coordinate at 0 or at its nearest limit.
    pub assembly: Assembly,
    /// Warnings, in the order of their lines: what was irregular in the file, and how it was interpreted.
    pub notes: Vec<String>,
}

/// Imports the URDF at `file`. No mesh is opened.
///
/// `package://` URIs are searched for in `package_directories`, and then in the ancestors of `file`.
pub fn read(file: &Path, package_directories: &[PathBuf], control: &Control) -> Result<Import, KinematicsError> {
    import(&read_file(file)?, file, package_directories, control)
}

/// Imports a URDF like [`read`], from `bytes`. `file` is used for error messages and to resolve relative paths.
pub fn import(
    bytes: &[u8],
    file: &Path,
    package_directories: &[PathBuf],
    control: &Control,
) -> Result<Import, KinematicsError> {
    limits::check_count("bytes", bytes.len(), limits::MAX_FILE_BYTES)?;
    limits::check_memory("bytes", bytes.len(), MEMORY_PER_BYTE)?;
    let resolver = Resolver::for_file(file).with_package_directories(package_directories);
    let mut warnings = Vec::new();
    let assembly = parse_document(bytes, resolver, &mut warnings, control).map_err(|error| match error {
        KinematicsError::Urdf { error, .. } => KinematicsError::Urdf { file: file.into(), error },
        error => error,
    })?;
    warnings.sort_by_key(|warning| warning.line);
    Ok(Import {
        assembly: solve_assembly(assembly, control)?,
        notes: warnings.iter().map(ParseError::to_string).collect(),
    })
}

fn parse_document(
    bytes: &[u8],
    resolver: Resolver,
    warnings: &mut Vec<ParseError>,
    control: &Control,
) -> Result<Assembly, KinematicsError> {
    let text = xml::decode(bytes);
    let tree = Tree::parse::<KinematicsError>(&text, control)?;
    let source_text = match text {
        Cow::Borrowed(_) => SourceText::Verbatim,
        Cow::Owned(_) => SourceText::Transcoded,
    };
    validate_document(tree.root(), source_text)?;
    build_assembly(tree.root(), resolver, warnings, control)
}

fn build_assembly(
    robot: Element,
    resolver: Resolver,
    warnings: &mut Vec<ParseError>,
    control: &Control,
) -> Result<Assembly, KinematicsError> {
    let joint_elements = robot.children_named("joint");
    let mut joints =
        joint_elements.map(|element| UrdfJoint::parse(element, warnings)).collect::<Result<Vec<_>, _>>()?;
    let root_name = find_root_link(robot, &joints)?;
    resolve_mimics(&mut joints, warnings)?;

    let mut assembly = Assembly::new(Unit::Metre);
    assembly.set_name(robot.attribute("name").map(String::from));
    let mut link_parser = LinkParser::new(robot, resolver);
    let link_count = joints.len() + 1;
    let element_count = link_count + joints.len();
    for (index, link) in robot.children_named("link").enumerate() {
        control.report_progress(index, element_count)?;
        let name = link.required_attribute("name")?;
        let part = link_parser.parse_part(link, warnings)?;
        let added = part.map(|part| assembly.add_part(Part { name: Some(name.into()), ..part }));
        let part = added.transpose().map_err(|error| link.make_validation_error(error))?;
        let instance = Instance { part, fixed: name == root_name, ..Instance::named(name) };
        assembly.add_instance(instance, Pose::identity()).map_err(|error| link.make_validation_error(error))?;
    }
    for (index, joint) in joints.iter().enumerate() {
        control.report_progress(link_count + index, element_count)?;
        joint.add_to(&mut assembly).map_err(|error| joint.element.make_validation_error(error))?;
    }
    for joint in &joints {
        add_mimic_relation(&mut assembly, joint, &joints)
            .map_err(|error| joint.element.make_validation_error(error))?;
    }
    Ok(assembly)
}

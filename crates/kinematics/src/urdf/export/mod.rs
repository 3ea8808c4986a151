//! URDF export.

mod joint;
mod link;
mod names;
mod sidecar_files;
mod tree;
mod warnings;

use mateline_assembly::Assembly;
use mateline_base::{Control, limits};
use mateline_io::disk::Export;

use self::joint::write_joints;
use self::link::LinkWriter;
use self::names::sanitize_name;
use self::sidecar_files::SidecarFiles;
use self::tree::UrdfTree;
use self::warnings::list_kinematic_warnings;
use super::xml_writer::{DocumentWriter, ElementBuilder};
use crate::error::KinematicsError;

/// The peak memory use of an export for each instance.
const BYTES_PER_INSTANCE: usize = 2000;

/// Solves a copy of `assembly`, and returns it as URDF 1.0 in metres, for a file named `stem`.urdf. Each link has the
/// frame of its instance.
///
/// The meshes are in the directory `STEM_meshes`. The warnings list each loop that was cut, and everything else that
/// URDF cannot represent.
pub fn export(assembly: &Assembly, stem: &str, control: &Control) -> Result<Export, KinematicsError> {
    let shape_counts = assembly.leaves().map(|(_, part, _)| assembly.parts()[part].shapes.len());
    limits::check_count("shapes", shape_counts.sum(), limits::MAX_SHAPES)?;
    limits::check_memory("instances", assembly.instances().len(), BYTES_PER_INSTANCE)?;
    let mut assembly = assembly.clone();
    let mut warnings = Vec::new();
    if !assembly.solve(&control.without_progress())?.ok {
        warnings.push("the assembly has a conflict, and was written at its current poses".into());
    }
    let spanning_tree = assembly.spanning_tree();
    if spanning_tree.branches.is_empty() {
        warnings.push("the assembly has no instances, so the URDF has only the link \"world\"".into());
    }
    let tree = UrdfTree::new(&assembly, &spanning_tree)?;
    warnings.extend(list_kinematic_warnings(&assembly, &spanning_tree, &tree));

    let robot_name = sanitize_name(assembly.name().unwrap_or(stem));
    let mut document = DocumentWriter::new(ElementBuilder::new("robot").with_attribute("name", &robot_name));
    let files = SidecarFiles::new(Export { notes: warnings, ..Export::default() }, stem, assembly.unit(), control);
    let mut link_writer = LinkWriter::new(&assembly, files);
    for (index, (id, _)) in assembly.instances().iter().filter(|&(id, _)| assembly.is_active(id)).enumerate() {
        control.report_progress(index, spanning_tree.branches.len())?;
        document.write_element(&link_writer.write_link(id, &tree.link_names[id.index()])?);
        limits::check_count("bytes", document.byte_count(), limits::MAX_FILE_BYTES)?;
    }
    let dummy_links = tree.dummy_links.iter().map(|name| ElementBuilder::new("link").with_attribute("name", name));
    for element in dummy_links.chain(write_joints(&tree.joints, assembly.unit())) {
        control.check_cancelled()?;
        document.write_element(&element);
    }
    Ok(Export { bytes: document.finish(), ..link_writer.files.export })
}

//! Validation of a URDF as a whole.

use std::collections::HashMap;

use mateline_base::limits;
use mateline_io::text::{ParseError, quote_excerpt};
use mateline_io::xml::Element;

use super::joint::UrdfJoint;

/// How the text was obtained from the file's bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SourceText {
    /// The bytes are valid UTF-8.
    Verbatim,
    /// The bytes were converted, and U+FFFD replaces any that were invalid.
    Transcoded,
}

/// Rejects a document that is not URDF, has unexpanded xacro or undecodable attributes, or exceeds the size limits.
pub(super) fn validate_document(robot: Element, source_text: SourceText) -> Result<(), ParseError> {
    const XACRO_MESSAGE: &str = "is unexpanded xacro; run the file through `xacro` first";
    if let Some(element) = robot.subtree().find(|element| element.name.starts_with("xacro:")) {
        return Err(element.make_error(XACRO_MESSAGE));
    }
    if robot.name != "robot" {
        return Err(robot.make_error("is the root element, where a URDF has <robot>"));
    }
    for (tag, plural) in [("link", "links"), ("joint", "joints")] {
        limits::check_count(plural, robot.children_named(tag).count(), limits::MAX_ASSEMBLY_ITEMS)
            .map_err(|error| robot.make_validation_error(error))?;
    }
    // Other elements, such as simulator extensions, are not imported and may contain anything.
    let imported = robot.children().filter(|child| matches!(child.name, "link" | "joint" | "material"));
    for element in [robot].into_iter().chain(imported.flat_map(|child| child.subtree())) {
        for (key, value) in element.attributes() {
            if value.contains("${") || value.contains("$(") {
                return Err(
                    element.make_error(format_args!("has {key}={}, which {XACRO_MESSAGE}", quote_excerpt(value)))
                );
            }
            if source_text == SourceText::Transcoded && value.contains('\u{fffd}') {
                return Err(element
                    .make_error(format_args!("has a {key} that is not in the file's encoding; save it as UTF-8")));
            }
        }
    }
    Ok(())
}

/// Returns the name of the root link. Fails unless `joints` connect the links into one tree.
pub(super) fn find_root_link<'a>(robot: Element<'a>, joints: &[UrdfJoint]) -> Result<&'a str, ParseError> {
    let links: Vec<_> = robot.children_named("link").collect();
    let mut link_indices = HashMap::new();
    for (index, link) in links.iter().enumerate() {
        if let Some(first) = link_indices.insert(link.required_attribute("name")?, index) {
            return Err(link.make_error(format_args!("has the name of the link on line {}", links[first].line)));
        }
    }
    let mut parent_joints = vec![None; links.len()];
    let mut children = vec![Vec::new(); links.len()];
    for joint in joints {
        let find_link = |name: &str| {
            let missing =
                || joint.element.make_error(format_args!("names the link {name:?}, which is not in the file"));
            link_indices.get(name).copied().ok_or_else(missing)
        };
        let parent = find_link(joint.parent)?;
        let child = find_link(joint.child)?;
        if let Some(other) = parent_joints[child].replace(joint.name) {
            let cause = format!("has the same child as the joint {other:?}, {:?}; a URDF is a tree", joint.child);
            return Err(joint.element.make_error(cause));
        }
        children[parent].push(child);
    }
    let mut roots = (0..links.len()).filter(|&index| parent_joints[index].is_none());
    let root = roots.next();
    if let (Some(first), Some(second)) = (root, roots.next()) {
        let first = links[first].required_attribute("name")?;
        return Err(
            links[second].make_error(format_args!("is no joint's child, and nor is {first:?}; a URDF has one root"))
        );
    }
    // Every link has at most one parent, so a link that the root does not reach is in or below a cycle.
    let mut is_reached = vec![false; links.len()];
    let mut stack = Vec::from_iter(root);
    while let Some(index) = stack.pop() {
        is_reached[index] = true;
        stack.extend(&children[index]);
    }
    if let Some(index) = is_reached.iter().position(|&is_reached| !is_reached) {
        return Err(links[index].make_error("is in or below a cycle of joints; a URDF is a tree"));
    }
    links[root.ok_or_else(|| robot.make_error("has no <link>"))?].required_attribute("name")
}

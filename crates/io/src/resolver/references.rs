//! Lists the material libraries and images that a mesh file references.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mateline_base::Control;

use super::names::Resolver;
use super::open::read_file;
use crate::disk::lowercase_extension;
use crate::error::MeshError;
use crate::mesh_format::MeshFormat;
use crate::text;
use crate::xml::{self, Tree};

/// What an exporter must know to copy a mesh file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReferencedFiles {
    /// The material libraries and images, relative to the mesh file's directory unless absolute. They may not exist.
    pub files: BTreeSet<PathBuf>,
    /// Whether the mesh file declares its length unit.
    pub has_unit: bool,
}

/// Returns whether `path` has an image extension. A mesh file can name any file as a texture, and only images are copied.
pub fn is_image_file(path: &Path) -> bool {
    const IMAGE_EXTENSIONS: [&str; 12] =
        ["png", "jpg", "jpeg", "tga", "bmp", "tif", "tiff", "dds", "gif", "webp", "exr", "hdr"];
    IMAGE_EXTENSIONS.contains(&lowercase_extension(path).as_str())
}

/// Lists the files that the mesh file at `path`, with the content `bytes`, references. Only OBJ and COLLADA have any.
pub fn find_referenced_files(path: &Path, bytes: &[u8], control: &Control) -> Result<ReferencedFiles, MeshError> {
    match MeshFormat::from_path(path) {
        Some(MeshFormat::Obj) => scan_obj(path, &text::decode(bytes), control),
        Some(MeshFormat::Collada) => scan_collada(&xml::decode(bytes), control).map_err(|error| error.in_file(path)),
        _ => Ok(ReferencedFiles::default()),
    }
}

fn scan_obj(path: &Path, source: &str, control: &Control) -> Result<ReferencedFiles, MeshError> {
    let resolver = Resolver::new(Path::new(""));
    // An `mtllib` statement may list several names, or one name with spaces.
    let libraries: BTreeSet<_> = text::enumerate_lines(source)
        .filter_map(|(line, _)| line.trim().strip_prefix("mtllib"))
        .flat_map(|list| list.trim().split_inclusive(".mtl "))
        .map(|name| resolver.resolve_path(name.trim()))
        .filter(|library| lowercase_extension(library) == "mtl")
        .collect();
    let mut files = BTreeSet::new();
    for library in libraries {
        control.check_cancelled()?;
        let bytes = read_file(&path.with_file_name(&library)).unwrap_or_default();
        let resolver = Resolver::for_file(&library);
        for (statement, _) in text::enumerate_lines(&text::decode(&bytes)) {
            files.extend(parse_texture_name(statement).map(|name| resolver.resolve_path(name)));
        }
        files.insert(library);
    }
    Ok(ReferencedFiles { files, has_unit: false })
}

fn scan_collada(source: &str, control: &Control) -> Result<ReferencedFiles, MeshError> {
    let resolver = Resolver::new(Path::new(""));
    let tree = Tree::parse::<MeshError>(source, control)?;
    let images = tree.root().subtree().filter(|element| element.name == "image");
    let files = images
        .flat_map(|image| image.children_named("init_from"))
        .map(|source| text::percent_decode(source.child("ref").unwrap_or(source).content().trim()))
        .map(|uri| resolver.resolve_path(uri.trim_start_matches("file://")))
        .filter(|file| is_image_file(file))
        .collect();
    Ok(ReferencedFiles { files, has_unit: tree.root().child("asset").and_then(|asset| asset.child("unit")).is_some() })
}

/// Returns the image name that follows the keyword and the options of an MTL `statement`.
fn parse_texture_name(statement: &str) -> Option<&str> {
    let is_option =
        |token: &str| token.starts_with('-') || token.parse::<f64>().is_ok() || matches!(token, "on" | "off");
    let (keyword, mut rest) = statement.trim().split_once([' ', '\t'])?;
    // Comments and `newmtl` name no texture.
    if keyword.starts_with(['#', 'n']) && keyword != "norm" {
        return None;
    }
    while let Some((_, after)) = rest.trim_start().split_once([' ', '\t']).filter(|(token, _)| is_option(token)) {
        rest = after;
    }
    Some(rest.trim_start()).filter(|name| is_image_file(name.as_ref()))
}

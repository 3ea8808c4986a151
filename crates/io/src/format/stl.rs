//! Binary and ASCII STL. Existing crates round ASCII coordinates to `f32`, or detect the variant by the first word alone.

use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Point, Vector, try_point};
use mateline_mesh::VertexWelder;

use super::polygon;
use crate::error::MeshError;
use crate::text::{self, parse_number, quote_excerpt};

const HEADER_BYTES: usize = 80;
const FACET_BYTES: usize = 50;

/// Parses either variant. STL has no shared vertices, so equal positions are welded while reading.
pub(super) fn parse(bytes: &[u8], control: &Control) -> Result<Mesh, MeshError> {
    if let Some((count, facets)) = bytes.get(HEADER_BYTES..).and_then(<[u8]>::split_first_chunk) {
        let count = u32::from_le_bytes(*count) as usize;
        let found = facets.len() / FACET_BYTES;
        // Four ASCII characters read as a count far beyond the file size limit. Some writers pad the end.
        if count == found || (count < found && facets[count * FACET_BYTES..].iter().all(|&byte| byte == 0)) {
            return parse_binary(&facets.as_chunks().0[..count], control);
        }
        let head = text::decode(&bytes[..bytes.len().min(HEADER_BYTES + 4 + FACET_BYTES)]);
        if head.split_once('\0').is_some_and(|(before, _)| !before.to_ascii_lowercase().contains("endsolid")) {
            return Err(MeshError::Malformed(format!(
                "the header counts {count} triangles, but the file holds {found}"
            )));
        }
    }
    // Some writers append a NUL or a DOS end-of-file character.
    let text = text::decode(bytes);
    let mut line = 1;
    let result = parse_ascii(text.trim_end_matches(['\0', '\u{1a}']), &mut line, control);
    result.map_err(|error| if let MeshError::Cancelled(_) = error { error } else { MeshError::at_line(line, error) })
}

fn parse_binary(facets: &[[u8; FACET_BYTES]], control: &Control) -> Result<Mesh, MeshError> {
    limits::check_count("triangles", facets.len(), limits::MAX_TRIANGLES)?;
    let mut welder = VertexWelder::for_triangle_count(facets.len());
    let mut triangles = Vec::with_capacity(facets.len());
    for facet in facets {
        control.check_cancelled()?;
        let numbers = facet.as_chunks::<4>().0;
        let mut triangle = [0; 3];
        for (corner, first) in triangle.iter_mut().zip([3, 6, 9]) {
            let position =
                try_point("vertex coordinate", [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis]).into()));
            let add_triangle_number =
                |error| MeshError::Malformed(format!("triangle {}: {error}", triangles.len() + 1));
            *corner = welder.insert(position.map_err(add_triangle_number)?);
        }
        triangles.push(triangle);
    }
    Ok(Mesh::new(welder.positions, triangles)?)
}

/// Parses ASCII STL, and keeps `line` at the line number of the current keyword.
fn parse_ascii(text: &str, line: &mut usize, control: &Control) -> Result<Mesh, MeshError> {
    let mut welder = VertexWelder::with_capacity(0);
    let mut triangles = Vec::new();
    let mut corners = Vec::new();
    let mut tokens = text::enumerate_lines(text)
        .flat_map(|(content, line)| content.split_ascii_whitespace().map(move |token| (token, line)))
        .peekable();
    let mut in_solid = false;
    while let Some((token, token_line)) = tokens.next() {
        control.check_cancelled()?;
        *line = token_line;
        // Some programs write `end loop`.
        let second = tokens.next_if(|_| token.eq_ignore_ascii_case("end")).map(|(second, _)| [token, second].concat());
        let is_keyword = |keyword: &str| second.as_deref().unwrap_or(token).eq_ignore_ascii_case(keyword);
        if is_keyword("vertex") {
            let mut next = || parse_number(tokens.next().ok_or("the file is truncated")?.0);
            let [x, y, z] = [next(), next(), next()].map(|number| number.map_err(MeshError::Malformed));
            corners.push(welder.insert(try_point("vertex coordinate", [x?, y?, z?])?));
        } else if is_keyword("endloop") {
            if corners.len() < 3 {
                return Err(MeshError::malformed("a facet has fewer than three vertices"));
            }
            polygon::triangulate(&welder.positions, &corners, &[], &mut triangles)?;
            corners.clear();
        } else if !corners.is_empty() {
            return Err(MeshError::Malformed(format!(
                "expected `vertex` or `endloop`, found {}",
                quote_excerpt(token)
            )));
        } else if is_keyword("normal") {
            tokens.nth(2);
        } else if is_keyword("solid") || is_keyword("endsolid") {
            in_solid = is_keyword("solid");
            // The rest of the line is a name, unless the whole file is one line.
            while let Some((token, _)) = tokens.next_if(|&(_, line)| line == token_line) {
                if token.eq_ignore_ascii_case("facet")
                    && tokens.peek().is_some_and(|next| next.0.eq_ignore_ascii_case("normal"))
                {
                    break;
                }
            }
        } else if !(is_keyword("facet") || is_keyword("outer") || is_keyword("loop") || is_keyword("endfacet")) {
            return Err(MeshError::Malformed(format!("{} does not belong here in an STL file", quote_excerpt(token))));
        }
    }
    if in_solid || !corners.is_empty() {
        return Err(MeshError::malformed("the file is truncated: `endsolid` is missing"));
    }
    Ok(Mesh::new(welder.positions, triangles)?)
}

/// Encodes `mesh` as binary STL, which rounds coordinates to `f32`.
pub fn to_stl(mesh: &Mesh, control: &Control) -> Result<Vec<u8>, MeshError> {
    let mut bytes = limits::try_with_capacity("bytes", HEADER_BYTES + 4 + FACET_BYTES * mesh.triangles().len())?;
    bytes.extend(format!("{:HEADER_BYTES$}", "Mateline").bytes());
    bytes.extend((mesh.triangles().len() as u32).to_le_bytes());
    for &triangle in mesh.triangles() {
        control.check_cancelled()?;
        let [a, b, c] = mesh.corners(triangle);
        let normal = Point::from((b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_else(Vector::zeros));
        let numbers =
            [normal, a, b, c].map(|vector| <[f64; 3]>::from(vector).map(|value| (value as f32).to_le_bytes()));
        bytes.extend_from_slice(numbers.as_flattened().as_flattened());
        bytes.extend([0, 0]);
    }
    Ok(bytes)
}

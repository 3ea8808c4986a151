//! Wavefront OBJ. Only vertices and faces are read, so errors in normals, textures or materials are ignored.

use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Point, try_point};
use mateline_mesh::compact_mesh;

use super::polygon;
use crate::error::MeshError;
use crate::text::{self, parse_number, quote_excerpt};

#[derive(Default)]
struct ObjParser {
    positions: Vec<Point>,
    /// The vertex indices of all faces. Triangulation is deferred, because a face may precede its vertices.
    corners: Vec<u32>,
    /// Each face's corner count and line number.
    faces: Vec<[u32; 2]>,
    triangle_count: usize,
}

pub(super) fn parse(text: &str, control: &Control) -> Result<Mesh, MeshError> {
    let mut parser = ObjParser::default();
    let mut continued = String::new();
    let mut lines = text::enumerate_lines(text).peekable();
    while let Some((line, line_number)) = lines.next() {
        control.check_cancelled()?;
        let mut statement = line.split_once('#').map_or(line, |(statement, _)| statement).trim_ascii_end();
        if statement.ends_with('\\') || !continued.is_empty() {
            continued.extend([statement.trim_end_matches('\\'), " "]);
            if statement.ends_with('\\') && lines.peek().is_some() {
                continue;
            }
            statement = &continued;
        }
        parser.parse_statement(statement, line_number).map_err(|error| MeshError::at_line(line_number, error))?;
        continued.clear();
    }
    let ObjParser { positions, corners, faces, triangle_count } = parser;
    let mut rest = corners.as_slice();
    let mut triangles = Vec::with_capacity(triangle_count);
    for [count, line] in faces {
        control.check_cancelled()?;
        let face = rest.split_off(..count as usize).unwrap_or_default();
        if let Some(vertex) = face.iter().find(|&&vertex| vertex as usize >= positions.len()) {
            return Err(MeshError::at_line(line as usize, make_index_error(i64::from(*vertex) + 1, positions.len())));
        }
        polygon::triangulate(&positions, face, &[], &mut triangles)
            .map_err(|error| MeshError::at_line(line as usize, error))?;
    }
    Ok(compact_mesh(triangles, positions.len(), |vertex| positions[vertex])?)
}

fn make_index_error(vertex: i64, count: usize) -> MeshError {
    MeshError::Malformed(format!("a face uses vertex {vertex}, and there are {count}, counted from 1"))
}

impl ObjParser {
    fn parse_statement(&mut self, statement: &str, line: usize) -> Result<(), MeshError> {
        // Concatenated files have byte-order marks in the middle.
        let mut tokens = statement.trim_start_matches('\u{feff}').split_ascii_whitespace();
        match tokens.next().unwrap_or_default() {
            "v" | "V" => {
                let mut next = || parse_number(tokens.next().ok_or("a vertex has fewer than three numbers")?);
                let [x, y, z] = [next(), next(), next()].map(|number| number.map_err(MeshError::Malformed));
                self.positions.push(try_point("vertex coordinate", [x?, y?, z?])?);
                limits::check_count("vertices", self.positions.len(), limits::MAX_VERTICES)?;
            }
            "f" | "F" | "fo" => {
                let first = self.corners.len();
                for token in tokens {
                    let vertex = &token[..token.bytes().position(|byte| byte == b'/').unwrap_or(token.len())];
                    let vertex = parse_number::<i64>(vertex).map_err(MeshError::Malformed)?;
                    let count = self.positions.len();
                    let index = if vertex < 0 { vertex + count as i64 } else { vertex - 1 };
                    self.corners.push(index.try_into().map_err(|_| make_index_error(vertex, count))?);
                    self.triangle_count += usize::from(self.corners.len() > first + 2);
                    limits::check_count("triangles", self.triangle_count, limits::MAX_TRIANGLES)?;
                }
                match self.corners.len() - first {
                    ..3 => self.corners.truncate(first),
                    count => self.faces.push([count as u32, line as u32]),
                }
            }
            "surf" => return Err(MeshError::malformed("free-form surfaces are not read; export polygons")),
            "call" => return Err(MeshError::malformed("a call of another file is not followed; export one file")),
            // Skipping a malformed vertex would renumber those after it.
            keyword if !keyword.is_ascii() || keyword.starts_with("v,") || keyword.starts_with("v-") => {
                return Err(MeshError::Malformed(format!("{} does not belong in an OBJ file", quote_excerpt(keyword))));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Encodes `mesh` as OBJ. Every coordinate round-trips exactly.
pub fn to_obj(mesh: &Mesh, control: &Control) -> Result<Vec<u8>, MeshError> {
    // Upper bounds on the length of a line. Unused capacity is never touched.
    const MAX_VERTEX_BYTES: usize = 80;
    const MAX_FACE_BYTES: usize = 32;
    let mut bytes = limits::try_with_capacity(
        "bytes",
        MAX_VERTEX_BYTES * mesh.positions().len() + MAX_FACE_BYTES * mesh.triangles().len(),
    )?;
    let mut float_buffer = zmij::Buffer::new();
    let mut integer_buffer = itoa::Buffer::new();
    for position in mesh.positions() {
        control.check_cancelled()?;
        bytes.push(b'v');
        for &coordinate in position.iter() {
            append_token(&mut bytes, float_buffer.format_finite(coordinate));
        }
        bytes.push(b'\n');
    }
    for triangle in mesh.triangles() {
        control.check_cancelled()?;
        bytes.push(b'f');
        for vertex in triangle {
            append_token(&mut bytes, integer_buffer.format(vertex + 1));
        }
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn append_token(bytes: &mut Vec<u8>, token: &str) {
    bytes.push(b' ');
    bytes.extend_from_slice(token.as_bytes());
}

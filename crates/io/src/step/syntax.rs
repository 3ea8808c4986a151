//! Splits an exchange file into statements, and an entity into its keyword, arguments and references.

use std::ops::Range;

use super::escape::EscapedCharacter;
use crate::text::ParseError;

/// One statement, without comments, line breaks, blanks outside strings, or its semicolon. It is all printable
/// ASCII, as edition 2 of the standard requires.
pub struct Statement {
    /// The one-based line on which the statement starts.
    pub line: usize,
    /// The normalised text.
    pub text: String,
}

/// Parses the statements of `text`, up to `END-ISO-10303-21`.
pub fn parse_statements(text: &str) -> Result<Vec<Statement>, ParseError> {
    let mut statements = Vec::new();
    let mut current = Statement { line: 1, text: String::new() };
    let mut line = 1;
    let mut in_string = false;
    let mut in_comment = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // A writer may break a line anywhere, in a string or a number too.
            '\n' => line += 1,
            '\r' => {}
            _ if in_comment => in_comment = !(character == '*' && characters.next_if_eq(&'/').is_some()),
            '/' if !in_string && characters.next_if_eq(&'*').is_some() => in_comment = true,
            _ if !in_string && (character.is_whitespace() || character.is_control()) => {}
            _ if !in_string && !character.is_ascii() && !statements.is_empty() => {
                return Err(ParseError::new(line, format_args!("{character:?} is outside a string")));
            }
            ';' if !in_string => {
                match (statements.is_empty(), current.text.as_str()) {
                    (true, "ISO-10303-21") => {}
                    (true, _) => break,
                    (false, "END-ISO-10303-21") => return Ok(statements),
                    (false, "REFERENCE") => {
                        return Err(ParseError::new(line, "entities in other files are not followed; export one file"));
                    }
                    (false, _) => {}
                }
                statements.push(Statement { line: current.line, text: std::mem::take(&mut current.text) });
            }
            // After the directive for the upper half of a code page, an apostrophe is a character, not a delimiter.
            '\'' if in_string && current.text.strip_suffix("\\S\\").is_some_and(|before| !before.ends_with('\\')) => {
                current.text.replace_range(current.text.len() - 2.., "X\\A7");
            }
            _ => {
                in_string ^= character == '\'';
                current.line = if current.text.is_empty() { line } else { current.line };
                match character {
                    ' '..='~' => current.text.push(character),
                    _ => current.text += &EscapedCharacter(character).to_string(),
                }
            }
        }
    }
    let cause =
        if statements.is_empty() { "the file does not start with ISO-10303-21;" } else { "the file is truncated" };
    Err(ParseError::new(line, cause))
}

/// Returns the bytes of `text` outside strings, with their offsets.
fn list_bytes_outside_strings(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut in_string = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        in_string ^= byte == b'\'';
        !in_string
    })
}

/// Returns the byte range of each entity reference, such as `#123`, in `text`.
pub fn find_references(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = list_bytes_outside_strings(text).filter(|&(_, byte)| byte == b'#');
    starts.map(|(start, _)| start..start + 1 + text[start + 1..].bytes().take_while(u8::is_ascii_digit).count())
}

/// Returns the keyword of `KEYWORD(a,b)` and its arguments. A complex entity has no keyword.
pub fn split_entity(entity: &str) -> (&str, Vec<&str>) {
    let (keyword, rest) = entity.split_once('(').unwrap_or((entity, ""));
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (offset, byte) in list_bytes_outside_strings(rest) {
        match byte {
            b',' | b')' if depth == 0 => arguments.push(&rest[std::mem::replace(&mut start, offset + 1)..offset]),
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    (keyword, arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_strings_and_comments_is_ignored() {
        let text = "ISO-10303-21;\r\n/* it's; */ #1\n0 = A('#2; ''/*', (#3, #4),$);END-ISO-10303-21;";
        let statement = &parse_statements(text).unwrap()[1];
        assert_eq!((statement.line, statement.text.as_str()), (2, "#10=A('#2; ''/*',(#3,#4),$)"));
        let found: Vec<_> = find_references(&statement.text).map(|range| &statement.text[range]).collect();
        assert_eq!(found, ["#10", "#3", "#4"]);
        assert_eq!(split_entity(&statement.text[4..]), ("A", vec!["'#2; ''/*'", "(#3,#4)", "$"]));
    }
}

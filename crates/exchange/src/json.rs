//! JSON decoding, and error messages with hints for common syntax mistakes.

use std::path::Path;

use mateline_io::text::{self, quote_excerpt};

use crate::error::ExchangeError;

/// Decodes the `bytes` of the JSON `file`.
pub(crate) fn decode<'a>(bytes: &'a [u8], file: &Path) -> Result<std::borrow::Cow<'a, str>, ExchangeError> {
    text::decode_strict(bytes).map_err(|error| ExchangeError::at_line(file, error))
}

/// Returns the message for an `error` in `text`, without its location.
pub(crate) fn describe_error(error: &serde_json::Error, text: &str) -> String {
    const NUMBER_HINT: &str = "a number is written like -0.5 or 2e-3";
    let message = error.to_string();
    let location = format!(" at line {} column {}", error.line(), error.column());
    let message = message.trim_end_matches(&location);
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, found) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let is_digit = |character: char| character.is_ascii_digit();
    // Look for a comma between two digits just before the error.
    let recent = before.rsplit(['[', '{', ':']).next().unwrap_or_default().chars().chain(found.chars().take(2));
    let has_decimal_comma =
        Vec::from_iter(recent).array_windows().any(|&[a, comma, b]| is_digit(a) && comma == ',' && is_digit(b));
    let hint = match message {
        _ if error.is_eof() => return "unexpected end of file".into(),
        _ if !error.is_syntax() => {
            let type_descriptions = [
                ("f64", "a number"),
                ("u32", "a non-negative integer"),
                ("u64", "a non-negative integer"),
                ("usize", "a non-negative integer"),
            ];
            let description = type_descriptions.iter().find_map(|(rust_type, description)| {
                Some(format!("{}expected {description}", message.strip_suffix(rust_type)?.strip_suffix("expected ")?))
            });
            return description.unwrap_or(message.into());
        }
        "trailing characters" | "key must be a string" if has_decimal_comma && found.starts_with(is_digit) => {
            return "unexpected number; decimals take a point, not a comma".into();
        }
        "trailing characters" if found.starts_with(is_digit) => {
            return "the list is too long; decimals take a point, not a comma".into();
        }
        "trailing characters" => return format!("unexpected trailing characters {}", quote_excerpt(found)),
        "invalid number" => NUMBER_HINT,
        "invalid escape" => "in a path, write / for each backslash",
        _ if text.contains('\0') => "save it as UTF-8",
        _ if found.starts_with(['/', '#']) => "JSON has no comments",
        _ if found.starts_with(['\'', '“', '”', '„']) => "text takes straight double quotes",
        "expected value" if found.starts_with(['+', '.', '−', 'N', 'I']) => NUMBER_HINT,
        "expected value" => return format!("a JSON value is expected at {}", quote_excerpt(found)),
        _ => return message.into(),
    };
    format!("{message}; {hint}")
}

//! Text decoding, line counting, and number parsing and formatting.

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Display;
use std::str::FromStr;

/// The number of characters of input that a message quotes.
const MAX_EXCERPT_CHARACTERS: usize = 60;
/// The number of characters that are kept of another library's error message, which may quote input.
const MAX_MESSAGE_CHARACTERS: usize = 200;

/// An error or a warning at a line of a text file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// The one-based line number.
    pub line: usize,
    /// The message.
    pub cause: String,
}

impl ParseError {
    /// Creates an error at the one-based `line`.
    pub fn new(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

/// Decodes `bytes` by their byte-order mark, or else as UTF-8. Invalid sequences become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Decodes `bytes` as [`decode`] does, but returns an error for an invalid sequence.
pub fn decode_strict(bytes: &[u8]) -> Result<Cow<'_, str>, ParseError> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let line = 1 + count_line_breaks(text.split('\u{fffd}').next().unwrap_or_default());
        return Err(ParseError::new(line, format_args!("the text is not {}; save it as UTF-8", encoding.name())));
    }
    Ok(text)
}

/// Counts the LF, CRLF and CR line breaks in `text`.
pub fn count_line_breaks(text: &str) -> usize {
    let count_byte = |target: u8| text.bytes().filter(|&byte| byte == target).count();
    match count_byte(b'\r') {
        0 => count_byte(b'\n'),
        cr_count => {
            count_byte(b'\n') + cr_count - text.as_bytes().array_windows().filter(|&pair| pair == b"\r\n").count()
        }
    }
}

/// Returns each line of `text` with its one-based number. Lines end with LF, CRLF or CR.
pub(crate) fn enumerate_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')).zip(1..)
}

/// Returns a prefix of `text`, escaped and quoted for an error message.
pub fn quote_excerpt(text: &str) -> String {
    format!("{:?}", text.trim_ascii().chars().take(MAX_EXCERPT_CHARACTERS).collect::<String>())
}

/// Formats `error`, followed by each of its sources that its message does not already contain.
pub(crate) fn format_error_chain(error: &dyn Error) -> String {
    let mut message = error.to_string();
    for source in std::iter::successors(error.source(), |&source| source.source()).map(ToString::to_string) {
        if !message.contains(&source) {
            message.extend([": ", &source]);
        }
    }
    message.chars().take(MAX_MESSAGE_CHARACTERS).collect()
}

/// Parses `token` as a number. The error is a message.
#[inline]
pub(crate) fn parse_number<Number: FromStr>(token: &str) -> Result<Number, String> {
    #[cold]
    fn describe_error(token: &str) -> String {
        let hint = if token.contains(',') { "; write decimal points, and spaces between numbers" } else { "" };
        format!("{} is not a valid number{hint}", quote_excerpt(token))
    }
    token.parse().map_err(|_| describe_error(token))
}

/// Parses exactly `COUNT` whitespace-separated floats, none of which may be NaN.
pub(crate) fn parse_floats<const COUNT: usize>(text: &str) -> Result<[f64; COUNT], String> {
    let mut values = [0.0; COUNT];
    let mut value_count = 0;
    for token in text.split_whitespace() {
        let value: f64 = parse_number(token)?;
        if value.is_nan() {
            return Err(format!("{} is not a number", quote_excerpt(token)));
        }
        if let Some(slot) = values.get_mut(value_count) {
            *slot = value;
        }
        value_count += 1;
    }
    if value_count == COUNT { Ok(values) } else { Err(format!("expected {COUNT} numbers, found {value_count}")) }
}

/// Returns the shortest decimal text that round-trips to `value`, with no trailing `.0` and no negative zero.
pub fn format_shortest(value: f64) -> String {
    let mut text = format!("{:?}", value + 0.0);
    text.truncate(text.strip_suffix(".0").unwrap_or(&text).len());
    text
}

/// Decodes the percent escapes of `uri`.
pub fn percent_decode(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

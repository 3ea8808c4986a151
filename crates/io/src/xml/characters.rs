//! Character encodings and character restrictions of XML.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::Event;

/// Decodes `bytes` by their byte-order mark or XML declaration, or else as UTF-8. Invalid sequences become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Editors leave blank lines above the declaration.
    let declared = match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder().filter(|encoding| encoding.is_ascii_compatible()),
        _ => quick_xml::encoding::detect_encoding(bytes).map(|detected| detected.encoding()),
    };
    declared.unwrap_or(encoding_rs::UTF_8).decode(bytes).0
}

/// Returns `text` with U+FFFD in place of each control character, and of each non-character that XML forbids.
pub fn replace_invalid_characters(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

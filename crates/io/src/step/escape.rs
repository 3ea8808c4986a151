//! The control directives that encode non-ASCII characters in strings.

use std::fmt::{self, Display, Write};

/// Displays a character of a string as printable ASCII, with a `\X2\` or `\X4\` directive where necessary.
pub struct EscapedCharacter(pub char);

impl Display for EscapedCharacter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            ' '..='~' => formatter.write_char(self.0),
            ..='\u{ffff}' => write!(formatter, "\\X2\\{:04X}\\X0\\", self.0 as u32),
            _ => write!(formatter, "\\X4\\{:08X}\\X0\\", self.0 as u32),
        }
    }
}

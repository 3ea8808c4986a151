//! The colours of every drawing.

pub(super) const FOREGROUND: &str = "#1f2328";
pub(super) const GREY: &str = "#6e7781";
pub(super) const LIGHT_GREY: &str = "#e4e7eb";
pub(super) const WHITE: &str = "#fff";
pub(super) const RED: &str = "#d1242f";
/// The colours of series and links. They are distinguishable with any colour vision, and none is the red of an error.
pub(super) const PALETTE: [&str; 8] =
    ["#0b6bcb", "#e08a00", "#12917a", "#8250df", "#3aa8d8", "#a06a3c", "#c45ca8", "#6b8e23"];

//! SVG elements in pixels, with y upwards. The view box is fitted around everything that was drawn.

use std::f64::consts::{PI, TAU};
use std::fmt::{self, Display, Write};

use super::geometry::{Aabb2, Point2, direction_from_angle, perp};
use super::style::{GREY, WHITE};

pub(super) const FONT_SIZE: f64 = 12.0;

/// The stroke and the fill of a shape.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub colour: &'a str,
    pub width: f64,
    pub fill: &'a str,
    /// Further attributes.
    pub attributes: &'a str,
}

impl<'a> Pen<'a> {
    pub fn new(colour: &'a str, width: f64) -> Self {
        Self { colour, width, fill: "none", attributes: "" }
    }

    pub fn filled(self, fill: &'a str) -> Self {
        Self { fill, ..self }
    }

    /// Returns the pen with a translucent fill in its own colour.
    pub fn tinted(self) -> Self {
        Self { fill: self.colour, attributes: r#" fill-opacity=".15""#, ..self }
    }

    pub fn dashed(self) -> Self {
        Self { attributes: r#" stroke-dasharray="4 4""#, ..self }
    }
}

impl Display for Pen<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, r#"stroke="{}" stroke-width="{}" fill="{}"{}"#, self.colour, self.width, self.fill, self.attributes)
    }
}

/// Displays a number rounded to a hundredth of a pixel.
struct Pixels(f64);

impl Display for Pixels {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        ((self.0 * 100.0).round() / 100.0 + 0.0).fmt(out)
    }
}

/// Displays a point in SVG's coordinates, whose y is downwards.
struct SvgPoint(Point2);

impl Display for SvgPoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", Pixels(self.0.x), Pixels(-self.0.y))
    }
}

/// The horizontal alignment of a text to its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// Estimates the size of `text`. The viewer chooses the font, so the estimate is on the wide side.
pub(super) fn estimate_text_size(text: &str) -> Point2 {
    let width = |letter: char| match letter {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | '.' | ',' | ' ' | ':' | '(' | ')' => 0.38,
        'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 1.0,
        _ => 0.66,
    };
    Point2::new(text.chars().map(width).sum(), 1.2) * FONT_SIZE
}

/// Escapes a user's `text` as XML character data.
fn escape_text(text: &str) -> String {
    quick_xml::escape::escape(mateline_io::xml::replace_invalid_characters(text)).into_owned()
}

pub(super) struct Canvas {
    body: String,
    extent: Aabb2,
}

impl Canvas {
    pub fn new() -> Self {
        Self { body: String::new(), extent: Aabb2::EMPTY }
    }

    fn append(&mut self, markup: fmt::Arguments) {
        self.body.write_fmt(markup).expect("writing to a string cannot fail");
    }

    fn include_box(&mut self, centre: Point2, half: Point2) {
        self.extent = self.extent.including(centre - half).including(centre + half);
    }

    /// Groups what `draw` adds, with `title` as the tooltip.
    pub fn draw_group<T>(&mut self, title: impl Display, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.append(format_args!("<g><title>{}</title>", escape_text(&title.to_string())));
        let drawn = draw(self);
        self.append(format_args!("</g>\n"));
        drawn
    }

    /// Draws several polylines as one path. A polyline that ends at its start is closed.
    pub fn draw_polylines<Polyline: AsRef<[Point2]>>(
        &mut self,
        polylines: impl IntoIterator<Item = Polyline>,
        pen: Pen,
    ) {
        self.append(format_args!(r#"<path d=""#));
        for polyline in polylines {
            let polyline = polyline.as_ref();
            for (index, &point) in polyline.iter().enumerate() {
                self.include_box(point, Point2::repeat(0.5 * pen.width));
                match index {
                    0 => self.append(format_args!("M{}", SvgPoint(point))),
                    _ if index + 1 == polyline.len() && point == polyline[0] => self.append(format_args!("Z")),
                    _ => self.append(format_args!("L{}", SvgPoint(point))),
                }
            }
        }
        self.append(format_args!(r#"" {pen}/>"#));
    }

    pub fn draw_polyline(&mut self, points: &[Point2], pen: Pen) {
        self.draw_polylines([points], pen);
    }

    /// Draws a rectangle about `centre` with the half extents `half`, whose x axis is `along`.
    pub fn draw_rectangle(&mut self, centre: Point2, along: Point2, half: Point2, pen: Pen) {
        let x = along * half.x;
        let y = perp(along) * half.y;
        self.draw_polyline(&[x + y, y - x, -x - y, x - y, x + y].map(|corner| centre + corner), pen);
    }

    pub fn draw_circle(&mut self, centre: Point2, radius: f64, pen: Pen) {
        self.include_box(centre, Point2::repeat(radius));
        let [x, y, radius] = [centre.x, -centre.y, radius].map(Pixels);
        self.append(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {pen}/>"#));
    }

    /// Draws an arc counter-clockwise from the angle `start`, by `sweep`.
    pub fn draw_arc(&mut self, centre: Point2, radius: f64, start: f64, sweep: f64, pen: Pen) {
        let at = |fraction: f64| centre + direction_from_angle(start + sweep * fraction) * radius;
        for step in 0..=16 {
            self.include_box(at(f64::from(step) / 16.0), Point2::zeros());
        }
        // A major arc is drawn in halves, because the ends of a nearly closed arc determine it badly.
        let fractions: &[f64] = if sweep.min(TAU) > PI { &[0.5, 1.0] } else { &[1.0] };
        let radius = Pixels(radius);
        self.append(format_args!(r#"<path d="M{}"#, SvgPoint(at(0.0))));
        for &fraction in fractions {
            self.append(format_args!("A{radius} {radius} 0 0 0 {}", SvgPoint(at(fraction))));
        }
        self.append(format_args!(r#"" {pen}/>"#));
    }

    /// Draws an arrowhead that points in the direction `along` and ends at `tip`.
    pub fn draw_arrowhead(&mut self, tip: Point2, along: Point2, colour: &str) {
        let back = tip - along * 8.0;
        let side = perp(along) * 2.2;
        self.draw_polyline(&[tip, back + side, back - side, tip], Pen::new(colour, 0.5).filled(colour));
    }

    /// Draws the SVG path `data`, whose y is downwards, translated to `centre`.
    pub fn draw_glyph(&mut self, centre: Point2, data: &str, pen: Pen) {
        self.append(format_args!(r#"<path transform="translate({})" d="{data}" {pen}/>"#, SvgPoint(centre)));
    }

    /// Draws a line of text, vertically centred on `point`.
    pub fn draw_text(&mut self, point: Point2, anchor: Anchor, text: &str, colour: &str) {
        let half = 0.5 * estimate_text_size(text);
        let (name, shift) = [("start", 1.0), ("middle", 0.0), ("end", -1.0)][anchor as usize];
        self.include_box(point + Point2::x() * (shift * half.x), half);
        let [x, y] = [point.x, 0.35 * FONT_SIZE - point.y].map(Pixels);
        self.append(format_args!(
            r#"<text x="{x}" y="{y}" text-anchor="{name}" fill="{colour}">{}</text>"#,
            escape_text(text)
        ));
    }

    /// Draws `text` on a white rectangle, which hides the lines behind it.
    pub fn draw_label(&mut self, centre: Point2, text: &str, colour: &str) {
        self.draw_rectangle(centre, Point2::x(), 0.5 * estimate_text_size(text), Pen::new(WHITE, 2.0).filled(WHITE));
        self.draw_text(centre, Anchor::Middle, text, colour);
    }

    /// Draws `caption` and a legend below the drawing. Each of `keys` is a colour and its meaning.
    pub fn draw_footer(&mut self, caption: &str, keys: &[(&str, &str)]) {
        let mut point = if self.body.is_empty() { Point2::zeros() } else { self.extent.low - Point2::y() * 24.0 };
        self.draw_text(point, Anchor::Start, caption, GREY);
        point.x += estimate_text_size(caption).x + 16.0;
        for (colour, meaning) in keys {
            self.draw_polyline(&[point, point + Point2::x() * 14.0], Pen::new(colour, 3.0));
            self.draw_text(point + Point2::x() * 20.0, Anchor::Start, meaning, GREY);
            point.x += estimate_text_size(meaning).x + 32.0;
        }
    }

    /// Draws a scale bar of `length` pixels below the drawing, labelled with `text`.
    pub fn draw_scale_bar(&mut self, length: f64, text: &str) {
        let start = if self.body.is_empty() { Point2::zeros() } else { self.extent.low - Point2::y() * 20.0 };
        let end = start + Point2::x() * length;
        let tick = Point2::y() * 4.0;
        self.draw_polyline(&[start + tick, start, end, end + tick], Pen::new(GREY, 1.0));
        self.draw_text(end + Point2::new(8.0, 2.0), Anchor::Start, text, GREY);
    }

    /// Returns the SVG document.
    pub fn finish(self, title: &str) -> String {
        const MARGIN: f64 = 16.0;
        let x = (self.extent.low.x - MARGIN).floor();
        let y = (-self.extent.high.y - MARGIN).floor();
        let [width, height] = self.extent.size().map(|side| (side + 2.0 * MARGIN).ceil()).into();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" height=\"{height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{FONT_SIZE}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{WHITE}\"/>\n{}\n</svg>\n",
            escape_text(title),
            self.body
        )
    }
}

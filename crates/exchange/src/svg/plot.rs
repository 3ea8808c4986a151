//! A sweep as a plot: panels of angles, lengths and the minimum clearance over the swept value, with the contacts
//! marked.

use super::canvas::{Anchor, Canvas, Pen, estimate_text_size};
use super::geometry::Point2;
use super::number::{format_number, round_up_step};
use super::style::{FOREGROUND, GREY, LIGHT_GREY, PALETTE, RED};
use crate::sweep::{Series, SweepLog};

const WIDTH: f64 = 620.0;
const PANEL_GAP: f64 = 40.0;
const LINE_HEIGHT: f64 = 16.0;
/// More contacts than this are marked, but not named.
const MAX_NAMED_CONTACTS: usize = 8;

/// A linear axis of `length` pixels, with ticks at multiples of `step`.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
    length: f64,
}

impl Axis {
    fn new([low, high]: [f64; 2], length: f64, ticks: f64, is_angle: bool) -> Self {
        let pad = if high - low > 1e-9 * high.abs().max(low.abs()) { 0.0 } else { 0.1 * high.abs().max(1.0) };
        let min_step = (high - low + 2.0 * pad) / ticks;
        let angular_step = [15.0, 30.0, 45.0, 90.0, 180.0, 360.0]
            .into_iter()
            .find(|&step| is_angle && min_step > 10.0 && step >= min_step);
        Self { low: low - pad, high: high + pad, step: angular_step.unwrap_or(round_up_step(min_step)), length }
    }

    /// Returns the axis extended to the next tick at each end.
    fn widened(self) -> Self {
        let low = (self.low / self.step + 1e-6).floor();
        let high = (self.high / self.step - 1e-6).ceil();
        Self { low: low * self.step, high: high * self.step, ..self }
    }

    fn to_pixels(&self, number: f64) -> f64 {
        (number - self.low) / (self.high - self.low) * self.length
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let first = (self.low / self.step - 1e-6).ceil();
        let numbers = (0..20).map(move |index| (first + f64::from(index)) * self.step);
        numbers
            .take_while(|&number| number <= self.high + 1e-6 * self.step)
            .map(|number| (self.to_pixels(number), format_number(number)))
    }
}

fn compute_range<'a>(numbers: impl IntoIterator<Item = &'a f64>) -> [f64; 2] {
    let range =
        numbers.into_iter().fold([f64::MAX, f64::MIN], |[low, high], &number| [low.min(number), high.max(number)]);
    if range[0] <= range[1] { range } else { [0.0; 2] }
}

/// Returns the width of the range of `series`, or zero if that is rounding error.
fn compute_spread(series: &Series) -> f64 {
    let [low, high] = compute_range(&series.values);
    if high - low > 1e-7 * high.abs().max(low.abs()).max(1e-3) { high - low } else { 0.0 }
}

impl SweepLog {
    /// Returns the plot as SVG. Each panel shows the eight series that change most, and no constant series.
    pub fn to_svg(&self) -> String {
        let swept = &self.swept;
        let unit = self.assembly.unit().symbol();
        let mut changing: Vec<_> =
            self.values.iter().filter(|series| series.name != swept.name && compute_spread(series) > 0.0).collect();
        changing.extend(self.coordinates.iter().filter(|series| compute_spread(series) > 0.0));
        let (angles, lengths) = changing.into_iter().partition(|series| series.is_angle);
        let has_clearance = self.clearance.values.iter().any(|number| !number.is_nan());
        let mut panels: Vec<(String, Vec<&Series>)> = vec![
            ("angle (°)".into(), angles),
            (format!("length ({unit})"), lengths),
            (format!("minimum clearance ({unit})"), Vec::from_iter(has_clearance.then_some(&self.clearance))),
        ];
        panels.retain(|(_, series)| !series.is_empty());
        let swept_title = format!("{} ({})", swept.name, if swept.is_angle { "°" } else { unit });
        if panels.is_empty() {
            panels.push((swept_title.clone(), vec![swept]));
        }

        let mut canvas = Canvas::new();
        let x = Axis::new(compute_range(&swept.values), WIDTH, 9.0, swept.is_angle);
        let height = if panels.len() == 1 { 260.0 } else { 160.0 };
        let mut top = 0.0;
        for (title, series) in &mut panels {
            self.draw_panel(&mut canvas, &x, [top - height, top], title, series);
            top -= height + PANEL_GAP;
        }
        let mut level = top + PANEL_GAP - 14.0;
        for (at, text) in x.ticks() {
            canvas.draw_text(Point2::new(at, level), Anchor::Middle, &text, GREY);
        }
        level -= 20.0;
        canvas.draw_text(Point2::new(0.5 * WIDTH, level), Anchor::Middle, &swept_title, FOREGROUND);
        level -= 8.0;
        for (name, [from, to]) in self.contacts.iter().take(MAX_NAMED_CONTACTS) {
            level -= LINE_HEIGHT;
            canvas.draw_rectangle(
                Point2::new(5.0, level),
                Point2::x(),
                Point2::repeat(4.5),
                Pen::new(RED, 0.5).tinted(),
            );
            canvas.draw_text(
                Point2::new(16.0, level),
                Anchor::Start,
                &format!("{name} clash from {} to {}", format_number(*from), format_number(*to)),
                RED,
            );
        }
        let unnamed_count = self.contacts.len().saturating_sub(MAX_NAMED_CONTACTS);
        let notes = [
            (unnamed_count > 0).then(|| format!("and {unnamed_count} more contacts")),
            self.reached.contains(&false).then(|| "grey: the mechanism does not get there".into()),
        ];
        for note in notes.into_iter().flatten() {
            level -= LINE_HEIGHT;
            canvas.draw_text(Point2::new(0.0, level), Anchor::Start, &note, GREY);
        }
        canvas.finish(&format!("Sweep of {}", swept.name))
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        x: &Axis,
        [bottom, top]: [f64; 2],
        title: &str,
        series: &mut Vec<&Series>,
    ) {
        let omitted_count = series.len().saturating_sub(PALETTE.len());
        if omitted_count > 0 {
            series.sort_by(|one, other| compute_spread(other).total_cmp(&compute_spread(one)));
            series.truncate(PALETTE.len());
        }
        let is_clearance = std::ptr::eq(series[0], &self.clearance);
        let numbers = series.iter().flat_map(|series| &series.values).chain(is_clearance.then_some(&0.0));
        let y = Axis::new(compute_range(numbers), top - bottom, 5.0, series[0].is_angle).widened();
        canvas.draw_text(Point2::new(0.0, top + 14.0), Anchor::Start, title, FOREGROUND);
        let columns = x.ticks().map(|(at, _)| [Point2::new(at, bottom), Point2::new(at, top)]);
        canvas.draw_polylines(
            columns.chain(y.ticks().map(|(at, _)| [0.0, WIDTH].map(|x| Point2::new(x, bottom + at)))),
            Pen::new(LIGHT_GREY, 1.0),
        );
        for (at, text) in y.ticks() {
            canvas.draw_text(Point2::new(-8.0, bottom + at), Anchor::End, &text, GREY);
        }

        let mut draw_band = |title: &str, ends: [f64; 2], colour| {
            let [from, to] = ends.map(|end| x.to_pixels(end).clamp(0.0, WIDTH));
            let centre = 0.5 * Point2::new(from + to, bottom + top);
            let half = 0.5 * Point2::new((to - from).abs(), top - bottom);
            canvas.draw_group(title, |canvas| {
                canvas.draw_rectangle(centre, Point2::x(), half, Pen::new(colour, 0.5).tinted())
            });
        };
        let frames: Vec<usize> = (0..self.reached.len()).collect();
        for run in
            frames.chunk_by(|&one, &next| self.reached[one] == self.reached[next]).filter(|run| !self.reached[run[0]])
        {
            draw_band("not reached", [run[0], run[run.len() - 1]].map(|frame| self.swept.values[frame]), GREY);
        }
        for (name, ends) in &self.contacts {
            draw_band(name, *ends, RED);
        }

        for (index, (series, colour)) in series.iter().zip(PALETTE).enumerate() {
            let points: Vec<_> = self
                .swept
                .values
                .iter()
                .zip(&series.values)
                .map(|(&at, &number)| Point2::new(x.to_pixels(at), bottom + y.to_pixels(number)))
                .collect();
            let pen = Pen::new(if is_clearance { FOREGROUND } else { colour }, 1.8);
            canvas
                .draw_group(&series.name, |canvas| canvas.draw_polylines(points.split(|point| point.y.is_nan()), pen));
            if !is_clearance {
                let key = Point2::new(WIDTH + 14.0, top - 0.5 * estimate_text_size("").y - LINE_HEIGHT * index as f64);
                canvas.draw_polyline(&[key, key + Point2::x() * 14.0], Pen { width: 3.0, ..pen });
                canvas.draw_text(key + Point2::x() * 20.0, Anchor::Start, &series.name, FOREGROUND);
            }
        }
        if omitted_count > 0 {
            let point = Point2::new(WIDTH + 34.0, top - LINE_HEIGHT * (PALETTE.len() as f64 + 0.5));
            canvas.draw_text(point, Anchor::Start, &format!("and {omitted_count} more"), GREY);
        }
    }
}

//! The results as a Markdown table and an SVG chart.

use super::{PeerOutcome, PeerResult, Results};

/// How many times faster Mateline is than one peer.
struct Ratio<'a> {
    peer: &'a str,
    times: f64,
    at_least: bool,
    target: Option<f64>,
}

impl Ratio<'_> {
    fn misses_target(&self) -> bool {
        self.target.is_some_and(|target| self.times < target)
    }

    fn text(&self) -> String {
        format!("{}{}×", if self.at_least { "over " } else { "" }, format_three_digits(self.times))
    }
}

impl Results {
    /// Against the peer that leaves the least margin over its target; without targets, against the fastest.
    fn ratio(&self) -> Option<Ratio<'_>> {
        let ours = self.interfaces.iter().flatten().next()?.best;
        let ratios = self.peer_results.iter().filter_map(|PeerResult { name, target, outcome }| {
            let (PeerOutcome::Finished(seconds) | PeerOutcome::TimedOut(seconds)) = outcome else { return None };
            let at_least = matches!(outcome, PeerOutcome::TimedOut(_));
            Some(Ratio { peer: name, times: seconds / ours, at_least, target: *target })
        });
        let margin = |ratio: &Ratio| (ratio.target.is_none(), ratio.times / ratio.target.unwrap_or(1.0));
        ratios.min_by(|a, b| margin(a).partial_cmp(&margin(b)).expect("finite times"))
    }

    fn cells(&self) -> [String; 8] {
        let [c, rust, program] =
            self.interfaces.map(|interface| interface.map(|timing| duration(timing.best)).unwrap_or_default());
        let peers = self.peer_results.iter().map(|PeerResult { name, outcome, .. }| match outcome {
            PeerOutcome::Finished(seconds) => format!("{name} {}", duration(*seconds)),
            PeerOutcome::TimedOut(seconds) => format!("{name} over {}", duration(*seconds)),
            PeerOutcome::Failed(why) => format!("{name} failed ({})", why.chars().take(100).collect::<String>()),
        });
        let ratio = self.ratio();
        let target = ratio.as_ref().and_then(|ratio| {
            Some(format!("{}× {}", ratio.target?, if ratio.misses_target() { "**short**" } else { "met" }))
        });
        let mut notes = Vec::new();
        if let Some(timing) = self.interfaces.iter().flatten().next() {
            notes.push(format!("median {}", duration(timing.median)));
            notes.extend(timing.slowest_frame.map(|slowest| format!("slowest frame {}", duration(slowest))));
        }
        notes.extend_from_slice(&self.notes);
        let ratio = ratio.map(|ratio| format!("**{}** {}", ratio.text(), ratio.peer)).unwrap_or_default();
        let peers = peers.collect::<Vec<_>>().join(", ");
        [self.name.clone(), c, rust, program, peers, ratio, target.unwrap_or_default(), notes.join("; ")]
    }
}

fn format_three_digits(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 99.95) + usize::from(number < 9.995))
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", format_three_digits(seconds / size))
}

/// One table for each engine. Times are the best of the runs.
pub(super) fn table(results: &[Results]) -> String {
    let engine = |results: &Results| results.name.split('/').next().unwrap_or_default().to_owned();
    let mut text = String::new();
    for rows in results.chunk_by(|a, b| engine(a) == engine(b)) {
        text += &format!("### {}\n\n", engine(&rows[0]));
        text +=
            "| Workload | C | Rust | Program | Peers | Ratio | Target | Notes |\n|---|--:|--:|--:|---|---|---|---|\n";
        for row in rows {
            text += &format!("| {} |\n", row.cells().map(|cell| cell.replace(['|', '\n'], " ")).join(" | "));
        }
        text += "\n";
    }
    text
}

/// A bar on a logarithmic scale for each ratio that has a target, with the target marked.
pub(super) fn chart(results: &[Results]) -> String {
    const LEFT: f64 = 400.0;
    const DECADE: f64 = 90.0;
    const DECADES: i32 = 4;
    let x = |ratio: f64| LEFT + DECADE * ratio.log10().clamp(-0.3, f64::from(DECADES));
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let bars: Vec<_> = results
        .iter()
        .filter_map(|row| row.ratio().and_then(|ratio| Some((&row.name, ratio.target?, ratio))))
        .collect();
    let bottom = 50 + 18 * bars.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 940 {}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LEFT}' y='18' font-weight='bold'>Times faster than the peer; the black mark is the target</text>\n",
        bottom + 10
    );
    for ratio in (0..=DECADES).map(|decade| 10_f64.powi(decade)) {
        let x = x(ratio);
        svg += &format!(
            "<path d='M{x} 44V{bottom}' stroke='#ddd'/><text x='{x}' y='38' text-anchor='middle'>{ratio}×</text>\n"
        );
    }
    for (index, (name, target, ratio)) in bars.iter().enumerate() {
        let (y, end, mark) = (59 + 18 * index, x(ratio.times), x(*target));
        let colour = if ratio.misses_target() { "#d9822b" } else { "#2b7bb9" };
        svg += &format!(
            "<text x='{}' y='{y}' dy='4' text-anchor='end'>{}</text>\
             <path d='M{LEFT} {y}H{end:.1}' stroke='{colour}' stroke-width='12'/>\
             <path d='M{mark:.1} {y}m0 -8v16' stroke='black' stroke-width='2'/>\
             <text x='{:.1}' y='{y}' dy='4'>{} {}</text>\n",
            LEFT - 32.0,
            escaped(name),
            end.max(mark) + 6.0,
            ratio.text(),
            escaped(ratio.peer),
        );
    }
    svg + "</svg>\n"
}

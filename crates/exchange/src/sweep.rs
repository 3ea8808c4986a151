//! The time series of a sweep, for CSV and plots.

use mateline_assembly::{Assembly, InstanceId, JointValue, Target};
use mateline_base::{limits, limits::check_finite};
use mateline_geom::{Point, try_point};
use mateline_io::text::format_shortest;

use crate::document::assembly::{item_name, target_name};
use crate::document::number::Scale;
use crate::error::ExchangeError;

/// A point of an instance whose path is recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The instance.
    pub instance: InstanceId,
    /// The point, in the instance's coordinates.
    pub point: Point,
}

/// The path of a traced point.
#[derive(Clone, Debug, PartialEq)]
pub struct TracedPath {
    /// The point.
    pub trace: Trace,
    /// The world position in each frame whose value was reached.
    pub points: Vec<Point>,
}

/// One column, with angles in degrees. A frame without a number has NaN.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub name: String,
    pub is_angle: bool,
    pub values: Vec<f64>,
}

impl Series {
    fn new(name: String, is_angle: bool) -> Self {
        Self { name, is_angle, values: Vec::new() }
    }

    fn to_document_unit(&self, number: f64) -> f64 {
        Scale::for_quantity(self.is_angle).to_document(number)
    }

    fn push(&mut self, number: Option<f64>) {
        self.values.push(number.map_or(f64::NAN, |number| self.to_document_unit(number)));
    }
}

/// The record of a sweep: for each frame, the joint coordinates, the traced points and the minimum clearance.
#[derive(Clone, Debug)]
pub struct SweepLog {
    /// The assembly when the log was created.
    pub(crate) assembly: Assembly,
    pub(crate) swept: Series,
    pub(crate) reached: Vec<bool>,
    ids: Vec<JointValue>,
    pub(crate) values: Vec<Series>,
    paths: Vec<TracedPath>,
    /// x, y and z of each path.
    pub(crate) coordinates: Vec<Series>,
    pub(crate) clearance: Series,
    /// The names of the two instances, and the range of the swept value in the document's unit.
    pub(crate) contacts: Vec<(String, [f64; 2])>,
}

impl SweepLog {
    /// Creates an empty log for a sweep of `swept`.
    pub fn new(assembly: &Assembly, swept: Target, traces: &[Trace]) -> Result<Self, ExchangeError> {
        assembly.target_value(swept)?;
        let column = |target: Target| Series::new(target_name(assembly, target), assembly.is_angle(target));
        let mut coordinates = Vec::new();
        for (index, &Trace { instance, point: position }) in traces.iter().enumerate() {
            assembly.instance(instance)?;
            try_point("traced point", position.into())?;
            let earlier = traces[..index].iter().filter(|trace| trace.instance == instance).count();
            let name = item_name(assembly, instance).into_owned()
                + &if earlier == 0 { String::new() } else { format!(" {}", earlier + 1) };
            coordinates.extend(["x", "y", "z"].map(|axis| Series::new(format!("{name}.{axis}"), false)));
        }
        let ids: Vec<_> = assembly.free_values().map(|(id, _)| id).collect();
        Ok(Self {
            assembly: assembly.clone(),
            swept: column(swept),
            reached: Vec::new(),
            values: ids.iter().map(|&id| column(id.into())).collect(),
            ids,
            paths: traces.iter().map(|&trace| TracedPath { trace, points: Vec::new() }).collect(),
            coordinates,
            clearance: Series::new("clearance".into(), false),
            contacts: Vec::new(),
        })
    }

    /// Appends the frame for the swept `value`. The state of `assembly` is recorded only if that value was `reached`.
    pub fn add_frame(
        &mut self,
        assembly: &Assembly,
        value: f64,
        reached: bool,
        clearance: Option<f64>,
    ) -> Result<(), ExchangeError> {
        check_finite("swept value", value)?;
        clearance.map(|clearance| check_finite("clearance", clearance)).transpose()?;
        limits::check_count("steps", self.reached.len(), limits::MAX_STEPS)?;
        let numbers = (self.reached.len() + 1) * (self.values.len() + 2 * self.coordinates.len());
        limits::check_count("bytes of frames", numbers * size_of::<f64>(), limits::MAX_UNPACKED_BYTES)?;
        let values = self.ids.iter().map(|&id| assembly.value(id)).collect::<Result<Vec<_>, _>>()?;
        let locate = |path: &TracedPath| assembly.pose(path.trace.instance).map(|pose| pose * path.trace.point);
        let positions = self.paths.iter().map(locate).collect::<Result<Vec<_>, _>>()?;

        self.swept.push(Some(value));
        self.reached.push(reached);
        self.clearance.push(clearance.filter(|_| reached));
        let numbers = values.iter().chain(positions.iter().flat_map(|position| &position.coords));
        for (series, &number) in self.values.iter_mut().chain(&mut self.coordinates).zip(numbers) {
            series.push(reached.then_some(number));
        }
        if reached {
            for (path, position) in self.paths.iter_mut().zip(positions) {
                path.points.push(position);
            }
        }
        Ok(())
    }

    /// Marks the range of the swept value in which two instances clash.
    pub fn add_contact(&mut self, instances: [InstanceId; 2], from: f64, to: f64) -> Result<(), ExchangeError> {
        let ends = [check_finite("contact's start", from)?, check_finite("contact's end", to)?];
        let [a, b] = instances.map(|id| self.assembly.instance(id).map(|_| item_name(&self.assembly, id)));
        self.contacts.push((format!("{} and {}", a?, b?), ends.map(|end| self.swept.to_document_unit(end))));
        Ok(())
    }

    /// The paths of the traced points, for a [`Diagram`](crate::Diagram).
    pub fn paths(&self) -> &[TracedPath] {
        &self.paths
    }

    /// Returns one CSV row per frame, in the assembly's unit and in degrees. Every number round-trips exactly.
    ///
    /// `contacts` names the pairs that clash in the frame or since the previous one, so that none is lost between frames.
    pub fn to_csv(&self) -> String {
        let is_checked = !self.contacts.is_empty() || self.clearance.values.iter().any(|number| !number.is_nan());
        let columns: Vec<_> =
            self.values.iter().chain(&self.coordinates).chain(is_checked.then_some(&self.clearance)).collect();
        let names = columns.iter().map(|series| series.name.as_str()).chain(is_checked.then_some("contacts"));
        let mut text =
            Vec::from_iter(["value", "ok"].into_iter().chain(names).map(escape_csv_field)).join(",") + "\r\n";
        let format_cell = |number: f64| {
            if number.is_nan() { String::new() } else { format_shortest(number) }
        };
        for (frame, &value) in self.swept.values.iter().enumerate() {
            let mut fields = vec![format_cell(value), self.reached[frame].to_string()];
            fields.extend(columns.iter().map(|series| format_cell(series.values[frame])));
            let before = self.swept.values[frame.saturating_sub(1)];
            let overlaps_step = |&&(_, [from, to]): &&(String, [f64; 2])| {
                from.min(to) <= value.max(before) && from.max(to) >= value.min(before)
            };
            let clashing: Vec<_> =
                self.contacts.iter().filter(overlaps_step).map(|(names, _)| names.as_str()).collect();
            fields.extend(is_checked.then(|| escape_csv_field(&clashing.join("; "))));
            text += &(fields.join(",") + "\r\n");
        }
        text
    }
}

/// Escapes `text` as an RFC 4180 field. A leading apostrophe prevents formula injection in spreadsheets.
fn escape_csv_field(text: &str) -> String {
    let prefix =
        if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) { "'" } else { "" };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{prefix}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{prefix}{text}")
    }
}

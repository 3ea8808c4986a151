//! Writes the entities of an ISO 10303-21 file, and formats their values.

use std::fmt::{self, Display, Write};

use mateline_geom::{Point, Pose, Unit, Vector};
use mateline_io::step::EscapedCharacter;

/// Appends an entity, with arguments as for `format!`, and returns its [`EntityId`].
macro_rules! entity {
    ($step:expr, $($text:tt)*) => { $step.add(format_args!($($text)*)) };
}
pub(super) use entity;

/// An entity instance name, such as `#12`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EntityId(pub usize);

impl Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

/// A real, formatted with the decimal point and the capital E that the standard requires.
pub(super) struct Real(pub f64);

impl Display for Real {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let number = self.0 + 0.0;
        if number == 0.0 || (1e-4..1e15).contains(&number.abs()) {
            return write!(formatter, "{number:?}");
        }
        let text = format!("{number:E}");
        formatter.write_str(&if text.contains('.') { text } else { text.replace('E', ".E") })
    }
}

/// A string, escaped to printable ASCII.
pub(super) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_char('\'')?;
        for character in self.0.chars() {
            match character {
                '\'' | '\\' => write!(formatter, "{character}{character}"),
                _ => EscapedCharacter(character).fmt(formatter),
            }?;
        }
        formatter.write_char('\'')
    }
}

/// A list, broken into lines because some readers have short buffers.
pub(super) struct List<I>(pub I);

impl<I: IntoIterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_char('(')?;
        for (index, item) in self.0.clone().into_iter().enumerate() {
            formatter.write_str(if index == 0 {
                ""
            } else if index % 12 == 0 {
                ",\n"
            } else {
                ","
            })?;
            item.fmt(formatter)?;
        }
        formatter.write_char(')')
    }
}

pub(super) struct StepWriter {
    text: String,
    entity_count: usize,
    model_unit: Unit,
    pub unit: Unit,
    /// Whether an embedded file needs AP242, which includes every AP214 entity that is written here.
    pub needs_ap242: bool,
}

impl StepWriter {
    pub fn new(model_unit: Unit, unit: Unit) -> Self {
        Self { text: String::new(), entity_count: 0, model_unit, unit, needs_ap242: false }
    }

    /// Returns the id that the next entity will get.
    pub fn next_id(&self) -> EntityId {
        EntityId(self.entity_count + 1)
    }

    pub fn add(&mut self, entity: fmt::Arguments) -> EntityId {
        self.entity_count += 1;
        writeln!(self.text, "#{}={entity};", self.entity_count).expect("writing to a String cannot fail");
        EntityId(self.entity_count)
    }

    /// Converts `length` from the model's unit to the file's.
    pub fn convert_length(&self, length: f64) -> Real {
        Real(self.model_unit.convert(length, self.unit))
    }

    pub fn add_point(&mut self, point: &Point) -> EntityId {
        let [x, y, z] = [point.x, point.y, point.z].map(|coordinate| self.convert_length(coordinate));
        entity!(self, "CARTESIAN_POINT('',({x},{y},{z}))")
    }

    pub fn add_direction(&mut self, direction: &Vector) -> EntityId {
        entity!(self, "DIRECTION('',({},{},{}))", Real(direction.x), Real(direction.y), Real(direction.z))
    }

    pub fn add_axes(&mut self, origin: EntityId, z: &Vector, x: &Vector) -> EntityId {
        let z = self.add_direction(z);
        let x = self.add_direction(x);
        entity!(self, "AXIS2_PLACEMENT_3D('',{origin},{z},{x})")
    }

    pub fn add_placement(&mut self, pose: &Pose) -> EntityId {
        let origin = self.add_point(&pose.translation.vector.into());
        self.add_axes(origin, &(pose * Vector::z()), &(pose * Vector::x()))
    }

    /// Returns the file's text. The timestamp is fixed, so the output is reproducible.
    pub fn finish(mut self, name: &str) -> String {
        let schema = match self.needs_ap242 {
            true => "AP242_MANAGED_MODEL_BASED_3D_ENGINEERING_MIM_LF { 1 0 10303 442 1 1 4 }",
            false => "AUTOMOTIVE_DESIGN { 1 0 10303 214 1 1 1 1 }",
        };
        let header = format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n\
             FILE_NAME({},'1970-01-01T00:00:00',(''),(''),'Mateline','Mateline','');\n\
             FILE_SCHEMA(('{schema}'));\nENDSEC;\nDATA;\n",
            Text(name)
        );
        self.text.insert_str(0, &header);
        self.text + "ENDSEC;\nEND-ISO-10303-21;\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reals_and_strings_follow_part_21_syntax() {
        let reals = [1.0, -0.0, 1e-7, -2.5e20, 0.1].map(|number| Real(number).to_string());
        assert_eq!(reals, ["1.0", "0.0", "1.E-7", "-2.5E20", "0.1"]);
        assert_eq!(Text("it's\\ö\n🔩").to_string(), r"'it''s\\\X2\00F6\X0\\X2\000A\X0\\X4\0001F529\X0\'");
    }
}

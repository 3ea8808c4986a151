//! Mates.

use mateline_assembly::{
    AngleMate, Assembly, DistanceMate, Extent, Feature, Mate, MateEnd, MateId, MateKind, MateType, Source,
    SymmetricMate, WidthMate,
};

use super::enum_names::{AlignName, MateTypeName};
use super::feature::JsonFeature;
use super::naming::item_name;
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::document_struct;

document_struct! {
    /// A geometric constraint between features. If either instance could move to satisfy it, b moves.
    struct JsonMate as "Mate" {
        @required {
            id: String,
            r#type: MateTypeName,
            a: JsonFeature,
            b: JsonFeature,
        }
        /// The plane of a symmetric mate.
        mirror: Option<Box<JsonFeature>>,
        /// The distance or the angle.
        value: Option<Number>,
        min: Option<Number>,
        max: Option<Number>,
        /// By default, the alignment that is nearer at the given poses.
        align: Option<AlignName>,
        suppressed: bool,
        /// An integer that the host application defines.
        tag: u64,
    }
}

/// The second face of an end that has `planes`.
type SecondFace = Option<Box<Source<Feature>>>;

fn write_end(assembly: &Assembly, end: &MateEnd, second_face: Option<&Source<Feature>>) -> JsonFeature {
    let write_source =
        |source| assembly.feature(end.instance, source).map_or_default(|feature| JsonFeature::new(source, &feature));
    let mut json = write_source(&end.feature);
    if let Some(second_face) = second_face {
        json.planes = json.plane.take().zip(write_source(second_face).plane).map(|planes| Box::new(planes.into()));
    }
    JsonFeature { instance: Some(item_name(assembly, end.instance).into()), ..json }
}

fn read_end(assembly: &Assembly, mut json: JsonFeature) -> Result<(MateEnd, SecondFace), DocumentError> {
    let name = json.instance.take().ok_or_else(|| DocumentError::new("missing field `instance`"))?;
    let instance = assembly.find_instance(&name).at("instance")?;
    let (key, (feature, second_face)) = json.into_sources()?;
    let actual = assembly.feature(instance, &feature).map_or(key, |feature| feature.kind_name());
    if key != actual && !matches!((key, actual), ("axis", "cylinder") | ("point", "sphere")) {
        return Err(DocumentError::new(format!("the feature is of the kind {actual}, not {key}")).at(key));
    }
    Ok((MateEnd { instance, feature }, second_face.map(Box::new)))
}

impl JsonMate {
    pub fn new(assembly: &Assembly, id: MateId, mate: &Mate) -> Self {
        let to_number = |value| Some(Number::new(value, Scale::for_quantity(mate.kind.has_angular_extent())));
        let [value, min, max] = match mate.kind.extent() {
            None => [None; 3],
            Some(Extent::Exactly(value)) => [to_number(value), None, None],
            Some(Extent::Between([min, max])) => [None, to_number(min), to_number(max)],
        };
        let mut json = Self {
            id: item_name(assembly, id).into(),
            r#type: MateTypeName((&mate.kind).into()),
            a: write_end(assembly, &mate.a, None),
            b: write_end(assembly, &mate.b, None),
            mirror: None,
            value,
            min,
            max,
            align: mate.align.map(AlignName),
            suppressed: mate.suppressed,
            tag: mate.tag,
        };
        match &mate.kind {
            MateKind::Symmetric(SymmetricMate { mirror }) => {
                json.mirror = Some(write_end(assembly, mirror, None).into())
            }
            MateKind::Width(WidthMate { second_a, second_b }) => {
                json.a = write_end(assembly, &mate.a, Some(second_a));
                json.b = write_end(assembly, &mate.b, second_b.as_deref());
            }
            _ => {}
        }
        json
    }

    pub fn add_to(self, assembly: &mut Assembly) -> Result<(), DocumentError> {
        let (a, mut second_a) = read_end(assembly, self.a).at("a")?;
        let (b, mut second_b) = read_end(assembly, self.b).at("b")?;
        let (mut mirror, second_mirror) =
            self.mirror.map(|json| read_end(assembly, *json)).transpose().at("mirror")?.unzip();
        let mut extent_keys = [self.value, self.min, self.max];
        let mut take_extent = |scale| match std::mem::take(&mut extent_keys).map(|key| Some(key?.to_internal(scale))) {
            [Some(value), None, None] => Ok(Extent::Exactly(value)),
            [None, Some(min), Some(max)] => Ok(Extent::Between([min, max])),
            _ => Err(DocumentError::new("give either a value, or a min and a max")),
        };
        // Each kind takes its own operands. Any that remain are an error.
        let kind = match self.r#type.0 {
            MateType::Coincident => MateKind::Coincident,
            MateType::Distance => MateKind::Distance(DistanceMate { extent: take_extent(Scale::Same)? }),
            MateType::Concentric => MateKind::Concentric,
            MateType::Parallel => MateKind::Parallel,
            MateType::Perpendicular => MateKind::Perpendicular,
            MateType::Angle => MateKind::Angle(AngleMate { extent: take_extent(Scale::Angle)? }),
            MateType::Tangent => MateKind::Tangent,
            MateType::Symmetric => MateKind::Symmetric(SymmetricMate {
                mirror: mirror.take().ok_or_else(|| DocumentError::new("missing field `mirror`"))?.into(),
            }),
            MateType::Width => MateKind::Width(WidthMate {
                second_a: second_a.take().ok_or_else(|| DocumentError::new("a width mate requires two planes at a"))?,
                second_b: second_b.take(),
            }),
        };
        let unused_operands = [
            ("value, min or max", extent_keys != [None; 3]),
            ("mirror", mirror.is_some()),
            ("pair of planes at this end", second_a.or(second_b).or(second_mirror.flatten()).is_some()),
        ];
        if let Some((operand, _)) = unused_operands.into_iter().find(|&(_, is_present)| is_present) {
            return Err(DocumentError::new(format!("a {} mate has no {operand}", kind.name())));
        }
        let align = self.align.map(|align| align.0);
        assembly.add_mate(Mate {
            name: Some(self.id),
            tag: self.tag,
            kind,
            a,
            b,
            align,
            suppressed: self.suppressed,
        })?;
        Ok(())
    }
}

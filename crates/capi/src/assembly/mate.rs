//! Mates: geometric constraints between the features of two instances. If either could move to satisfy one, b moves.

use mateline::assembly::{
    Align, AngleMate, Assembly, DistanceMate, Extent, Feature, Mate, MateEnd, MateKind, MateType, Source,
    SymmetricMate, WidthMate,
};

use super::feature::mateline_feature;
use super::items::{mateline_assembly, owned_text};
use crate::prelude::*;

/// The constraint of a mate. Except in a tangent mate, a cylinder represents its axis and a sphere its centre.
pub type mateline_mate_type = u32;
/// Of any two points, axes or planes, one lies in the other.
pub const MATELINE_MATE_COINCIDENT: mateline_mate_type = 0;
/// The features are parallel and `value` apart. From a plane the distance is signed along the normal (a's, of two
/// planes).
pub const MATELINE_MATE_DISTANCE: mateline_mate_type = 1;
/// Two axes coincide.
pub const MATELINE_MATE_CONCENTRIC: mateline_mate_type = 2;
/// Two axes or planes, in any combination, are parallel.
pub const MATELINE_MATE_PARALLEL: mateline_mate_type = 3;
/// Two axes or planes, in any combination, are perpendicular.
pub const MATELINE_MATE_PERPENDICULAR: mateline_mate_type = 4;
/// `value` is the angle between two directions, from 0 to pi; or between an axis and a plane, from 0 to pi / 2.
pub const MATELINE_MATE_ANGLE: mateline_mate_type = 5;
/// A cylinder or a sphere touches a plane, a cylinder or a sphere: externally if the alignment is opposed, and
/// internally if it is the same.
pub const MATELINE_MATE_TANGENT: mateline_mate_type = 6;
/// Two points, axes or planes are mirror images in the plane `mirror`.
pub const MATELINE_MATE_SYMMETRIC: mateline_mate_type = 7;
/// b, or the bisector of b's two faces, lies midway between a's two faces.
pub const MATELINE_MATE_WIDTH: mateline_mate_type = 8;

const MATE_TYPES: &[(mateline_mate_type, MateType)] = &[
    (MATELINE_MATE_COINCIDENT, MateType::Coincident),
    (MATELINE_MATE_DISTANCE, MateType::Distance),
    (MATELINE_MATE_CONCENTRIC, MateType::Concentric),
    (MATELINE_MATE_PARALLEL, MateType::Parallel),
    (MATELINE_MATE_PERPENDICULAR, MateType::Perpendicular),
    (MATELINE_MATE_ANGLE, MateType::Angle),
    (MATELINE_MATE_TANGENT, MateType::Tangent),
    (MATELINE_MATE_SYMMETRIC, MateType::Symmetric),
    (MATELINE_MATE_WIDTH, MateType::Width),
];

/// The relative sense of two parallel directions.
pub type mateline_align = u32;
/// The alignment that is nearer when the mate is added, which is then kept.
pub const MATELINE_ALIGN_NEARER: mateline_align = 0;
/// The directions are equal.
pub const MATELINE_ALIGN_SAME: mateline_align = 1;
/// The directions are opposite, like the normals of two faces in contact.
pub const MATELINE_ALIGN_OPPOSED: mateline_align = 2;

const ALIGNS: &[(mateline_align, Option<Align>)] = &[
    (MATELINE_ALIGN_NEARER, None),
    (MATELINE_ALIGN_SAME, Some(Align::Same)),
    (MATELINE_ALIGN_OPPOSED, Some(Align::Opposed)),
];

/// A feature on an instance, in the instance's coordinates.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_mate_end {
    /// The instance.
    pub instance: mateline_id,
    /// The feature.
    pub feature: mateline_feature,
    /// The second face of a width mate.
    pub second: mateline_feature,
}

/// A mate.
#[repr(C)]
#[derive(Default)]
pub struct mateline_mate_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Unique among the mates, or null.
    pub name: *const c_char,
    /// An integer for the caller's use.
    pub tag: u64,
    /// The constraint.
    pub r#type: mateline_mate_type,
    /// The alignment.
    pub align: mateline_align,
    /// The first feature.
    pub a: mateline_mate_end,
    /// The second feature.
    pub b: mateline_mate_end,
    /// The plane of a symmetric mate.
    pub mirror: mateline_mate_end,
    /// The distance or the angle.
    pub value: f64,
    /// If `min` or `max` is not zero, they bound the distance or the angle, and `value` is ignored.
    pub min: f64,
    /// See `min`.
    pub max: f64,
    /// Whether the constraint is excluded.
    pub suppressed: mateline_bool,
}
versioned!(mateline_mate_desc);

impl mateline_mate_end {
    /// Returns the end, and its second face if it has one.
    unsafe fn decode(&self, ids: &Ids) -> ApiResult<(MateEnd, Option<Box<Source<Feature>>>)> {
        let feature =
            self.feature.decode_source()?.ok_or_else(|| ApiError::invalid("each end of a mate needs a feature"))?;
        Ok((MateEnd { instance: ids.unpack(self.instance)?, feature }, self.second.decode_source()?.map(Box::new)))
    }
}

impl mateline_mate_desc {
    unsafe fn decode(&self, ids: &Ids) -> ApiResult<Mate> {
        let mate_type = decode_enum(self.r#type, MATE_TYPES, "mateline_mate_type")?;
        let (a, mut second_a) = self.a.decode(ids)?;
        let (b, mut second_b) = self.b.decode(ids)?;
        let has_mirror = self.mirror.instance != MATELINE_NO_ID;
        let (mut mirror, second_mirror) = has_mirror.then(|| self.mirror.decode(ids)).transpose()?.unzip();
        let mut extent_fields = [self.value, self.min, self.max];
        let mut take_extent = || match std::mem::take(&mut extent_fields) {
            [value, 0.0, 0.0] => Extent::Exactly(value),
            [_, min, max] => Extent::Between([min, max]),
        };
        // Each kind takes its own operands. Any that remain are an error.
        let kind = match mate_type {
            MateType::Coincident => MateKind::Coincident,
            MateType::Distance => MateKind::Distance(DistanceMate { extent: take_extent() }),
            MateType::Concentric => MateKind::Concentric,
            MateType::Parallel => MateKind::Parallel,
            MateType::Perpendicular => MateKind::Perpendicular,
            MateType::Angle => MateKind::Angle(AngleMate { extent: take_extent() }),
            MateType::Tangent => MateKind::Tangent,
            MateType::Symmetric => MateKind::Symmetric(SymmetricMate {
                mirror: mirror.take().ok_or_else(|| ApiError::invalid("a symmetric mate requires a mirror"))?.into(),
            }),
            MateType::Width => MateKind::Width(WidthMate {
                second_a: second_a
                    .take()
                    .ok_or_else(|| ApiError::invalid("a width mate requires a second face at a"))?,
                second_b: second_b.take(),
            }),
        };
        let unused_operands = [
            ("value, min or max", extent_fields != [0.0; 3]),
            ("mirror", mirror.is_some()),
            ("second face at this end", second_a.or(second_b).or(second_mirror.flatten()).is_some()),
        ];
        if let Some((operand, _)) = unused_operands.into_iter().find(|&(_, is_present)| is_present) {
            return Err(ApiError::invalid(format_args!("a {} mate has no {operand}", kind.name())));
        }
        Ok(Mate {
            name: owned_text(self.name, "name")?,
            tag: self.tag,
            kind,
            a,
            b,
            align: decode_enum(self.align, ALIGNS, "mateline_align")?,
            suppressed: self.suppressed != 0,
        })
    }

    fn encode(assembly: &Assembly, ids: &Ids, pool: &InternPool, mate: &Mate) -> Self {
        let encode_feature =
            |end: &MateEnd, source: &Source<Feature>| mateline_feature::encode(assembly, end.instance, source, pool);
        let encode_end = |end: &MateEnd| mateline_mate_end {
            instance: ids.pack(end.instance),
            feature: encode_feature(end, &end.feature),
            second: mateline_feature::default(),
        };
        let [value, min, max] = match mate.kind.extent() {
            None => [0.0; 3],
            Some(Extent::Exactly(value)) => [value, 0.0, 0.0],
            Some(Extent::Between([min, max])) => [0.0, min, max],
        };
        let mut description = Self {
            struct_size: 0,
            name: pool.text(mate.name.as_deref()),
            tag: mate.tag,
            r#type: encode_enum((&mate.kind).into(), MATE_TYPES),
            align: encode_enum(mate.align, ALIGNS),
            a: encode_end(&mate.a),
            b: encode_end(&mate.b),
            mirror: mateline_mate_end::default(),
            value,
            min,
            max,
            suppressed: mate.suppressed.into(),
        };
        match &mate.kind {
            MateKind::Symmetric(SymmetricMate { mirror }) => description.mirror = encode_end(mirror),
            MateKind::Width(WidthMate { second_a, second_b }) => {
                description.a.second = encode_feature(&mate.a, second_a);
                description.b.second = second_b.as_deref().map_or_default(|source| encode_feature(&mate.b, source));
            }
            _ => {}
        }
        description
    }
}

/// Adds a mate. A pair of features for which its type is not defined is rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_mate(
    assembly: *mut mateline_assembly,
    desc: *const mateline_mate_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let mate = read_struct(desc, "desc")?.decode(ids)?;
        let id = optional_out(id, "id")?;
        ids.register_and_write(id, assembly.add_mate(mate)?)
    })
}

/// Returns the description of a mate. The assembly owns the names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_mate(
    assembly: *const mateline_assembly,
    id: mateline_id,
    desc: *mut mateline_mate_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(assembly, error, |assembly, ids, pool| {
        let mate = assembly.mate(ids.unpack(id)?)?;
        out_struct(desc, "desc")?.write(mateline_mate_desc::encode(assembly, ids, pool, mate));
        Ok(())
    })
}

/// Replaces the description of a mate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_replace_mate(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    desc: *const mateline_mate_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let mate_id = ids.unpack(id)?;
        let mate = read_struct(desc, "desc")?.decode(ids).map_err(|error| error.or_at(id))?;
        Ok(assembly.replace_mate(mate_id, mate)?)
    })
}

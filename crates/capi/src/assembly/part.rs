//! Parts: the shapes that instances share. An instance needs a part only for named features, interference and export.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use mateline::assembly::{Assembly, ExactShape, Feature, Inertial, Part, Thread};
use mateline::geom::Axis;

use super::feature::mateline_feature;
use super::items::{mateline_assembly, owned_text};
use super::shape::mateline_shape;
use crate::prelude::*;

/// A part. It is immutable, so any number of assemblies and threads may share it.
pub struct mateline_part(Handle<PartHandle>);
handle!(mateline_part, PartHandle);

/// The content of a part handle.
pub struct PartHandle {
    part: Arc<Part>,
    /// The arrays that its description points to.
    lists: OnceLock<(Vec<mateline_shape>, Vec<mateline_thread>, Vec<mateline_feature>)>,
}

impl From<Arc<Part>> for PartHandle {
    fn from(part: Arc<Part>) -> Self {
        Self { part, lists: OnceLock::new() }
    }
}

/// A thread that the meshes do not model.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_thread {
    /// The start of the thread on its axis.
    pub origin: [f64; 3],
    /// The direction in which the thread extends.
    pub direction: [f64; 3],
    /// The length along the axis.
    pub depth: f64,
    /// The radius over the crests of the screw.
    pub major_radius: f64,
    /// The radius at the roots, or zero if it is unknown.
    pub minor_radius: f64,
}

/// A part, in its own coordinates and the unit of the assemblies that use it.
#[repr(C)]
#[derive(Default)]
pub struct mateline_part_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Unique among an assembly's parts, or null.
    pub name: *const c_char,
    /// An integer for the caller's use.
    pub tag: u64,
    /// The solids whose union is the part.
    pub shapes: *const mateline_shape,
    /// The length of `shapes`.
    pub shape_count: usize,
    /// The maximum distance between the meshes and the true surfaces.
    pub chord_tolerance: f64,
    /// Cosmetic threads.
    pub threads: *const mateline_thread,
    /// The length of `threads`.
    pub thread_count: usize,
    /// The features that joints and mates can refer to. Each needs a type and a name.
    pub features: *const mateline_feature,
    /// The length of `features`.
    pub feature_count: usize,
    /// In kilograms, or zero for no inertial.
    pub mass: f64,
    /// The centre of mass, and the axes of `inertia`.
    pub mass_pose: mateline_pose,
    /// xx, xy, xz, yy, yz and zz, in kilograms times the unit squared.
    pub inertia: [f64; 6],
    /// The exact shape as a STEP file, which a STEP export embeds; or null.
    pub step_path: *const c_char,
    /// The exact shape as the text of a STEP file, or null.
    pub step_text: *const c_char,
}
versioned!(mateline_part_desc);

unsafe fn decode_features(features: *const mateline_feature, count: usize) -> ApiResult<BTreeMap<String, Feature>> {
    let mut named = BTreeMap::new();
    for feature in slice(features, count, "features")? {
        let name = text(feature.name, "a feature's name")?;
        let Some(feature) = feature.decode_geometry()? else {
            return Err(ApiError::invalid(format_args!("the feature {name:?} has no type")));
        };
        if named.insert(name.into(), feature).is_some() {
            return Err(ApiError::invalid(format_args!("two features are called {name:?}")));
        }
    }
    Ok(named)
}

impl mateline_part_desc {
    unsafe fn decode(&self) -> ApiResult<Part> {
        let thread = |&mateline_thread { origin, direction, depth, major_radius, minor_radius }| {
            Ok(Thread {
                axis: Axis::new(origin, direction)?,
                depth,
                major_radius,
                minor_radius: (minor_radius != 0.0).then_some(minor_radius),
            })
        };
        require_selector(self.mass == 0.0 && self.inertia != [0.0; 6], "an inertia", "the mass")?;
        let inertial = Inertial { mass: self.mass, pose: self.mass_pose.get()?, inertia: self.inertia };
        Ok(Part {
            name: owned_text(self.name, "name")?,
            tag: self.tag,
            shapes: mateline_shape::list(self.shapes, self.shape_count)?,
            chord_tolerance: self.chord_tolerance,
            threads: slice(self.threads, self.thread_count, "threads")?.iter().map(thread).collect::<ApiResult<_>>()?,
            features: decode_features(self.features, self.feature_count)?,
            inertial: (self.mass != 0.0).then_some(inertial),
            exact: match (optional_text(self.step_path, "step_path")?, optional_text(self.step_text, "step_text")?) {
                (Some(_), Some(_)) => return Err(ApiError::invalid("give step_path or step_text, not both")),
                (path, text) => {
                    path.map(|path| ExactShape::File(path.into())).or(text.map(|text| ExactShape::Text(text.into())))
                }
            },
        })
    }
}

/// Returns `part` if an assembly would accept it.
pub fn checked_part(part: Part) -> ApiResult<Arc<Part>> {
    let part = Arc::new(part);
    Assembly::default().add_part(part.clone())?;
    Ok(part)
}

/// Creates a part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_part_new(
    desc: *const mateline_part_desc,
    result: *mut *mut mateline_part,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || Ok(checked_part(read_struct(desc, "desc")?.decode()?)?.into()))
}

/// Releases the caller's reference to a part. The assemblies that use the part keep their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_part_free(part: *mut mateline_part) {
    free(part);
}

/// Returns the description of a part, with its features sorted by name. The part owns what `desc` points to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_part_describe(
    part: *const mateline_part,
    desc: *mut mateline_part_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(part, error, |PartHandle { part, lists }, _, pool| {
        let (shapes, threads, features) = lists.get_or_init(|| {
            let thread = |&Thread { axis, depth, major_radius, minor_radius }| mateline_thread {
                origin: axis.origin.into(),
                direction: (*axis.direction).into(),
                depth,
                major_radius,
                minor_radius: minor_radius.unwrap_or_default(),
            };
            let feature = |(name, &feature): (&String, &Feature)| mateline_feature {
                name: pool.text(Some(name)),
                ..feature.into()
            };
            let shapes = part.shapes.iter().map(|shape| mateline_shape::encode(shape, pool)).collect();
            (shapes, part.threads.iter().map(thread).collect(), part.features.iter().map(feature).collect())
        });
        let (step_path, step_text) = match &part.exact {
            Some(ExactShape::File(path)) => (Some(path.to_string_lossy()), None),
            Some(ExactShape::Text(text)) => (None, Some(&**text)),
            None => (None, None),
        };
        let inertial = part.inertial.unwrap_or_default();
        out_struct(desc, "desc")?.write(mateline_part_desc {
            struct_size: 0,
            name: pool.text(part.name.as_deref()),
            tag: part.tag,
            shapes: shapes.as_ptr(),
            shape_count: shapes.len(),
            chord_tolerance: part.chord_tolerance,
            threads: threads.as_ptr(),
            thread_count: threads.len(),
            features: features.as_ptr(),
            feature_count: features.len(),
            mass: inertial.mass,
            mass_pose: (&inertial.pose).into(),
            inertia: inertial.inertia,
            step_path: pool.text(step_path.as_deref()),
            step_text: pool.text(step_text),
        });
        Ok(())
    })
}

/// Adds a part, and returns the `id` by which instances refer to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_part(
    assembly: *mut mateline_assembly,
    part: *const mateline_part,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        ids.register_and_write(optional_out(id, "id")?, assembly.add_part(Opaque::get(part)?.0.part.clone())?)
    })
}

/// Returns a new reference to one of the parts, for example to describe it or to add it to another assembly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_part(
    assembly: *const mateline_assembly,
    id: mateline_id,
    result: *mut *mut mateline_part,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(assembly, result, error, |assembly, ids| Ok(assembly.part(ids.unpack(id)?)?.clone().into()))
}

/// Replaces a part after the host has rebuilt it. Joints and mates on its named features follow at the next solve. If
/// one of them would lose its feature, the call fails, and the error has the ids of that item and of the part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_replace_part(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    part: *const mateline_part,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(
        assembly,
        error,
        |assembly, ids| Ok(assembly.replace_part(ids.unpack(id)?, Opaque::get(part)?.0.part.clone())?),
    )
}

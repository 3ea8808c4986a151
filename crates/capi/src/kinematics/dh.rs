//! Denavit-Hartenberg tables.

use mateline::base::limits;
use mateline::kinematics::dh::{Convention, Row, Table};

use super::chain::mateline_chain;
use crate::assembly::mateline_assembly;
use crate::prelude::*;

/// The order of a row's four factors.
pub type mateline_dh_convention = u32;
/// Rz(theta) Tz(d) Tx(a) Rx(alpha).
pub const MATELINE_DH_STANDARD: mateline_dh_convention = 0;
/// Rx(alpha) Tx(a) Rz(theta) Tz(d).
pub const MATELINE_DH_MODIFIED: mateline_dh_convention = 1;

const CONVENTIONS: &[(mateline_dh_convention, Convention)] =
    &[(MATELINE_DH_STANDARD, Convention::Standard), (MATELINE_DH_MODIFIED, Convention::Modified)];

/// The DH parameters of one joint and one link.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::NoUninit)]
pub struct mateline_dh_row {
    /// The link offset: the translation along z.
    pub d: f64,
    /// The joint angle: the rotation about z, in radians.
    pub theta: f64,
    /// The link length: the translation along x.
    pub a: f64,
    /// The link twist: the rotation about x, in radians.
    pub alpha: f64,
    /// The lower and the upper limit of the joint coordinate.
    pub limits: [f64; 2],
    /// Whether `limits` is valid.
    pub has_limits: mateline_bool,
    /// Whether the joint is prismatic, so that its coordinate is added to `d`. That of a revolute joint is added to
    /// `theta`.
    pub slides: mateline_bool,
}

/// A DH table. The tool's pose is the product of `base`, each row in order, and `tool`.
#[repr(C)]
#[derive(Default)]
pub struct mateline_dh_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The unit of every length.
    pub unit: mateline_unit,
    /// The convention of the rows.
    pub convention: mateline_dh_convention,
    /// The pose of the base, in world coordinates.
    pub base: mateline_pose,
    /// The rows, from the base outward.
    pub rows: *const mateline_dh_row,
    /// The length of `rows`.
    pub row_count: usize,
    /// The pose of the tool in the last link's frame. All zeros means no tool.
    pub tool: mateline_pose,
}
versioned!(mateline_dh_desc);

impl mateline_dh_desc {
    pub(crate) unsafe fn get(&self) -> ApiResult<Table> {
        limits::check_count("rows", self.row_count, limits::MAX_ASSEMBLY_ITEMS)?;
        let convert_row = |&mateline_dh_row { d, theta, a, alpha, limits, has_limits, slides }: &_| {
            Ok(Row { d, theta, a, alpha, slides: slides != 0, limits: flagged(has_limits, limits, "a row's limits")? })
        };
        Ok(Table {
            unit: decode_enum(self.unit, UNITS, "mateline_unit")?,
            convention: decode_enum(self.convention, CONVENTIONS, "mateline_dh_convention")?,
            base: self.base.get()?,
            rows: slice(self.rows, self.row_count, "rows")?.iter().map(convert_row).collect::<ApiResult<_>>()?,
            tool: (self.tool != mateline_pose::default()).then(|| self.tool.get()).transpose()?,
        })
    }
}

/// Creates an assembly with the instances "base", "link1", ... and the joints "joint1", .... A tool adds the instance
/// "tool". Each coordinate starts at 0, or at its nearest limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_from_dh(
    desc: *const mateline_dh_desc,
    control: *const mateline_control,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || {
        let table = read_struct(desc, "desc")?.get()?;
        controlled(control, |control| table.to_assembly(control))
    })
}

/// Writes a DH table with the forward kinematics of `chain`, whose rows `chain` owns. Lists in `indexes` the index of
/// the robot's coordinate for each row. Fails for loops, screws and dependent coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_to_dh(
    chain: *const mateline_chain,
    convention: mateline_dh_convention,
    desc: *mut mateline_dh_desc,
    indexes: *mut usize,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(chain, error, |chain, _, pool| {
        let desc = out_struct(desc, "desc")?;
        let indexes = Buffer::new(indexes, capacity, count, "indexes")?;
        let (table, coordinate_indices) =
            chain.to_dh(decode_enum(convention, CONVENTIONS, "mateline_dh_convention")?)?;
        let convert_row = |&Row { d, theta, a, alpha, slides, limits }| {
            let has_limits = limits.is_some().into();
            let limits = limits.unwrap_or_default();
            mateline_dh_row { d, theta, a, alpha, limits, has_limits, slides: slides.into() }
        };
        indexes.fill(coordinate_indices)?;
        desc.write(mateline_dh_desc {
            struct_size: 0,
            unit: encode_enum(table.unit, UNITS),
            convention,
            base: (&table.base).into(),
            rows: pool.array(&table.rows.iter().map(convert_row).collect::<Vec<_>>()),
            row_count: table.rows.len(),
            tool: table.tool.as_ref().map_or_default(Into::into),
        });
        Ok(())
    })
}

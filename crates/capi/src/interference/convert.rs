//! Conversions between the header's structs and the checker's types, in a build with interference.

use ::mateline::assembly::Assembly;
use mateline::base::limits;
use mateline::interference::{
    Checker, ClosestApproach, InterferenceError, Options, Pair, PairKind, PairLocation, SweepFrame, SweepReport,
    ThreadMargins,
};

use super::clashes::*;
use super::options::*;
use crate::assembly::{
    MATELINE_STOP_CONTACT, MATELINE_STOP_VETOED, Motion, at_item, mateline_assembly, mateline_assembly_outcome,
};
use crate::prelude::*;

const PAIR_KINDS: &[(mateline_pair_kind, PairKind)] = &[
    (MATELINE_PAIR_OVERLAP, PairKind::Overlap),
    (MATELINE_PAIR_THREAD, PairKind::Thread),
    (MATELINE_PAIR_THREAD_DEPTH, PairKind::ThreadDepth),
    (MATELINE_PAIR_FACETING, PairKind::Faceting),
    (MATELINE_PAIR_TOUCH, PairKind::Touch),
    (MATELINE_PAIR_CLEARANCE, PairKind::Clearance),
];

impl From<InterferenceError> for ApiError {
    fn from(error: InterferenceError) -> Self {
        match error {
            InterferenceError::Assembly(error) => error.into(),
            InterferenceError::Value(error) => error.into(),
            InterferenceError::Cancelled(error) => error.into(),
            InterferenceError::Mesh { ref part, ref cause } => {
                part.id.into_iter().fold(Self::new(mesh_status(cause), &error), at_item)
            }
            _ => Self::invalid(error),
        }
    }
}

unsafe fn set_options(checker: &mut Checker, ids: &Ids, options: *const mateline_clash_options) -> ApiResult {
    let options = optional_struct(options, "options")?;
    let margins = (!options.threads.is_null()).then(|| read(options.threads, "threads")).transpose()?;
    let ignored = slice(options.ignored.cast::<[mateline_id; 2]>(), options.ignored_count, "ignored")?;
    let options = Options {
        touch: options.touch != 0,
        clearance: (options.clearance != 0.0).then_some(options.clearance),
        tolerance: options.tolerance,
        chosen: ids.unpack_all(options.chosen, options.chosen_count, "chosen")?,
        among_chosen: options.among_chosen != 0,
        ignored: ignored.iter().map(|&[a, b]| Ok([ids.unpack(a)?, ids.unpack(b)?])).collect::<ApiResult<_>>()?,
        skip_jointed: options.skip_jointed != 0,
        threads: margins.map_or_else(ThreadMargins::default, |margins| {
            let mateline_thread_margins { radial, axial, least, default_minor, outside } = margins;
            ThreadMargins { radial, axial, least: Some(least), default_minor, outside }
        }),
    };
    if options != *checker.options() {
        checker.set_options(options)?;
    }
    Ok(())
}

/// Runs the `body` of a call that creates a `mateline_clashes`, after applying `options` to `checker`.
pub(super) unsafe fn run_check(
    checker: *mut impl Opaque<Model = Checker>,
    assembly: *const mateline_assembly,
    options: *const mateline_clash_options,
    result: *mut *mut mateline_clashes,
    error: *mut *mut mateline_error,
    body: impl FnOnce(&mut Checker, &Assembly, &Ids, &mut Clashes) -> ApiResult,
) -> mateline_status {
    create_from(assembly, result, error, |assembly, ids| {
        let mut clashes = Clashes::default();
        change(checker, |checker, _| {
            set_options(checker, ids, options)?;
            body(checker, assembly, ids, &mut clashes)?;
            clashes.summary.instances = checker.instance_count();
            clashes.summary.examined = checker.narrow_phase_pair_count();
            Ok(())
        })?;
        if clashes.is_out_of_memory {
            return Err(ApiError::new(
                MATELINE_OUT_OF_MEMORY,
                "there is not enough memory for the frames and their pairs",
            ));
        }
        let has_clash = clashes.pairs.iter().any(|pair| pair.is_clash != 0) || !clashes.contacts.is_empty();
        clashes.summary.clear = (clashes.summary.ok != 0 && !has_clash).into();
        Ok(clashes)
    })
}

/// Applies `motion` to `assembly`, stopping just before the first new clash.
pub(crate) unsafe fn until_contact(
    checker: *mut impl Opaque<Model = Checker>,
    assembly: &mut Assembly,
    ids: &Ids,
    motion: Motion,
    options: *const mateline_clash_options,
    control: *const mateline_control,
) -> ApiResult<mateline_assembly_outcome> {
    let result = change(checker, |checker, _| {
        set_options(checker, ids, options)?;
        controlled(control, |control| match motion {
            Motion::Set(targets) => checker.set_until_contact(assembly, targets, control),
            Motion::Drag(goals, locked) => checker.drag_until_contact(assembly, goals, locked, control),
        })
    })?;
    let outcome = mateline_assembly_outcome::new(ids, result.outcome);
    Ok(mateline_assembly_outcome {
        stop: if outcome.stop == MATELINE_STOP_VETOED { MATELINE_STOP_CONTACT } else { outcome.stop },
        contact: result.contact.map_or([MATELINE_NO_ID; 2], |pair| pair.map(|id| ids.pack(id))),
        ..outcome
    })
}

fn convert_approach(ids: &Ids, approach: Option<ClosestApproach>) -> mateline_approach {
    approach.map_or_default(|ClosestApproach { a, b, distance, value, points }| mateline_approach {
        a: ids.pack(a),
        b: ids.pack(b),
        distance,
        value,
        points: points.map(Into::into),
    })
}

impl Clashes {
    fn record_frame(&mut self, ids: &Ids, frame: mateline_clash_frame, pairs: &[Pair]) {
        let reserved = self.pairs.try_reserve(pairs.len()).and(self.source_pairs.try_reserve(pairs.len()));
        self.is_out_of_memory |= reserved.and(self.frames.try_reserve(1)).is_err();
        if self.is_out_of_memory {
            return;
        }
        self.pairs.extend(pairs.iter().map(|pair| mateline_pair {
            a: ids.pack(pair.a),
            b: ids.pack(pair.b),
            frame: self.frames.len(),
            kind: encode_enum(pair.kind, PAIR_KINDS),
            is_clash: pair.kind.is_clash().into(),
            volume: pair.volume.unwrap_or(-1.0),
            depth: pair.depth.unwrap_or(-1.0),
            distance: pair.distance,
            place: match pair.location {
                PairLocation::ClosestPoints(points) => points.map(Into::into),
                PairLocation::Box(bounds) => [bounds.min.into(), bounds.max.into()],
            },
        }));
        self.source_pairs.extend_from_slice(pairs);
        self.frames.push(frame);
    }

    pub(super) fn record_discrete_check(&mut self, ids: &Ids, pairs: &[Pair]) {
        self.record_frame(ids, mateline_clash_frame { ok: 1, ..Default::default() }, pairs);
        self.summary.ok = 1;
    }

    /// Returns a callback that records each frame of a motion. Reserves memory for `frame_count` frames.
    pub(super) fn make_frame_recorder(&mut self, ids: &Ids, frame_count: usize) -> ApiResult<impl FnMut(SweepFrame)> {
        self.frames = limits::try_with_capacity("frames", frame_count.min(limits::MAX_STEPS + 1))?;
        Ok(|frame: SweepFrame| {
            let mateline_assembly_outcome { ok, stop, .. } = mateline_assembly_outcome::new(ids, frame.outcome);
            let closest = convert_approach(ids, frame.closest);
            self.record_frame(ids, mateline_clash_frame { value: frame.value, ok, stop, closest }, frame.pairs);
        })
    }

    pub(super) fn record_sweep_report(&mut self, ids: &Ids, report: &SweepReport) {
        self.contacts.extend(report.contacts.iter().map(|contact| mateline_contact {
            a: ids.pack(contact.a),
            b: ids.pack(contact.b),
            from: contact.from,
            to: contact.to,
            proven: contact.proven.into(),
        }));
        let ok = report.ok.into();
        let closest = convert_approach(ids, report.closest);
        self.summary = mateline_clash_summary { ok, closest, accuracy: report.accuracy, ..Default::default() };
    }
}

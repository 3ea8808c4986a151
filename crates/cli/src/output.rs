//! The file that a command writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use mateline::assembly::{Assembly, Target};
use mateline::exchange::{
    Document, ExchangeError, Format, Meshes, Overlap, Recording, SaveOptions, SweepLog, Trace, View,
};
use mateline::geom::Unit;
use mateline::kinematics::{KinematicsError, Robot, RobotState};

use crate::printer::print_diagnostic;
use crate::progress::Threads;

/// The duration of a sweep's animation.
pub const ANIMATION_SECONDS: f64 = 4.0;

#[derive(clap::Args)]
pub struct OutputArguments {
    /// Also write the result: .json, .urdf, .step, .glb, .stl, .obj, .svg, or, for a sweep, .csv
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    export_options: ExportOptions,
}

#[derive(clap::Args, Clone, Copy)]
#[group(requires = "out", multiple = true)]
pub struct ExportOptions {
    /// The length unit of an exported STEP, STL or OBJ file: mm, cm, m or in [default: the model's]
    #[arg(long)]
    unit: Option<Unit>,
    /// Where an exported document stores its meshes
    #[arg(long, value_enum, value_name = "WHERE", default_value = "keep")]
    meshes: MeshesArgument,
    /// The view direction of an SVG diagram [default: along the joint axes if they are parallel, else isometric]
    #[arg(long, value_enum)]
    view: Option<ViewArgument>,
    /// Also draw the outlines of the parts in an SVG diagram
    #[arg(long)]
    shapes: bool,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum ViewArgument {
    Top,
    Front,
    Right,
    Isometric,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum MeshesArgument {
    /// Keep mesh files as references, and embed other meshes
    Keep,
    /// Embed all meshes in the document
    Inside,
    /// Write all meshes to a directory next to the document
    Beside,
}

impl ExportOptions {
    fn to_save_options(self) -> SaveOptions<'static> {
        let meshes = match self.meshes {
            MeshesArgument::Keep => Meshes::Keep,
            MeshesArgument::Inside => Meshes::Inside,
            MeshesArgument::Beside => Meshes::Beside,
        };
        let view = match self.view {
            None => View::Auto,
            Some(ViewArgument::Top) => View::Top,
            Some(ViewArgument::Front) => View::Front,
            Some(ViewArgument::Right) => View::Right,
            Some(ViewArgument::Isometric) => View::Isometric,
        };
        SaveOptions { unit: self.unit, meshes, view, shapes: self.shapes, ..SaveOptions::default() }
    }
}

impl OutputArguments {
    /// Rejects an unknown extension, and options that its format does not support, before any work is done.
    pub fn open(&self) -> Result<Output<'_>> {
        Output::new(self.out.as_deref(), self.export_options)
    }
}

/// Collects what the output file needs. Without an output file, every method does nothing.
pub struct Output<'a> {
    file: Option<(&'a Path, Format)>,
    export_options: ExportOptions,
    recording: Recording,
    sweep: Option<SweepLog>,
}

impl<'a> Output<'a> {
    pub fn new(file: Option<&'a Path>, export_options: ExportOptions) -> Result<Self> {
        let file = file.map(|file| Format::from_path(file).map(|format| (file, format))).transpose()?;
        if let Some((file, format)) = file {
            export_options
                .to_save_options()
                .check(format)
                .map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
        }
        Ok(Self { file, export_options, recording: Recording::default(), sweep: None })
    }

    /// Adds a frame, if the format shows motion or clashes. Frames are `interval` seconds apart.
    pub fn record_frame(
        &mut self,
        assembly: &Assembly,
        interval: f64,
        overlaps: impl FnOnce() -> Vec<Overlap>,
    ) -> Result<()> {
        match self.file {
            Some((_, Format::Glb)) => {}
            // A diagram shows only the last frame.
            Some((_, Format::Svg)) => self.recording = Recording::default(),
            _ => return Ok(()),
        }
        Ok(self.recording.add_frame(self.recording.frame_count() as f64 * interval, assembly, overlaps())?)
    }

    /// Like [`Self::record_frame`], for a robot's `state`.
    pub fn record_robot_state(&mut self, robot: &Robot, state: &RobotState, interval: f64) -> Result<()> {
        if let Some((_, Format::Glb)) = self.file {
            self.recording.add_postures(
                self.recording.frame_count() as f64 * interval,
                interval,
                robot,
                std::slice::from_ref(state),
            )?;
        }
        Ok(())
    }

    /// Starts the log of a sweep with `frame_count` frames, if the format shows one.
    pub fn begin_sweep(
        &mut self,
        assembly: &Assembly,
        swept: Target,
        frame_count: usize,
        traces: &[Trace],
    ) -> Result<()> {
        if let Some((_, Format::Glb)) = self.file {
            self.recording.check_capacity(frame_count, assembly)?;
        }
        let needs_log = matches!(self.file, Some((_, Format::Svg | Format::Csv)));
        ensure!(needs_log || traces.is_empty(), "--trace needs --out with an .svg or a .csv file");
        self.sweep = needs_log.then(|| SweepLog::new(assembly, swept, traces)).transpose()?;
        Ok(())
    }

    /// Calls `add` on the sweep log, if there is one.
    pub fn update_sweep_log(&mut self, add: impl FnOnce(&mut SweepLog) -> Result<(), ExchangeError>) -> Result<()> {
        Ok(self.sweep.as_mut().map_or(Ok(()), add)?)
    }

    /// Like [`Self::write`], but builds the assembly only if there is an output file.
    pub fn write_robot(self, assembly: impl FnOnce() -> Result<Assembly, KinematicsError>) -> Result<()> {
        if self.file.is_none() { Ok(()) } else { self.write(&Document::Assembly(assembly()?.into())) }
    }

    pub fn write(self, document: &Document) -> Result<()> {
        let Some((file, format)) = self.file else { return Ok(()) };
        let options = SaveOptions {
            recording: Some(&self.recording),
            sweep: self.sweep.as_ref(),
            ..self.export_options.to_save_options()
        };
        let export = Threads::ONE
            .run_with_control(|control| document.export(format, file, &options, control))
            .map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
        for note in &export.notes {
            print_diagnostic(note);
        }
        Ok(export.write(file)?)
    }
}

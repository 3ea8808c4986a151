//! The arguments that several commands take.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};
use mateline::exchange::{Document, Loaded};

use crate::printer::print_diagnostic;
use crate::progress::Threads;

#[derive(clap::Args)]
pub struct Input {
    /// A .json document or a .urdf
    pub file: PathBuf,
    /// Set a dimension, a mate or a joint coordinate first; angles are in degrees
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment, allow_hyphen_values = true)]
    pub set: Vec<(String, f64)>,
    /// A directory to search for a URDF's package:// URIs
    #[arg(long, value_name = "DIRECTORY")]
    packages: Vec<PathBuf>,
}

impl Input {
    pub fn open(&self) -> Result<Document> {
        let Loaded { document, notes } =
            Threads::ONE.run_with_control(|control| mateline::exchange::open(&self.file, &self.packages, control))?;
        for note in notes {
            print_diagnostic(note);
        }
        Ok(document)
    }

    /// Creates an error about the model, prefixed with its file name.
    pub fn make_error(&self, cause: impl Display) -> Error {
        anyhow!("{}: {cause}", self.file.display())
    }
}

pub fn parse_finite(text: &str) -> Result<f64, String> {
    let finite = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let hint = if text.contains(',') { "; decimals take a point, not a comma" } else { "" };
    finite.ok_or_else(|| format!("{text:?} is not a finite number such as -12.5{hint}"))
}

pub fn parse_assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.into(), parse_finite(value)?))
}

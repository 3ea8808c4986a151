//! The `mateline` command-line tool. It parses arguments, calls the library and prints, and contains no geometry.

#![forbid(unsafe_code)]

mod arguments;
mod commands;
mod frame;
mod interference;
mod model;
mod output;
mod printer;
mod progress;
mod text;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::printer::{PrintOptions, Printer};

/// Solves sketches, assemblies and robots, finds clashes, and converts between formats.
///
/// The exit status is 0 for success, 1 for a negative result (a conflict, an unreachable target, a clash), and 2 for
/// invalid input.
#[derive(Parser)]
#[command(name = "mateline", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    print_options: PrintOptions,
}

fn main() -> ExitCode {
    let Arguments { command, print_options } = Arguments::parse();
    let mut printer = Printer::new(print_options);
    let result = command.run(&mut printer);
    match result.and(printer.finish()) {
        Ok(is_success) => ExitCode::from(u8::from(!is_success)),
        Err(error) => {
            printer::print_diagnostic(error);
            ExitCode::from(2)
        }
    }
}

//! The project's automation: `cargo xtask --help`.

mod abi;
mod contract;
mod dist;
mod ffi;
mod fuzz;
mod header;
mod misuse;
mod oracles;
mod test;

use anyhow::Result;
use clap::Parser;
use xtask::command;
use xtask::shell::{self, Run};

const DEMO: &str = "docs/guide/demo.c";

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Build the library, and a C program that uses each engine, and run it
    Demo(ffi::Profile),
    /// Run every check that CI runs
    Test {
        /// Only the checks whose names contain this text
        #[arg(default_value = "")]
        filter: String,
    },
    /// Time Mateline beside its peers
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Write include/mateline.h from the Rust source
    Header {
        /// Only check that it is up to date
        #[arg(long)]
        check: bool,
    },
    /// Write docs/document.schema.json from the Rust types
    Schema,
    /// Build and run the C and C++ tests in ffi-tests
    Ffi(ffi::Options),
    /// Check the header and the library against the released interface
    Abi {
        /// Make the present header the released one
        #[arg(long)]
        accept: bool,
    },
    /// Make the archives of a release
    Dist(dist::Options),
    /// Read exported files back with OpenCASCADE, the Khronos validator and others
    Oracles,
    /// Fuzz the readers and the C interface
    Fuzz(fuzz::Options),
}

fn main() -> Result<()> {
    let task = Task::parse();
    std::env::set_current_dir(shell::root())?;
    match task {
        Task::Demo(profile) => demo(profile),
        Task::Abi { accept } => abi::run(accept),
        Task::Dist(options) => dist::run(&options),
        Task::Schema => schema(false),
        Task::Oracles => oracles::run(),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Test { filter } => test::run(&filter),
        Task::Bench { arguments } => bench(&arguments),
        Task::Header { check } => header::run(check),
        Task::Ffi(options) => header::run(false).and_then(|()| ffi::run(&options)),
    }
}

fn demo(profile: ffi::Profile) -> Result<()> {
    let program = shell::target().join("demo");
    ffi::Library::build(profile)?.compile(DEMO.as_ref(), &program).run()?;
    command!(program).run()
}

fn schema(check: bool) -> Result<()> {
    let program = ffi::Library::build(ffi::DEV)?.0.join("mateline");
    shell::refresh("docs/document.schema.json", &command!(program, "schema").read()?, check, "schema")
}

fn bench(arguments: &[String]) -> Result<()> {
    let (profile, directory) =
        if arguments.iter().any(|argument| argument == "--dev") { ("dev", "debug") } else { ("release", "release") };
    let packages = ["-p", "mateline-capi", "-p", "mateline-cli", "-p", "mateline-bench"];
    command!("cargo", "build", "--quiet", "--profile", profile).args(packages).run()?;
    command!(shell::target().join(directory).join("mateline-bench")).args(arguments).run()
}

//! Building C and C++ programs against the library, and the tests in `ffi-tests`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use xtask::shell::{self, Run, root, target};
use xtask::{command, tools};

use crate::misuse::{self, Misuse};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Only the tests whose names contain this text
    #[arg(default_value = "")]
    pub filter: String,
    /// Run them under valgrind
    #[arg(long)]
    pub valgrind: bool,
    /// Test the library in this directory, instead of building one. CC and CXX name the compilers
    #[arg(long, value_name = "DIRECTORY")]
    pub library: Option<PathBuf>,
    /// Run them through this command, such as an emulator
    #[arg(long, value_name = "COMMAND")]
    pub runner: Option<String>,
}

#[derive(clap::Args, Clone, Copy)]
pub struct Profile {
    /// Use the development build, which is quicker to make
    #[arg(long)]
    pub dev: bool,
}

pub const DEV: Profile = Profile { dev: true };

/// The name by which programs load the library.
pub const SONAME: &str = "libmateline.so.1";

/// A directory that holds the built shared library.
pub struct Library(pub PathBuf);

impl Library {
    /// Builds the library and the program.
    pub fn build(Profile { dev }: Profile) -> Result<Self> {
        command!("cargo", "build", "--quiet").args((!dev).then_some("--release")).run()?;
        Ok(Self(target().join(if dev { "debug" } else { "release" })))
    }

    /// A compiler, set to make `output` from `source` and to link it with the library.
    pub fn compile(&self, source: &Path, output: &Path) -> Command {
        let mut command = compiler(source);
        command.arg("-o").arg(output).arg("-L").arg(&self.0).args(["-lmateline", "-lm", "-pthread"]);
        // An RPATH comes before the LD_LIBRARY_PATH that cargo sets, and a RUNPATH after it.
        command.arg(format!("-Wl,--disable-new-dtags,-rpath,{}", self.0.display()));
        command
    }
}

/// The compiler for `source`, with every warning an error.
pub fn compiler(source: &Path) -> Command {
    let is_c = source.extension().is_some_and(|extension| extension == "c");
    let (variable, default, standard) = if is_c { ("CC", "cc", "-std=c99") } else { ("CXX", "c++", "-std=c++17") };
    let mut command = Command::new(env::var_os(variable).unwrap_or(default.into()));
    command
        .args([standard, "-g", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wfatal-errors", "-I"])
        .arg(root().join("include"));
    command.arg(source);
    command
}

/// Runs the programs in `ffi-tests`, `ffi-tests/hazards` and the guide; the plugin host; and the C tests again with bad
/// arguments.
pub fn run(options: &Options) -> Result<()> {
    if !Path::new("/usr/share/i18n/locales/de_DE").exists() {
        tools::debian("locales")?;
    }
    let valgrind = options.valgrind.then(tools::install_valgrind).transpose()?;
    let library = options.library.clone().map_or_else(|| Library::build(DEV), |directory| Ok(Library(directory)))?;
    let mut tests = Tests { options, valgrind, library, failed: Vec::new() };
    for directory in ["ffi-tests", "ffi-tests/hazards", "docs/guide"] {
        for source in shell::files(directory, &["c", "cpp"])? {
            tests.run(&source.to_string_lossy(), |library, program| library.compile(&source, program).run(), None)?;
        }
    }
    tests.run("ffi-tests/plugins", build_plugins, None)?;
    // Thousands of forks are too slow under another program.
    if !options.valgrind && options.runner.is_none() {
        let misuse = Misuse::new()?;
        let engine = misuse.log().with_file_name("misuse.o");
        compiler(misuse::source()).args(["-c", "-o"]).arg(&engine).run()?;
        for source in shell::files("ffi-tests", &["c"])? {
            let build = |library: &Library, program: &Path| {
                let mut compiler = library.compile(&source, program);
                misuse.wrap(&mut compiler);
                compiler.arg(&engine).run()
            };
            tests.run(&format!("{} with bad arguments", source.display()), build, Some(&misuse))?;
        }
        tests.failed.extend(misuse.verify(options.filter.is_empty()).err());
    }
    for error in &tests.failed {
        eprintln!("{error:#}");
    }
    ensure!(tests.failed.is_empty(), "{} failed", tests.failed.len());
    Ok(())
}

/// The host is not linked to the library, so unloading the plugins would unload the library without `nodelete`.
fn build_plugins(library: &Library, host: &Path) -> Result<()> {
    let source = Path::new("ffi-tests/plugins");
    for name in ["sketcher", "mechanism"] {
        let plugin = host.with_file_name(format!("{name}.so"));
        library
            .compile(&source.join(format!("{name}.cpp")), &plugin)
            .args(["-shared", "-fPIC", "-Wl,--version-script=ffi-tests/plugins/plugin.map"])
            .run()?;
    }
    compiler(&source.join("host.cpp")).args(["-ldl", "-pthread", "-o"]).arg(host).run()
}

struct Tests<'a> {
    options: &'a Options,
    /// The directory that holds `valgrind`, if the tests run under it.
    valgrind: Option<PathBuf>,
    library: Library,
    failed: Vec<anyhow::Error>,
}

impl Tests<'_> {
    /// Builds a program in an empty directory, and runs it there.
    fn run(
        &mut self,
        name: &str,
        build: impl FnOnce(&Library, &Path) -> Result<()>,
        misuse: Option<&Misuse>,
    ) -> Result<()> {
        if !name.contains(&self.options.filter) {
            return Ok(());
        }
        let directory = shell::scratch(&format!("ffi-tests/{}", name.replace(['/', '.', ' '], "-")))?;
        let (program, start) = (directory.join("test"), Instant::now());
        // A test may have an `operator new` of its own.
        let valgrind = "valgrind --quiet --error-exitcode=1 --leak-check=full --fair-sched=yes \
                        --soname-synonyms=somalloc=nouserintercepts";
        let runner = self.options.runner.as_deref().or(self.options.valgrind.then_some(valgrind)).unwrap_or("env");
        let mut command = Command::new("env");
        let suppressions = format!("--suppressions={}", root().join("ffi-tests/valgrind.supp").display());
        command
            .args(runner.split_whitespace())
            .args(self.options.valgrind.then_some(suppressions))
            .arg(&program)
            .current_dir(directory);
        if let Some(directory) = &self.valgrind {
            let inherited = env::var_os("PATH").unwrap_or_default();
            command.env("PATH", env::join_paths([directory.clone()].into_iter().chain(env::split_paths(&inherited)))?);
        }
        command
            .envs(misuse.map(|misuse| ("MISUSE_LOG", misuse.log())))
            .envs(self.options.valgrind.then_some(("UNDER_VALGRIND", "1")));
        let outcome = build(&self.library, &program).and_then(|()| command.read());
        println!("{} {name} ({:.1?})", if outcome.is_ok() { "ok    " } else { "FAILED" }, start.elapsed());
        self.failed.extend(outcome.err());
        Ok(())
    }
}

//! Fetches and compiles Manifold once for all profiles, and then the shim.
//!
//! `MANIFOLD_SRC_DIR` names an unpacked copy of the source, for building offline. `MANIFOLD_CACHE_DIR` names a
//! directory for the download and the compiled library, which several builds may share. It is `target/manifold` by
//! default.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

use twox_hash::XxHash3_64;

const VERSION: &str = "4.0.0";
const SHA256: &str = "376129bc33ab3dcbde27ab01b123981765014c1a6681f5a1f5975b308a168ecc";
/// The source files for 3D solids. The others implement 2D cross sections.
const SOURCES: &str = "boolean3 boolean_result constructors csg_tree edge_op execution_impl face_op impl manifold \
                       minkowski polygon properties quickhull sdf smoothing sort subdivision tree2d";
const ALLOCATOR_HEADER: &str = include_str!("src/allocate.h");

/// The conventions of a family of compilers.
struct CompilerDialect {
    /// They disable fused multiply-add, which would make results depend on the compiler, and enable unwinding.
    flags: &'static [&'static str],
    system_include_flag: &'static str,
    forced_include_flag: &'static str,
    archive_name: &'static str,
}

const MSVC: CompilerDialect = CompilerDialect {
    flags: &["/fp:precise", "/EHsc", "/bigobj", "/external:W0"],
    system_include_flag: "/external:I",
    forced_include_flag: "/FI",
    archive_name: "manifold.lib",
};

const GCC: CompilerDialect = CompilerDialect {
    flags: &["-ffp-contract=off", "-fvisibility=hidden"],
    system_include_flag: "-isystem",
    forced_include_flag: "-include",
    archive_name: "libmanifold.a",
};

fn main() -> ExitCode {
    if let Err(error) = build() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Returns the path in the environment variable `name`, unless it is unset or empty.
fn read_path_variable(name: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn build() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/shim.cpp");
    let out_directory = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    // OUT_DIR is TARGET/PROFILE/build/…/out.
    let target = out_directory
        .ancestors()
        .find(|directory| directory.ends_with("build"))
        .and_then(|build| build.ancestors().nth(2));
    let cache =
        read_path_variable("MANIFOLD_CACHE_DIR").unwrap_or_else(|| target.unwrap_or(&out_directory).join("manifold"));
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;

    let source = match read_path_variable("MANIFOLD_SRC_DIR") {
        Some(directory) if directory.join("src/boolean3.cpp").is_file() => directory,
        Some(directory) => {
            return Err(format_missing_source_error(&format!("{} has no src/boolean3.cpp", directory.display())).into());
        }
        None => download_source(&cache).map_err(|cause| format_missing_source_error(&cause.to_string()))?,
    };
    let mut compiler = cc::Build::new();
    compiler.cpp(true).std("c++17").opt_level(2).debug(false).force_frame_pointer(false).warnings(false);
    compiler.define("MANIFOLD_PAR", "-1").define("NDEBUG", None);
    let dialect = if compiler.try_get_compiler()?.is_like_msvc() { MSVC } else { GCC };
    compiler.flags(dialect.flags).flag(dialect.system_include_flag).flag(source.join("include"));

    let library = cache.join(format!("build-{:016x}", compute_fingerprint(&compiler, &source)?));
    if !library.exists() {
        // The directory is renamed only when complete, so that an interrupted build is repeated.
        let staging = create_empty_directory(&cache.join("draft"))?;
        let files = SOURCES.split(' ').map(|name| source.join(format!("src/{name}.cpp")));
        write_version_header(&staging)?;
        fs::write(staging.join("allocate.h"), ALLOCATOR_HEADER)?;
        let mut compiler = compiler.clone();
        compiler.flag(dialect.forced_include_flag).flag(staging.join("allocate.h")).include(&staging);
        compiler.files(files).out_dir(&staging).cargo_metadata(false).try_compile("manifold")?;
        fs::rename(staging, &library)?;
    }
    fs::copy(library.join(dialect.archive_name), out_directory.join(dialect.archive_name))?;
    compiler.file("src/shim.cpp").warnings(true).warnings_into_errors(true).try_compile("manifold_shim")?;
    println!("cargo::rustc-link-lib=static=manifold");
    Ok(())
}

/// Writes the only file that Manifold's CMake build would generate.
fn write_version_header(directory: &Path) -> io::Result<()> {
    let components = ["MAJOR", "MINOR", "PATCH"].into_iter().zip(VERSION.split('.'));
    let text: String = components.map(|(name, number)| format!("#define MANIFOLD_VERSION_{name} {number}\n")).collect();
    fs::create_dir(directory.join("manifold"))?;
    fs::write(directory.join("manifold/version.h"), text)
}

fn format_missing_source_error(cause: &str) -> String {
    format!(
        "Manifold's source is missing: {cause}\n\
         The build downloads it with `python3 -m pip download --no-deps --no-binary manifold3d manifold3d=={VERSION}`.\n\
         Install pip, or set MANIFOLD_SRC_DIR to an unpacked copy of that archive (sha256 {SHA256}),\n\
         or build with --no-default-features, which omits interference detection."
    )
}

/// Downloads and unpacks the source into `cache`, unless it is there. Returns its directory.
fn download_source(cache: &Path) -> io::Result<PathBuf> {
    let name = format!("manifold3d-{VERSION}");
    let source = cache.join(&name);
    if !source.exists() {
        let staging = create_empty_directory(&cache.join("draft"))?;
        fs::write(staging.join("requirements.txt"), format!("manifold3d=={VERSION} --hash=sha256:{SHA256}\n"))?;
        run_python(&staging, "-m pip download --no-deps --no-binary manifold3d --require-hashes -r requirements.txt")?;
        run_python(&staging, &format!("-m tarfile --extract {name}.tar.gz"))?;
        fs::rename(staging.join(name), &source)?;
    }
    Ok(source)
}

fn run_python(directory: &Path, arguments: &str) -> io::Result<()> {
    let make_error = |cause: String| io::Error::other(format!("`python3 {arguments}` failed: {}", cause.trim()));
    let output = Command::new(if cfg!(windows) { "python" } else { "python3" })
        .args(arguments.split(' '))
        .current_dir(directory)
        .output();
    let output = output.map_err(|error| make_error(error.to_string()))?;
    if output.status.success() { Ok(()) } else { Err(make_error(String::from_utf8_lossy(&output.stderr).into())) }
}

/// Creates `directory`, deleting any previous content.
fn create_empty_directory(directory: &Path) -> io::Result<PathBuf> {
    if directory.exists() {
        fs::remove_dir_all(directory)?;
    }
    fs::create_dir(directory).map(|()| directory.into())
}

/// Returns the cache key: the XXH3 hash of the compiler's version, its flags, the target and the sources.
fn compute_fingerprint(compiler: &cc::Build, source: &Path) -> Result<u64, Box<dyn Error>> {
    let tool = compiler.try_get_compiler()?;
    let version = tool.to_command().arg("--version").output();
    let version =
        version.map_err(|error| format!("Manifold needs a C++17 compiler: {}: {error}", tool.path().display()))?;
    let mut inputs = vec![SOURCES.into(), ALLOCATOR_HEADER.into(), version.stdout, env::var("TARGET")?.into_bytes()];
    inputs.extend(tool.args().iter().map(|argument| argument.as_encoded_bytes().to_vec()));
    for directory in ["src", "include/manifold"] {
        let mut paths =
            fs::read_dir(source.join(directory))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            inputs.push(fs::read(path)?);
        }
    }
    Ok(XxHash3_64::oneshot(&inputs.join(&0)))
}

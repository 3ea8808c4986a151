//! Sets the shared library's SONAME, and keeps it mapped after `dlclose`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // The 1 would change only with a release that broke the interface; additions raise `MATELINE_ABI_VERSION`.
    let (file, name, arguments) = match (target("VENDOR").as_str(), target("FAMILY").as_str()) {
        // dyld never unloads a library that has thread-local variables.
        ("apple", _) => (
            "libmateline.dylib",
            "libmateline.1.dylib",
            "-compatibility_version,1,-current_version,1,-install_name,@rpath/",
        ),
        // Without `nodelete`, a thread that ends after `dlclose` runs destructors in unmapped code.
        (_, "unix") => ("libmateline.so", "libmateline.so.1", "-z,nodelete,-soname,"),
        _ => return,
    };
    println!("cargo::rustc-cdylib-link-arg=-Wl,{arguments}{name}");
    link_in_target(file, name);
}

/// A program that is linked in the target directory asks for the library by `name`, and cargo makes only `file`.
#[cfg_attr(not(unix), expect(unused_variables))]
fn link_in_target(file: &str, name: &str) {
    let out = std::path::PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // OUT_DIR is TARGET/PROFILE/build/…/out. The link is there already from the second build on.
    #[cfg(unix)]
    if let Some(build) = out.ancestors().find(|directory| directory.ends_with("build")) {
        let _ = std::os::unix::fs::symlink(file, build.with_file_name(name));
    }
}

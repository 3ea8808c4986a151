//! Checks the header and the library against the baseline, which is the last released header without its comments.
//!
//! Additions pass, and anything else fails. A struct may grow only if it starts with `struct_size`, and only past its
//! old end, because an old caller leaves its padding unset.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::command;
use xtask::shell::{self, Run};

use crate::ffi::{DEV, Library, SONAME, compiler};
use crate::header::HEADER;
use xtask::declaration::{declarations, words};

const BASELINE: &str = "xtask/abi/mateline.h";

/// What a compiled caller relies on, by name: `mateline_x`, `sizeof mateline_x` or `mateline_x.field`.
type AbiEntries = BTreeMap<String, String>;

pub fn run(accept: bool) -> Result<()> {
    let header = fs::read_to_string(HEADER)?;
    if accept {
        let code: Vec<_> = header.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let code = code.join("\n").trim_start().replace("\n\n\n", "\n\n").replace("\n\n\n", "\n\n");
        fs::write(BASELINE, format!("// The released interface. Written by `cargo xtask abi --accept`.\n\n{code}\n"))?;
    }
    let directory = shell::scratch("abi")?;
    let changes = find_breaking_changes(
        &collect_entries(&fs::read_to_string(BASELINE)?, &directory)?,
        &collect_entries(&header, &directory)?,
    );
    ensure!(changes.is_empty(), "the header is incompatible with {BASELINE}:\n{}", changes.join("\n"));

    let library = Library::build(DEV)?;
    check_exports(&library)?;
    run_old_programs(&library, &header, &directory)
}

/// The C tests, built against the released header, run on the new library. Tests that use a later addition are skipped.
fn run_old_programs(library: &Library, header: &str, directory: &Path) -> Result<()> {
    let baseline = fs::read_to_string(BASELINE)?;
    let (known, declared): (BTreeSet<_>, _) = (words(&baseline).collect(), declarations(header));
    let added: BTreeSet<_> =
        declared.iter().flat_map(|it| words(&it.code)).filter(|word| !known.contains(word)).collect();
    // `#include "…"` searches the source's own directory first.
    fs::write(directory.join("mateline.h"), &baseline)?;
    fs::copy("ffi-tests/check.h", directory.join("check.h"))?;
    let (source, program) = (directory.join("old.c"), directory.join("old"));
    for test in shell::files("ffi-tests", &["c"])? {
        let code = fs::read_to_string(&test)?;
        if !words(&code).any(|word| added.contains(word)) {
            fs::write(&source, code)?;
            library.compile(&source, &program).run()?;
            command!(&program).current_dir(directory).read().with_context(|| test.display().to_string())?;
        }
    }
    Ok(())
}

/// The library exports the header's functions and nothing else, under its SONAME, and is never unloaded.
pub fn check_exports(library: &Library) -> Result<()> {
    let file = library.0.join(SONAME);
    let listed = command!("nm", "--dynamic", "--defined-only", "--just-symbols", &file).read()?;
    let functions = declarations(&fs::read_to_string(HEADER)?).into_iter().filter(|it| it.signature().is_some());
    let declared: BTreeSet<_> = functions.map(|function| function.name).collect();
    let exported: BTreeSet<_> = listed.lines().map(String::from).collect();
    let mismatched: Vec<_> = declared.symmetric_difference(&exported).collect();
    ensure!(mismatched.is_empty(), "the header and the library's exports differ in {mismatched:?}");
    let dynamic = command!("readelf", "--dynamic", file).env("LC_ALL", "C").read()?;
    ensure!(
        dynamic.contains(&format!("soname: [{SONAME}]")) && dynamic.contains("NODELETE"),
        "no SONAME, or no NODELETE"
    );
    Ok(())
}

/// Compiles and runs a C program to measure each struct's size and field offsets.
fn collect_entries(header: &str, directory: &Path) -> Result<AbiEntries> {
    let mut entries = AbiEntries::new();
    let mut prints = String::new();
    for declaration in declarations(header) {
        let name = &declaration.name;
        if let Some(fields) = declaration.fields() {
            prints += &format!("printf(\"sizeof {name}=%zu\\n\", sizeof({name}));\n");
            for field in fields {
                let (kind, field, extent) = (field.kind, field.name, field.extent);
                prints += &format!("printf(\"{name}.{field}={kind}{extent} at %zu\\n\", offsetof({name}, {field}));\n");
            }
        } else if let Some((returned, parameters)) = declaration.signature() {
            let kinds: Vec<_> = parameters.into_iter().map(|parameter| parameter.kind + &parameter.extent).collect();
            entries.insert(name.clone(), format!("{returned}({})", kinds.join(", ")));
        } else if name != "MATELINE_ABI_VERSION" {
            entries.insert(declaration.name, declaration.code);
        }
    }
    let (source, program) = (directory.join("layout.c"), directory.join("layout"));
    fs::write(&source, format!("#include <stdint.h>\n#include <stdio.h>\n{header}\nint main(void) {{\n{prints}}}\n"))?;
    compiler(&source).args(["-include", "stddef.h", "-o"]).arg(&program).run()?;
    let measured = command!(program).read()?;
    entries
        .extend(measured.lines().filter_map(|line| line.split_once('=')).map(|(key, fact)| (key.into(), fact.into())));
    Ok(entries)
}

fn find_breaking_changes(old: &AbiEntries, new: &AbiEntries) -> Vec<String> {
    let number = |fact: &str| fact.rsplit(' ').next().and_then(|number| number.parse::<usize>().ok());
    let is_extensible = |name: &str| old.contains_key(&format!("{name}.struct_size"));
    let mut changes = Vec::new();
    for (key, was) in old {
        match new.get(key) {
            None => changes.push(format!("{key} was removed")),
            Some(is) if is == was || key.strip_prefix("sizeof ").is_some_and(is_extensible) => {}
            Some(is) => changes.push(format!("{key} was `{was}`, and is `{is}`")),
        }
    }
    for (key, is) in new.iter().filter(|(key, _)| !old.contains_key(*key)) {
        if let Some((name, _)) = key.split_once('.')
            && let Some(size) = old.get(&format!("sizeof {name}"))
            && !(is_extensible(name) && number(is) >= number(size))
        {
            changes.push(format!("{key} is new, and not past the end of a struct that may grow"));
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "#define A 1\n\ntypedef struct s { size_t struct_size; uint32_t x; } s;\n\n\
                       typedef struct p { double x; } p;\n\nint f(const s *a, double b);\n";

    #[test]
    fn additions_pass_and_anything_else_fails() {
        let directory = shell::scratch("abi-test").unwrap();
        let old = collect_entries(OLD, &directory).unwrap();
        let count = |from: &str, to: &str| {
            find_breaking_changes(&old, &collect_entries(&OLD.replace(from, to), &directory).unwrap()).len()
        };
        assert_eq!(count("double b);", "double renamed);\n\nint g(void);\n\n#define B 2"), 0);
        assert_eq!(count("uint32_t x;", "uint32_t x; double appended;"), 0);
        assert_eq!(count("uint32_t x;", "uint32_t x; uint32_t in_padding;"), 1);
        assert_eq!(count("double x;", "double x; double y;"), 2);
        assert_eq!([("A 1", "A 2"), ("double b", "float b"), ("f(", "g(")].map(|(from, to)| count(from, to)), [1; 3]);
    }
}

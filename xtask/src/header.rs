//! `include/mateline.h`. cbindgen lists all constants, then all types, then all functions; this puts them back in the
//! order of the source, under each module's heading, so that the header reads as a manual.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use xtask::shell::{self, Run};
use xtask::{command, tools};

use xtask::declaration::{Declaration, declarations, words};

use crate::contract::contract;

pub const HEADER: &str = "include/mateline.h";
const SECTIONS: [&str; 9] =
    ["types", "common", "sketch", "assembly", "motion", "mesh", "kinematics", "interference", "exchange"];
const WIDTH: usize = 120;

pub fn run(check: bool) -> Result<()> {
    let (text, cpp) = (generate()?, fs::read_to_string("include/mateline.hpp")?);
    shell::refresh(HEADER, &text, check, "header")?;
    for handle in declarations(&text).iter().filter_map(|it| it.name.strip_prefix("mateline_")?.strip_suffix("_free")) {
        ensure!(words(&cpp).any(|word| word == handle), "mateline.hpp has no owner for mateline_{handle}");
    }
    Ok(())
}

fn generate() -> Result<String> {
    let capi = Path::new("crates/capi");
    let cbindgen = tools::cargo_tool("cbindgen", "0.29")?;
    let listed =
        command!(cbindgen, "--quiet", "--config", capi.join("cbindgen.toml"), capi.join("src/lib.rs")).read()?;
    let mut pending = declarations(&listed);
    for Declaration { name, code, .. } in &pending {
        ensure!(is_public(name) || code.starts_with("#define"), "{name} reaches the header without the prefix");
        ensure!(!words(code).any(|word| word == "bool" || word == "enum"), "{name}: use uint32_t for flags and enums");
    }
    pending.retain(|declaration| is_public(&declaration.name));
    let contracts: Vec<_> = pending.iter().map(|declaration| contract(declaration, &pending)).collect();
    for (Declaration { text, .. }, contract) in pending.iter_mut().zip(contracts) {
        let code = text.rfind("// ").and_then(|comment| Some(comment + text[comment..].find('\n')? + 1));
        text.insert_str(code.unwrap_or(0), &contract.map_or(String::new(), |line| format!("//\n// {line}\n")));
    }
    let mut body = String::new();
    for section in SECTIONS.map(|section| capi.join("src").join(section)) {
        write_module(&section, "=", &mut pending, &mut body)?;
    }
    ensure!(pending.is_empty(), "{} is in none of the sections {SECTIONS:?}", pending[0].name);
    Ok(fs::read_to_string(capi.join("preamble.h"))?.replace("// DECLARATIONS\n\n", &body))
}

fn is_public(name: &str) -> bool {
    name.to_lowercase().starts_with("mateline_")
}

fn write_module(module: &Path, rule: &str, pending: &mut Vec<Declaration>, header: &mut String) -> Result<()> {
    let file = if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") };
    let source = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
    let mut body = String::new();
    for line in source.lines().filter(|line| line.starts_with("pub ")) {
        if let Some(name) = words(line).find(|word| is_public(word)) {
            write_declaration(name, pending, &mut body);
        }
    }
    for line in source.lines().filter(|line| line.ends_with(';')) {
        if let ["mod", child] | ["pub", "mod", child] | ["pub", _, "mod", child] = words(line).collect::<Vec<_>>()[..] {
            write_module(&module.join(child), "-", pending, &mut body)?;
        }
    }
    if !body.is_empty() {
        let rule = format!("// {}\n", rule.repeat(WIDTH - 3));
        let heading = source.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n"));
        *header += &format!("{rule}{}\n{rule}\n{body}", wrap_comments(&heading.collect::<String>()).join("\n"));
    }
    Ok(())
}

/// Writes the types that it needs first. A struct may point to a later one.
fn write_declaration(name: &str, pending: &mut Vec<Declaration>, header: &mut String) {
    let Some(index) = pending.iter().position(|declaration| declaration.name == name) else { return };
    let Declaration { code, text, .. } = pending.remove(index);
    let is_pointed_to = |word: &str| code.starts_with("typedef struct") && code.contains(&format!("struct {word} *"));
    for word in words(&code).filter(|word| !is_pointed_to(word)) {
        write_declaration(word, pending, header);
    }
    // An enum's constants stand together.
    if code.starts_with("#define")
        && header
            .lines()
            .nth_back(1)
            .is_some_and(|line| line.starts_with("#define") || line.starts_with("typedef uint"))
    {
        header.pop();
    }
    for line in wrap_comments(&text) {
        // Every struct has a typedef of its own name.
        let keep = line.starts_with("typedef struct")
            || words(&line).any(|word| pending.iter().any(|later| later.name == word));
        write_wrapped(&if keep { line } else { line.replace("struct mateline_", "mateline_") }, header);
    }
    header.push('\n');
}

/// Returns the lines of `text`, with long comments wrapped at `WIDTH`.
fn wrap_comments(text: &str) -> Vec<String> {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    for index in 0.. {
        let Some(line) = lines.get_mut(index) else { break };
        let Some(start) = line.find("// ").filter(|_| line.len() > WIDTH).map(|slashes| slashes + 3) else { continue };
        let Some(end) = line[..line.floor_char_boundary(WIDTH + 1)].rfind(' ').filter(|&end| end > start) else {
            continue;
        };
        let (prefix, rest) = (line[..start].to_owned(), line.split_off(end));
        match lines.get_mut(index + 1).filter(|next| next.starts_with(&prefix)) {
            Some(next) => next.insert_str(start - 1, &rest),
            None => lines.insert(index + 1, prefix + rest.trim_start()),
        }
    }
    lines
}

fn write_wrapped(mut line: &str, header: &mut String) {
    let mut indent = "";
    while line.len() + indent.len() > WIDTH && !line.trim_start().starts_with("//") {
        let Some(comma) = line[..WIDTH - indent.len()].rfind(", ") else { break };
        *header += &format!("{indent}{}\n", &line[..=comma]);
        (line, indent) = (&line[comma + 2..], "    ");
    }
    *header += &format!("{indent}{line}\n");
}

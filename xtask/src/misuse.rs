//! Writes the wrappers and the tables that `ffi-tests/misuse` needs from the header, so that no function is untested.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::declaration::{Declaration, Variable, declarations, words};
use xtask::shell;

use crate::header::HEADER;

pub struct Misuse {
    declarations: Vec<Declaration>,
    directory: PathBuf,
}

impl Misuse {
    pub fn new() -> Result<Self> {
        let misuse =
            Self { declarations: declarations(&fs::read_to_string(HEADER)?), directory: shell::scratch("misuse")? };
        fs::write(misuse.directory.join("wrappers.h"), misuse.wrappers())?;
        fs::write(misuse.log(), "")?;
        Ok(misuse)
    }

    /// Makes a compiler's C test call the wrappers.
    pub fn wrap(&self, compiler: &mut Command) {
        compiler.args(["-Wno-unused", "-I", "ffi-tests/misuse", "-include"]).arg(self.directory.join("wrappers.h"));
    }

    pub fn log(&self) -> PathBuf {
        self.directory.join("log")
    }

    /// Checks that every bad argument was rejected and, if `all_tests_ran`, every function was reached.
    pub fn verify(&self, all_tests_ran: bool) -> Result<()> {
        let log = fs::read_to_string(self.log())?;
        let mut failed: Vec<_> = log.lines().filter(|line| !line.starts_with("ok")).collect();
        failed.sort_unstable();
        failed.dedup();
        ensure!(failed.is_empty(), "bad arguments were not rejected:\n{}", failed.join("\n"));
        let mut sources = String::new();
        for file in shell::files("ffi-tests", &["c", "h"])? {
            sources += &fs::read_to_string(file)?;
        }
        let is_untested = |function: &&Declaration| match function.signature() {
            Some((_, parameters)) if can_fail(&parameters) => !log.contains(&format!(" {} ", function.name)),
            Some(_) => !words(&sources).any(|word| word == function.name),
            None => false,
        };
        let untested: Vec<_> = self.declarations.iter().filter(is_untested).map(|function| &function.name).collect();
        ensure!(!all_tests_ran || untested.is_empty(), "no C test calls {untested:?}");
        if !log.is_empty() {
            println!("ok     {} bad arguments", log.lines().count());
        }
        Ok(())
    }

    fn wrappers(&self) -> String {
        let (mut text, mut renames, mut call_with_nulls) = (String::new(), String::new(), String::new());
        for declaration in &self.declarations {
            let name = &declaration.name;
            if let Some(fields) = declaration.fields() {
                // A struct may point to a later one.
                text.insert_str(0, &format!("static const struct slot slots_{name}[{}];\n", fields.len() + 1));
                text += &self.table(name, name, &fields);
            } else if let Some((_, parameters)) = declaration.signature() {
                if can_fail(&parameters) {
                    text += &self.wrapper(name, &parameters);
                    renames += &format!("#define {name} wrapped_{name}\n");
                } else {
                    call_with_nulls += &format!("    {name}({});\n", vec!["0"; parameters.len()].join(", "));
                }
            }
        }
        let call_with_nulls =
            format!("__attribute__((constructor)) static void call_with_nulls(void) {{\n{call_with_nulls}}}\n");
        format!("#include \"misuse.h\"\n{text}{call_with_nulls}{renames}")
    }

    fn wrapper(&self, name: &str, parameters: &[Variable]) -> String {
        let each =
            |part: &dyn Fn(&Variable) -> String, between| parameters.iter().map(part).collect::<Vec<_>>().join(between);
        let declared =
            |it: &Variable| format!("{} {}{}", it.kind, if it.extent.is_empty() { "" } else { "*" }, it.name);
        let (members, formal) = (each(&declared, "; "), each(&declared, ", "));
        let (actual, stored) = (each(&|it| it.name.clone(), ", "), each(&|it| format!("given->{}", it.name), ", "));
        let table = self.table(name, &format!("struct arguments_{name}"), parameters);
        let first = &parameters[0];
        let [sketch, assembly] = ["mateline_sketch *", "mateline_assembly *"]
            .map(|model| if first.kind.ends_with(model) { first.name.as_str() } else { "NULL" });
        format!(
            "struct arguments_{name} {{ {members}; }};\n{table}\
             static mateline_status invoke_{name}(void *arguments) {{\n    \
                 struct arguments_{name} *given = arguments;\n    \
                 return {name}({stored});\n}}\n\
             static mateline_status wrapped_{name}({formal}) {{\n    \
                 static int tried_;\n    \
                 struct arguments_{name} given_ = {{{actual}}};\n    \
                 misuse(&(struct call){{\"{name}\", slots_{name}, &given_, invoke_{name}, {sketch}, {assembly}, &tried_}});\n    \
                 return {name}({actual});\n}}\n"
        )
    }

    fn table(&self, name: &str, holder: &str, variables: &[Variable]) -> String {
        let slot = |Variable { kind, name, extent }: &Variable| {
            let base = words(kind).next_back().unwrap_or_default();
            let declared = self.declarations.iter().find(|declaration| declaration.name == base);
            let (sort, fields) = match (base, declared) {
                _ if kind.matches('*').count() > 1 => ("PLAIN", None),
                ("mateline_bool", _) => ("PLAIN", None),
                ("mateline_id", _) => ("ID", None),
                ("double", _) => ("REAL", None),
                ("char", _) => ("TEXT", None),
                ("size_t", _) => ("SIZE", None),
                (_, Some(declared)) if declared.fields().is_some() => {
                    ("STRUCT", Some(format!("slots_{base}, sizeof({base})")))
                }
                (_, Some(declared)) if declared.code.starts_with("typedef struct") => ("HANDLE", None),
                (_, Some(declared)) if declared.code.starts_with("typedef uint32_t") => ("ENUM", None),
                _ => ("PLAIN", None),
            };
            let is_pointer = u8::from(kind.contains('*') || (!extent.is_empty() && holder.starts_with("struct")));
            let (is_const, fields) = (u8::from(kind.starts_with("const")), fields.unwrap_or("NULL, 0".into()));
            format!("    {{\"{name}\", offsetof({holder}, {name}), {sort}, {is_pointer}, {is_const}, {fields}}},\n")
        };
        format!(
            "static const struct slot slots_{name}[] = {{\n{}    {{0}}}};\n",
            variables.iter().map(slot).collect::<String>()
        )
    }
}

fn can_fail(parameters: &[Variable]) -> bool {
    parameters.last().is_some_and(|last| last.kind == "mateline_error **")
}

/// Returns the source that injects the bad arguments. It must be compiled without the wrappers.
pub fn source() -> &'static Path {
    Path::new("ffi-tests/misuse/misuse.c")
}

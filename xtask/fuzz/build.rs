//! Writes, from the header, a call of each C function and a maker of each struct, so that the fuzzer misses none.

#[allow(dead_code)]
#[path = "../src/declaration.rs"]
mod declaration;

use std::{env, fs};

const HEADER: &str = "../../include/mateline.h";

fn main() {
    println!("cargo::rerun-if-changed={HEADER}");
    let (mut makers, mut calls) = (String::new(), String::new());
    let declarations = declaration::declarations(&fs::read_to_string(HEADER).unwrap());
    for declaration in &declarations {
        let name = &declaration.name;
        if let Some(fields) = declaration.fields() {
            let field = |field: &declaration::Variable| match field.name.as_str() {
                "struct_size" => "struct_size: size_of::<Self>(),".into(),
                "progress" => "progress: None,".into(),
                name => format!("r#{name}: host.make({name:?}),"),
            };
            let fields: String = fields.iter().map(field).collect();
            makers += &format!(
                "impl Make for {name} {{ fn make(host: &mut Host, _: &str) -> Self {{ Self {{ {fields} }} }} }}\n"
            );
            makers += &format!("pointers!({name});\n");
        } else if declaration.code.starts_with("typedef struct") {
            makers += &format!("handle!({name}, {name}_free);\n");
        } else if let Some(("mateline_status", parameters)) = declaration.signature()
            && !name.starts_with("mateline_error")
        {
            let arguments: String =
                parameters.iter().map(|parameter| format!("host.make({:?}),", parameter.name)).collect();
            calls += &format!("({name:?}, |host| unsafe {{ {name}({arguments}) }}),\n");
        }
    }
    let code = format!("{makers}const CALLS: &[(&str, fn(&mut Host) -> mateline_status)] = &[{calls}];");
    fs::write(env::var("OUT_DIR").unwrap() + "/calls.rs", code).unwrap();
}

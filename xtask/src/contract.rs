//! The last line of each function's comment: its thread safety, the handles that the caller must free, and its specific
//! errors. By the rules at the top of the header, all three follow from the signature.

use xtask::declaration::{Declaration, Variable, words};

/// Returns `None` for a function that cannot fail.
pub fn contract(function: &Declaration, all: &[Declaration]) -> Option<String> {
    let (_, mut parameters) = function.signature()?;
    parameters.pop().filter(|last| last.name == "error" && last.kind.ends_with("**"))?;
    let is_handle = |it: &&Variable| {
        type_of(it, all).is_some_and(|of| of.code.starts_with("typedef struct") && of.fields().is_none())
    };
    let handles = |predicate: fn(&str) -> bool, prefix: &str| {
        let selected = parameters.iter().filter(is_handle).filter(|it| predicate(&it.kind));
        selected.map(|it| format!("`{prefix}{}`", it.name)).collect::<Vec<_>>().join(" and ")
    };
    let has = |name: &str| parameters.iter().any(|it| it.name == name);
    let errors = [
        (parameters.iter().any(|it| reads_an_id(it, all)) || function.name.ends_with("_find"), "UNKNOWN_ID"),
        (has("capacity"), "BUFFER_TOO_SMALL"),
        (has("control"), "CANCELLED"),
        (
            has("path") || has("shapes") || has("control") && has("checker") || has("outcome") && has("options"),
            "BAD_FILE",
        ),
    ];
    let clauses = [
        ("Needs exclusive access to ", handles(|kind| !kind.starts_with("const") && !kind.ends_with("**"), ""), "."),
        ("Only reads ", handles(|kind| kind.starts_with("const"), ""), "."),
        ("You free ", handles(|kind| kind.ends_with("**"), "*"), "."),
        ("Errors: ", errors.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(", "), "."),
    ];
    let sentences: Vec<_> =
        clauses.iter().filter(|it| !it.1.is_empty()).map(|(start, list, end)| format!("{start}{list}{end}")).collect();
    Some(if sentences.is_empty() { "Thread-safe.".into() } else { sentences.join(" ") })
}

fn type_of<'a>(variable: &Variable, all: &'a [Declaration]) -> Option<&'a Declaration> {
    all.iter().find(|declaration| words(&variable.kind).next_back() == Some(&declaration.name))
}

fn reads_an_id(variable: &Variable, all: &[Declaration]) -> bool {
    let is_input = variable.kind.starts_with("const") || !variable.kind.contains('*');
    let contains_id = |of: &Declaration| {
        of.name == "mateline_id" || of.fields().is_some_and(|fields| fields.iter().any(|field| reads_an_id(field, all)))
    };
    is_input && type_of(variable, all).is_some_and(contains_id)
}

//! A reader of the generated header, whose layout is regular enough that it needs no C parser.

/// One constant, type or function.
pub struct Declaration {
    pub name: String,
    /// Without comments, on one line.
    pub code: String,
    /// The header's text, with comments.
    pub text: String,
}

/// A parameter or a field.
pub struct Variable {
    /// Such as `const double *`, or `double` for an array of them.
    pub kind: String,
    pub name: String,
    /// Such as `[3]`, or empty.
    pub extent: String,
}

/// The identifiers and numbers in C or Rust.
pub fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Returns the declarations of `header`. Blank lines separate them, but a `#define` needs none after it.
pub fn declarations(header: &str) -> Vec<Declaration> {
    let declaration = |text: &str| {
        let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        let code = lines.collect::<Vec<_>>().join(" ");
        let name = match words(&code).next()? {
            "ifdef" | "ifndef" | "pragma" => None,
            "define" => words(&code).nth(1),
            "typedef" if !code.contains('{') && code.contains("(*") => words(code.split("(*").nth(1)?).next(),
            "typedef" => words(&code).next_back(),
            _ => words(code.split_once('(')?.0).next_back(),
        };
        Some(Declaration { name: name?.into(), text: text.trim().into(), code })
    };
    let mut all = Vec::new();
    for block in header.split("\n\n") {
        let mut text = String::new();
        for line in block.lines() {
            text += &format!("{line}\n");
            if line.starts_with("#define") && !block.contains("#if") {
                all.extend(declaration(&std::mem::take(&mut text)));
            }
        }
        all.extend(declaration(&text));
    }
    all
}

impl Declaration {
    /// A function's return type and parameters.
    pub fn signature(&self) -> Option<(&str, Vec<Variable>)> {
        let (returned, rest) = self.code.split_once(&format!("{}(", self.name))?;
        Some((returned.trim(), variables(rest.strip_suffix(");")?, ',')))
    }

    /// A struct's fields, unless it is opaque.
    pub fn fields(&self) -> Option<Vec<Variable>> {
        Some(variables(self.code.split_once('{')?.1.rsplit_once('}')?.0, ';'))
    }
}

fn variables(list: &str, separator: char) -> Vec<Variable> {
    let variable = |text: &str| {
        let (head, extent) = text.split_at(text.find('[').unwrap_or(text.len()));
        let name = words(head).next_back().filter(|&name| name != "void")?;
        Some(Variable { kind: head.trim().strip_suffix(name)?.trim().into(), name: name.into(), extent: extent.into() })
    };
    list.split(separator).filter_map(variable).collect()
}

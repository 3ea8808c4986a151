//! The top level of an assembly document.

use std::path::Path;
use std::sync::Arc;

use mateline_assembly::{Assembly, Tolerance};
use mateline_base::Control;

use super::items::{Definitions, JsonInstance, JsonSubassembly, add_items, check_expanded_size};
use super::joint::JsonJoint;
use super::mate::JsonMate;
use super::naming::{MeshNamer, item_name};
use super::part::JsonPart;
use super::relation::JsonRelation;
use super::step::{AssemblyStep, JsonStep};
use crate::document::body::{DocumentBody, write_document};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::document_struct;
use crate::document::values::JsonUnit;

/// An assembly, and the steps that its document lists.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub struct AssemblyDocument {
    pub assembly: Assembly,
    pub steps: Vec<AssemblyStep>,
}

impl From<Assembly> for AssemblyDocument {
    fn from(assembly: Assembly) -> Self {
        Self { assembly, steps: Vec::new() }
    }
}

impl AssemblyDocument {
    /// Returns the text of a document that will be stored in `directory`. It round-trips bit for bit, except that
    /// unnamed items get names. In-memory meshes are embedded, unless `namer` assigns files to them.
    pub fn to_json(&self, directory: &Path, namer: Option<MeshNamer>) -> String {
        write_document(&AssemblyBody::new(self, directory, namer))
    }
}

document_struct! {
    /// Instances of parts, constrained by joints, mates and relations. Angles are in degrees.
    struct AssemblyBody as "Assembly" {
        name: Option<String>,
        unit: JsonUnit,
        tolerance: JsonTolerance,
        parts: Vec<JsonPart>,
        /// The definitions of sub-assemblies. Each may use the earlier ones.
        assemblies: Vec<JsonSubassembly>,
        instances: Vec<JsonInstance>,
        joints: Vec<JsonJoint>,
        mates: Vec<JsonMate>,
        relations: Vec<JsonRelation>,
        steps: Vec<JsonStep>,
    }
}

document_struct! {
    /// The closure error that is accepted in a loop that cannot close exactly.
    #[derive(Default)]
    struct JsonTolerance as "Tolerance" {
        /// By default 0.0001 mm.
        length: Option<f64>,
        /// By default 0.0005°.
        angle: Option<Number>,
    }
}

impl DocumentBody for AssemblyBody {
    const KIND: &str = "assembly";

    type Model = AssemblyDocument;

    fn build(self, directory: &Path, control: &Control) -> Result<AssemblyDocument, DocumentError> {
        let Self { instances, joints, mates, relations, steps, .. } = self;
        let top_level = JsonSubassembly { id: String::new(), instances, joints, mates, relations };
        check_expanded_size(&self.assemblies, &top_level)?;
        let mut assembly = Assembly::new(self.unit.0);
        let default = assembly.tolerance();
        let tolerance = Tolerance {
            length: self.tolerance.length.unwrap_or(default.length),
            angle: self.tolerance.angle.map_or(default.angle, |angle| angle.to_internal(Scale::Angle)),
        };
        assembly.set_tolerance(tolerance).at("tolerance")?;
        assembly.set_name(self.name);

        let mut definitions = Definitions::default();
        add_items(self.parts, control, |_, json| {
            let name = json.id.clone();
            let part = Arc::new(json.into_part(directory)?);
            definitions.parts.insert(name, part.clone());
            assembly.add_part(part)?;
            Ok(())
        })?;
        add_items(self.assemblies, control, |_, json| {
            let name = json.id.clone();
            let mut subassembly = Assembly::new(self.unit.0);
            definitions.populate(&mut subassembly, json, control)?;
            match definitions.assemblies.insert(name, subassembly) {
                Some(_) => Err(DocumentError::new("another assembly has this id")),
                None => Ok(()),
            }
        })?;
        definitions.populate(&mut assembly, top_level, control)?;
        let steps =
            steps.into_iter().enumerate().map(|(index, step)| step.into_step(&assembly).at_item("steps", index));
        Ok(AssemblyDocument { steps: steps.collect::<Result<_, _>>()?, assembly })
    }
}

impl AssemblyBody {
    /// Sub-assemblies are written expanded, because each occurrence has its own poses.
    fn new(document: &AssemblyDocument, directory: &Path, mut namer: Option<MeshNamer>) -> Self {
        let assembly = &document.assembly;
        let tolerance = assembly.tolerance();
        let default = Tolerance::default_in(assembly.unit());
        let parts = assembly.parts().iter();
        Self {
            name: assembly.name().map(Into::into),
            unit: JsonUnit(assembly.unit()),
            tolerance: JsonTolerance {
                length: (tolerance.length != default.length).then_some(tolerance.length),
                angle: (tolerance.angle != default.angle).then(|| Number::new(tolerance.angle, Scale::Angle)),
            },
            parts: parts
                .map(|(id, part)| JsonPart::new(item_name(assembly, id).into(), part, directory, &mut namer))
                .collect(),
            assemblies: Vec::new(),
            instances: assembly
                .instances()
                .iter()
                .map(|(id, instance)| JsonInstance::new(assembly, id, instance))
                .collect(),
            joints: assembly.joints().iter().map(|(id, joint)| JsonJoint::new(assembly, id, joint)).collect(),
            mates: assembly.mates().iter().map(|(id, mate)| JsonMate::new(assembly, id, mate)).collect(),
            relations: assembly.relations().iter().map(|(id, item)| JsonRelation::new(assembly, id, item)).collect(),
            steps: document.steps.iter().map(|step| JsonStep::new(assembly, step)).collect(),
        }
    }
}

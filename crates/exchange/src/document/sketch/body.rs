//! The top-level keys of a sketch document.

use std::path::Path;

use mateline_base::Control;
use mateline_sketch::Sketch;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::constraint::{JsonConstraint, add_constraints};
use super::entity::{JsonEntity, add_entities};
use super::step::{JsonStep, SketchStep};
use crate::document::body::{DocumentBody, write_document};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::serde_helpers::is_default;
use crate::document::values::JsonUnit;

/// A sketch with the steps of its document.
#[derive(Clone, Debug, Default)]
pub struct SketchDocument {
    /// The sketch as drawn, before any solve.
    pub sketch: Sketch,
    /// The edits to apply after the first solve.
    pub steps: Vec<SketchStep>,
}

/// A 2D sketch.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Sketch")]
pub struct SketchBody {
    #[serde(default, skip_serializing_if = "is_default")]
    unit: JsonUnit,
    /// Points and curves. The point `origin` always exists.
    #[serde(default)]
    entities: Vec<JsonEntity>,
    #[serde(default)]
    constraints: Vec<JsonConstraint>,
    /// Edits to replay after the first solve.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<JsonStep>,
}

impl DocumentBody for SketchBody {
    const KIND: &str = "sketch";
    type Model = SketchDocument;

    fn build(self, _directory: &Path, control: &Control) -> Result<SketchDocument, DocumentError> {
        let mut sketch = Sketch::new(self.unit.0);
        add_entities(&self.entities, &mut sketch, control)?;
        add_constraints(&self.constraints, &mut sketch, control)?;
        let mut dry_run = sketch.clone();
        let mut steps = Vec::with_capacity(self.steps.len());
        for (index, step) in self.steps.iter().enumerate() {
            steps.push(step.resolve(&mut dry_run, control).at_item("steps", index)?);
        }
        Ok(SketchDocument { sketch, steps })
    }
}

impl SketchDocument {
    /// Returns the document of `sketch` and `steps`. An item without a name gets a generated one.
    pub fn json_of(sketch: &Sketch, steps: &[SketchStep]) -> String {
        write_document(&SketchBody {
            unit: JsonUnit(sketch.unit()),
            entities: sketch.entities().iter().skip(1).map(|(id, _)| JsonEntity::from_model(sketch, id)).collect(),
            constraints: sketch.constraints().iter().map(|(id, _)| JsonConstraint::from_model(sketch, id)).collect(),
            steps: steps.iter().map(|step| JsonStep::from_model(sketch, step)).collect(),
        })
    }

    /// Returns the document, with the present geometry.
    pub fn to_json(&self) -> String {
        Self::json_of(&self.sketch, &self.steps)
    }
}

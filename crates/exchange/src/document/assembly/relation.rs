//! Relations.

use mateline_assembly::{Assembly, JointValue, Relation, RelationId, Target};

use super::naming::{item_name, target_name};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::document_struct;

document_struct! {
    /// The coupling b = ratio · a + offset between two `joint.value`, in the document's unit and degrees.
    struct JsonRelation as "Relation" {
        @required {
            id: String,
            a: String,
            b: String,
            ratio: Number,
        }
        /// By default, the offset that keeps the initial phase.
        offset: Option<Number>,
        suppressed: bool,
        /// An integer that the host application defines.
        tag: u64,
    }
}

/// Returns the unit conversions of the ratio and of the offset of a relation from `a` to `b`.
fn select_scales(a: JointValue, b: JointValue) -> [Scale; 2] {
    [Scale::for_ratio(b.value.is_angle(), a.value.is_angle()), Scale::for_quantity(b.value.is_angle())]
}

impl JsonRelation {
    pub fn new(assembly: &Assembly, id: RelationId, relation: &Relation) -> Self {
        let [ratio_scale, offset_scale] = select_scales(relation.a, relation.b);
        Self {
            id: item_name(assembly, id).into(),
            a: target_name(assembly, relation.a.into()),
            b: target_name(assembly, relation.b.into()),
            ratio: Number::new(relation.ratio, ratio_scale),
            offset: relation.offset.map(|offset| Number::new(offset, offset_scale)),
            suppressed: relation.suppressed,
            tag: relation.tag,
        }
    }

    pub fn add_to(self, assembly: &mut Assembly) -> Result<(), DocumentError> {
        let find_coordinate = |name: &str| match assembly.find_target(name)? {
            Target::Value(coordinate) => Ok(coordinate),
            Target::Mate(_) => {
                Err(DocumentError::new(format!("{name:?} is a mate, but a relation couples joint values")))
            }
        };
        let a = find_coordinate(&self.a).at("a")?;
        let b = find_coordinate(&self.b).at("b")?;
        let [ratio_scale, offset_scale] = select_scales(a, b);
        assembly.add_relation(Relation {
            name: Some(self.id),
            tag: self.tag,
            a,
            b,
            ratio: self.ratio.to_internal(ratio_scale),
            offset: self.offset.map(|offset| offset.to_internal(offset_scale)),
            suppressed: self.suppressed,
        })?;
        Ok(())
    }
}

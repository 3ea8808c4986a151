//! Embeds a part's STEP file. Its entities are copied verbatim and renumbered, with two edits: each root product's shape
//! representation gains an identity placement to position it by, and a sole root product gets the part's name.

use std::borrow::Cow;
use std::path::Path;

use mateline_assembly::ExactShape;
use mateline_base::Control;
use mateline_geom::Pose;
use mateline_io::resolver;
use mateline_io::step::{Entity, EntityTable, Statement, find_references, parse_statements, split_entity};
use mateline_io::text::{self, ParseError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::product::Product;
use super::writer::{EntityId, StepWriter, Text, entity};
use crate::error::ExchangeError;

const BODY_PREFIXES: [&str; 5] =
    ["MANIFOLD_SOLID_BREP(", "BREP_WITH_VOIDS(", "(BREP_WITH_VOIDS(", "FACETED_BREP(", "SHELL_BASED_SURFACE_MODEL("];

pub(super) struct EmbeddedStep {
    pub roots: Vec<Product>,
    pub bodies: Vec<EntityId>,
    pub is_styled: bool,
    pub refers_to_files: bool,
}

pub(super) fn embed_step_file(
    exact: &ExactShape,
    name: &str,
    step: &mut StepWriter,
    control: &Control,
) -> Result<EmbeddedStep, ExchangeError> {
    let (bytes, file): (Cow<[u8]>, Cow<Path>) = match exact {
        ExactShape::Text(text) => {
            (text.as_bytes().into(), Cow::Owned(format!("the STEP text of part {name:?}").into()))
        }
        ExactShape::File(path) => (resolver::read_file(path)?.into(), path.into()),
    };
    let locate_error = |error| ExchangeError::at_line(&file, error);
    let statements = parse_statements(&text::decode(&bytes)).map_err(locate_error)?;
    control.check_cancelled()?;
    copy_entities(&statements, name, step).map_err(locate_error)
}

/// Returns the entity indices of the definition and the shape representation of each product that no other uses.
fn find_root_products(entities: &EntityTable) -> Vec<(usize, usize)> {
    let usages = entities.find_by_prefix(&["NEXT_ASSEMBLY_USAGE_OCCURRENCE("]);
    let mut non_roots: FxHashSet<_> = usages.filter_map(|usage| entities.follow_argument(usage, 4)).collect();
    let root = |link| {
        let definition = entities.follow_argument(entities.follow_argument(link, 0)?, 2)?;
        let representation = entities.follow_argument(link, 1)?;
        let (keyword, arguments) = split_entity(entities.entities()[representation].text);
        let is_shape = keyword.ends_with("REPRESENTATION") && arguments.len() == 3 && arguments[1].starts_with('(');
        let is_product = ["PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"]
            .contains(&split_entity(entities.entities()[definition].text).0);
        (is_shape && is_product && non_roots.insert(definition)).then_some((definition, representation))
    };
    entities.find_by_prefix(&["SHAPE_DEFINITION_REPRESENTATION("]).filter_map(root).collect()
}

fn copy_entities(statements: &[Statement], name: &str, step: &mut StepWriter) -> Result<EmbeddedStep, ParseError> {
    let entities = EntityTable::new(statements)?;
    let roots = find_root_products(&entities);
    if roots.is_empty() {
        return Err(ParseError::new(1, "the file has no product with a shape"));
    }
    let origins: FxHashMap<_, _> =
        roots.iter().map(|&(_, shape)| (shape, step.add_placement(&Pose::identity()))).collect();
    let sole_product = match roots[..] {
        [(definition, _)] => {
            entities.follow_argument(definition, 2).and_then(|formation| entities.follow_argument(formation, 2))
        }
        _ => None,
    };
    let first_id = step.next_id().0;
    let mut text = String::new();
    for (index, &Entity { line, text: entity }) in entities.entities().iter().enumerate() {
        text.clear();
        let mut copied_length = 0;
        for range in find_references(entity) {
            let reference = &entity[range.clone()];
            let found = entities
                .find_reference(reference)
                .ok_or_else(|| ParseError::new(line, format_args!("there is no entity {reference}")))?;
            text.extend([&entity[copied_length..range.start], &EntityId(first_id + found).to_string()]);
            copied_length = range.end;
        }
        text.push_str(&entity[copied_length..]);
        if let Some(origin) = origins.get(&index) {
            let (keyword, arguments) = split_entity(&text);
            let items = &arguments[1][1..];
            let comma = if arguments[1] == "()" { "" } else { "," };
            text = format!("{keyword}({},({origin}{comma}{items},{})", arguments[0], arguments[2]);
        } else if Some(index) == sole_product
            && let ("PRODUCT", [number, _, description, contexts]) = (split_entity(&text).0, &split_entity(&text).1[..])
        {
            text = format!("PRODUCT({number},{},{description},{contexts})", Text(name));
        }
        entity!(step, "{text}");
    }
    step.needs_ap242 |=
        statements.iter().any(|Statement { text, .. }| text.starts_with("FILE_SCHEMA") && text.contains("AP242"));
    let product = |&(definition, shape): &(usize, usize)| Product {
        definition: EntityId(first_id + definition),
        representation: EntityId(first_id + shape),
        origin: origins[&shape],
    };
    Ok(EmbeddedStep {
        roots: roots.iter().map(product).collect(),
        bodies: entities.find_by_prefix(&BODY_PREFIXES).map(|body| EntityId(first_id + body)).collect(),
        is_styled: entities.find_by_prefix(&["STYLED_ITEM("]).next().is_some(),
        refers_to_files: entities.find_by_prefix(&["DOCUMENT_FILE("]).next().is_some(),
    })
}

//! Walks an assembly's scene graph, and writes its parts and sub-assemblies.

use mateline_assembly::{Assembly, Colour};
use mateline_base::Control;
use mateline_geom::{Pose, Unit};
use mateline_io::disk::Export;

use super::deduplicate::ProductDeduplicator;
use super::embed::embed_step_file;
use super::product::{Component, ComponentUse, Product, Products};
use super::solid::write_shape;
use super::style::Styles;
use super::writer::{EntityId, StepWriter};
use crate::error::ExchangeError;
use crate::scene::{Node, Scene};

/// Exports `assembly` as a STEP file with lengths in `unit`. Instances without a visible shape are omitted.
pub fn to_step(assembly: &Assembly, unit: Unit, control: &Control) -> Result<Export, ExchangeError> {
    let scene = Scene::new(assembly, control)?;
    let mut step = StepWriter::new(assembly.unit(), unit);
    let products = Products::new(&mut step);
    let mut exporter = Exporter {
        scene: &scene,
        step,
        products,
        styles: Styles::default(),
        deduplicator: ProductDeduplicator::new(assembly),
        parts: Vec::new(),
        notes: Vec::new(),
    };
    for (index, colour) in find_common_colours(&scene).into_iter().enumerate() {
        control.report_progress(index, scene.parts.len())?;
        let part = exporter.write_part(index, colour, control)?;
        exporter.parts.push(part);
    }
    // Write the deepest nodes first, because a sub-assembly lists its components.
    let mut order: Vec<_> = scene.nodes.iter().enumerate().collect();
    order.sort_by_cached_key(|(_, node)| std::cmp::Reverse(assembly.ancestry(node.id).count()));
    let mut components: Vec<_> = scene.nodes.iter().map(|_| None).collect();
    for (index, node) in order {
        control.check_cancelled()?;
        let children = node.children.iter().filter_map(|&child| components[child].take()).collect();
        components[index] = exporter.write_node(node, children);
    }
    let roots: Vec<_> = scene.roots.iter().filter_map(|&root| components[root].take()).collect();
    if roots.is_empty() {
        return Err(ExchangeError::Unwritable("no instance has a shape, so a STEP file would be empty".into()));
    }
    exporter.write_subassembly(scene.name(), &roots);
    let Exporter { mut step, products, styles, notes, .. } = exporter;
    styles.finish(&mut step, products.context());
    Ok(Export { notes, ..step.finish(scene.name()).into() })
}

/// Returns, for each part, the colour that all its instances share. Part colours have wider support than instance colours.
fn find_common_colours(scene: &Scene) -> Vec<Option<Colour>> {
    let mut common = vec![None; scene.parts.len()];
    for node in &scene.nodes {
        if let Some(part) = node.part {
            let common_colour = common[part].get_or_insert(node.colour);
            *common_colour = common_colour.filter(|_| *common_colour == node.colour);
        }
    }
    common.into_iter().map(Option::flatten).collect()
}

struct WrittenPart {
    product: Product,
    /// The entities that a colour applies to.
    bodies: Vec<EntityId>,
    colour: Option<Colour>,
}

struct Exporter<'a> {
    scene: &'a Scene<'a>,
    step: StepWriter,
    products: Products,
    styles: Styles,
    deduplicator: ProductDeduplicator<'a>,
    parts: Vec<Option<WrittenPart>>,
    notes: Vec<String>,
}

impl<'a> Exporter<'a> {
    fn write_part(
        &mut self,
        index: usize,
        colour: Option<Colour>,
        control: &Control,
    ) -> Result<Option<WrittenPart>, ExchangeError> {
        let part = self.scene.part(index);
        let name = self.scene.part_name(index);
        if let Some(exact) = &part.exact {
            let embedded = embed_step_file(exact, &name, &mut self.step, control)?;
            if embedded.refers_to_files {
                self.notes
                    .push(format!("the exact shape of part {name:?} refers to other files, which were not followed"));
            }
            // The embedded file keeps its own colours, so an instance's colour must be applied to the occurrence.
            let colour = colour.filter(|_| !embedded.is_styled);
            let own =
                part.shapes.iter().find_map(|shape| shape.material.as_ref()?.colour).filter(|_| !embedded.is_styled);
            self.styles.apply_colour(&mut self.step, &embedded.bodies, colour.or(own));
            let to_component = |&product| Component { name: "", product, pose: Pose::identity() };
            let product = match embedded.roots[..] {
                [only] => only,
                _ => {
                    self.products
                        .write_assembly(
                            &mut self.step,
                            &name,
                            &embedded.roots.iter().map(to_component).collect::<Vec<_>>(),
                        )
                        .0
                }
            };
            return Ok(Some(WrittenPart { product, bodies: embedded.bodies, colour }));
        }
        let mut bodies = Vec::new();
        let mut uncertainty = 0.0_f64;
        let mut all_faceted = true;
        for shape in self.scene.load_shapes(index)? {
            let written = write_shape(&shape, &mut self.step, control)?;
            if written.open_triangle_count > 0 {
                self.notes.push(format!(
                    "part {name:?}: {} triangles belong to no closed shell, and were written as a surface",
                    written.open_triangle_count
                ));
            }
            self.styles.apply_colour(&mut self.step, &written.bodies, colour.or(shape.colour));
            uncertainty = uncertainty.max(written.tolerance);
            all_faceted &= written.is_faceted;
            bodies.extend(written.bodies);
        }
        if bodies.is_empty() {
            return Ok(None);
        }
        let product = self.products.write_part(&mut self.step, &name, &bodies, all_faceted, uncertainty);
        Ok(Some(WrittenPart { product, bodies, colour }))
    }

    fn write_node(&mut self, node: &'a Node, mut children: Vec<ComponentUse<'a>>) -> Option<ComponentUse<'a>> {
        let name = node.name.as_str();
        let pose = self.scene.local_pose(node, self.scene.assembly.poses());
        let own = |pose| {
            let part = self.parts[node.part?].as_ref()?;
            let colour = node.colour.filter(|_| node.colour != part.colour);
            Some((Component { name, product: part.product, pose }, node.part.zip(colour)))
        };
        if children.is_empty() {
            return own(pose);
        }
        children.splice(..0, own(Pose::identity()));
        let existing = *self.deduplicator.product_slot(&children);
        let product = existing.unwrap_or_else(|| self.write_subassembly(name, &children));
        *self.deduplicator.product_slot(&children) = Some(product);
        Some((Component { name, product, pose }, None))
    }

    fn write_subassembly(&mut self, name: &str, uses: &[ComponentUse]) -> Product {
        let components: Vec<_> = uses.iter().map(|(component, _)| *component).collect();
        let (product, occurrences) = self.products.write_assembly(&mut self.step, name, &components);
        for (occurrence, &(_, colour)) in occurrences.into_iter().zip(uses) {
            if let Some((part, colour)) = colour {
                let context = self.products.write_occurrence_shape(&mut self.step, occurrence);
                let bodies = self.parts[part].iter().flat_map(|part| &part.bodies);
                self.styles.apply_occurrence_colour(&mut self.step, bodies, colour, context);
            }
        }
        product
    }
}

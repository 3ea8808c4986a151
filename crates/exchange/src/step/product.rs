//! The product structure: units, parts, assemblies, and occurrences.

use mateline_assembly::Colour;
use mateline_geom::{Pose, Unit};
use rustc_hash::FxHashMap;

use super::writer::{EntityId, List, Real, StepWriter, Text, entity};
use crate::tolerances::MIN_STEP_UNCERTAINTY_MM;

#[derive(Clone, Copy)]
pub(super) struct Product {
    pub definition: EntityId,
    pub representation: EntityId,
    /// The identity placement among the representation's items.
    pub origin: EntityId,
}

#[derive(Clone, Copy)]
pub(super) struct Component<'a> {
    pub name: &'a str,
    pub product: Product,
    /// `assembly_from_component`.
    pub pose: Pose,
}

/// A component, with the index of its part and the colour if it overrides that part's colour.
pub(super) type ComponentUse<'a> = (Component<'a>, Option<(usize, Colour)>);

/// A component that has been written.
pub(super) struct Occurrence {
    shape: EntityId,
    placement: EntityId,
}

pub(super) struct Products {
    product_context: EntityId,
    definition_context: EntityId,
    units: [EntityId; 3],
    context: EntityId,
    occurrence_count: usize,
    /// The number of products with each name.
    name_counts: FxHashMap<String, usize>,
}

impl Products {
    pub fn new(step: &mut StepWriter) -> Self {
        let application = entity!(step, "APPLICATION_CONTEXT('core data for automotive mechanical design processes')");
        entity!(
            step,
            "APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,{application})"
        );
        let product_context = entity!(step, "PRODUCT_CONTEXT('',{application},'mechanical')");
        let definition_context = entity!(step, "PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')");
        let units = [
            write_length_unit(step, step.unit),
            entity!(step, "(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.))"),
            entity!(step, "(NAMED_UNIT(*) SI_UNIT($,.STERADIAN.) SOLID_ANGLE_UNIT())"),
        ];
        Self {
            product_context,
            definition_context,
            units,
            context: write_context(step, units, 0.0),
            occurrence_count: 0,
            name_counts: FxHashMap::default(),
        }
    }

    /// A representation context in the file's unit.
    pub fn context(&self) -> EntityId {
        self.context
    }

    /// Writes a part made of `bodies`, whose faces are planar to within `uncertainty`.
    pub fn write_part(
        &mut self,
        step: &mut StepWriter,
        name: &str,
        bodies: &[EntityId],
        all_faceted: bool,
        uncertainty: f64,
    ) -> Product {
        let kind = if all_faceted { "FACETED_BREP_SHAPE_REPRESENTATION" } else { "SHAPE_REPRESENTATION" };
        self.write_product(step, name, kind, bodies, uncertainty)
    }

    pub fn write_assembly(
        &mut self,
        step: &mut StepWriter,
        name: &str,
        components: &[Component],
    ) -> (Product, Vec<Occurrence>) {
        let placements: Vec<_> = components.iter().map(|component| step.add_placement(&component.pose)).collect();
        let parent = self.write_product(step, name, "SHAPE_REPRESENTATION", &placements, 0.0);
        let write_occurrence = |(Component { name, product, .. }, placement): (&Component, EntityId)| {
            self.occurrence_count += 1;
            let number = self.occurrence_count;
            let name = Text(name);
            let relating = parent.definition;
            let related = product.definition;
            let usage = entity!(step, "NEXT_ASSEMBLY_USAGE_OCCURRENCE('{number}',{name},'',{relating},{related},$)");
            let shape = entity!(step, "PRODUCT_DEFINITION_SHAPE('','',{usage})");
            let transformation = entity!(step, "ITEM_DEFINED_TRANSFORMATION('','',{},{placement})", product.origin);
            let relation = entity!(
                step,
                "(REPRESENTATION_RELATIONSHIP('','',{},{}) REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation}) \
                 SHAPE_REPRESENTATION_RELATIONSHIP())",
                product.representation,
                parent.representation
            );
            entity!(step, "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relation},{shape})");
            Occurrence { shape, placement }
        };
        (parent, components.iter().zip(placements).map(write_occurrence).collect())
    }

    /// Writes a representation of one occurrence, as the context of its colour.
    pub fn write_occurrence_shape(
        &self,
        step: &mut StepWriter,
        Occurrence { shape, placement }: Occurrence,
    ) -> EntityId {
        let representation = entity!(step, "SHAPE_REPRESENTATION('',({placement}),{})", self.context);
        entity!(step, "SHAPE_DEFINITION_REPRESENTATION({shape},{representation})");
        representation
    }

    fn write_product(
        &mut self,
        step: &mut StepWriter,
        name: &str,
        kind: &str,
        items: &[EntityId],
        uncertainty: f64,
    ) -> Product {
        // Some readers merge products that have the same id.
        let count = self.name_counts.entry(name.into()).and_modify(|count| *count += 1).or_insert(1);
        let id = if *count == 1 { name.into() } else { format!("{name} #{count}") };
        let id = Text(&id);
        let name = Text(name);
        let product = entity!(step, "PRODUCT({id},{name},'',({}))", self.product_context);
        entity!(step, "PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,({product}))");
        let formation = entity!(step, "PRODUCT_DEFINITION_FORMATION('','',{product})");
        let definition = entity!(step, "PRODUCT_DEFINITION('design','',{formation},{})", self.definition_context);
        let shape = entity!(step, "PRODUCT_DEFINITION_SHAPE('','',{definition})");
        // Representations that a transformation relates must not share a context.
        let origin = step.add_placement(&Pose::identity());
        let context = write_context(step, self.units, uncertainty);
        let representation = entity!(step, "{kind}({name},{},{context})", List([&origin].into_iter().chain(items)));
        entity!(step, "SHAPE_DEFINITION_REPRESENTATION({shape},{representation})");
        Product { definition, representation, origin }
    }
}

fn write_length_unit(step: &mut StepWriter, unit: Unit) -> EntityId {
    let prefix = match unit {
        Unit::Millimetre => ".MILLI.",
        Unit::Centimetre => ".CENTI.",
        Unit::Metre => "$",
        Unit::Inch => {
            let millimetre = write_length_unit(step, Unit::Millimetre);
            let size = entity!(step, "LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{millimetre})");
            let dimensions = entity!(step, "DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)");
            return entity!(step, "(CONVERSION_BASED_UNIT('INCH',{size}) LENGTH_UNIT() NAMED_UNIT({dimensions}))");
        }
    };
    entity!(step, "(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT({prefix},.METRE.))")
}

fn write_context(step: &mut StepWriter, units: [EntityId; 3], uncertainty: f64) -> EntityId {
    let uncertainty =
        Real(step.convert_length(uncertainty).0.max(Unit::Millimetre.convert(MIN_STEP_UNCERTAINTY_MM, step.unit)));
    let uncertainty = entity!(
        step,
        "UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE({uncertainty}),{},'distance_accuracy_value','')",
        units[0]
    );
    entity!(
        step,
        "(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT(({uncertainty})) \
         GLOBAL_UNIT_ASSIGNED_CONTEXT({}) REPRESENTATION_CONTEXT('',''))",
        List(units)
    )
}

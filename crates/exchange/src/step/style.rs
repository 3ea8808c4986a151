//! Colours and transparency.

use mateline_assembly::Colour;
use rustc_hash::FxHashMap;

use super::writer::{EntityId, List, Real, StepWriter, entity};

#[derive(Default)]
pub(super) struct Styles {
    by_colour: FxHashMap<[u64; 4], EntityId>,
    styled: Vec<EntityId>,
}

impl Styles {
    /// Colours `bodies` wherever they are used.
    pub fn apply_colour(&mut self, step: &mut StepWriter, bodies: &[EntityId], colour: Option<Colour>) {
        if let Some(colour) = colour {
            let surface = self.get_or_write_surface_style(step, colour);
            let style = entity!(step, "PRESENTATION_STYLE_ASSIGNMENT(({surface}))");
            self.apply(step, bodies.iter(), style);
        }
    }

    /// Colours `bodies` in the one occurrence that `context` represents.
    pub fn apply_occurrence_colour<'a>(
        &mut self,
        step: &mut StepWriter,
        bodies: impl Iterator<Item = &'a EntityId>,
        colour: Colour,
        context: EntityId,
    ) {
        let surface = self.get_or_write_surface_style(step, colour);
        let style = entity!(step, "PRESENTATION_STYLE_BY_CONTEXT(({surface}),{context})");
        self.apply(step, bodies, style);
    }

    pub fn finish(self, step: &mut StepWriter, context: EntityId) {
        if !self.styled.is_empty() {
            entity!(
                step,
                "MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',{},{context})",
                List(&self.styled)
            );
        }
    }

    fn apply<'a>(&mut self, step: &mut StepWriter, bodies: impl Iterator<Item = &'a EntityId>, style: EntityId) {
        self.styled.extend(bodies.map(|body| entity!(step, "STYLED_ITEM('',({style}),{body})")));
    }

    fn get_or_write_surface_style(&mut self, step: &mut StepWriter, colour: Colour) -> EntityId {
        *self.by_colour.entry(colour.map(f64::to_bits)).or_insert_with(|| {
            let [red, green, blue, opacity] = colour.map(Real);
            let rgb = entity!(step, "COLOUR_RGB('',{red},{green},{blue})");
            let fill = entity!(step, "FILL_AREA_STYLE_COLOUR('',{rgb})");
            let area = entity!(step, "FILL_AREA_STYLE('',({fill}))");
            let mut elements = vec![entity!(step, "SURFACE_STYLE_FILL_AREA({area})")];
            if opacity.0 < 1.0 {
                let transparency = entity!(step, "SURFACE_STYLE_TRANSPARENT({})", Real(1.0 - opacity.0));
                elements.push(entity!(
                    step,
                    "SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,{rgb},({transparency}))"
                ));
            }
            let side = entity!(step, "SURFACE_SIDE_STYLE('',{})", List(&elements));
            entity!(step, "SURFACE_STYLE_USAGE(.BOTH.,{side})")
        })
    }
}

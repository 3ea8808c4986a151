//! The drawing of a sketch, coloured by whether each item is fully constrained, free, redundant or conflicting.

use std::f64::consts::TAU;

use mateline_base::Control;
use mateline_sketch::{Diagnosis, Dimension, EntityId, Sketch, SketchError};

use super::canvas::{Canvas, Pen};
use super::dimension::{draw_dimension, format_dimension};
use super::figure::Figure;
use super::geometry::{Aabb2, Point2, Viewport};
use super::mark::position_marks;
use super::occupancy::OccupancyGrid;
use super::style::{FOREGROUND, GREY, PALETTE, RED, WHITE};
use crate::error::ExchangeError;

const FREE: &str = PALETTE[0];
const REDUNDANT: &str = PALETTE[1];
const SATISFIED: &str = "#46705c";

/// Returns the SVG of the solved sketch, with its dimensions and constraint marks. `sketch` is unchanged.
pub fn sketch_to_svg(sketch: &Sketch, control: &Control) -> Result<String, ExchangeError> {
    draw_sketch(&mut sketch.clone(), control).map_err(|error| match error {
        SketchError::Cancelled(cancelled) => cancelled.into(),
        error => ExchangeError::Unwritable(error.to_string()),
    })
}

fn draw_sketch(sketch: &mut Sketch, control: &Control) -> Result<String, SketchError> {
    let diagnosis = sketch.diagnose(control)?;
    let entities = sketch.entities();
    let constraints = sketch.constraints();
    let (entity_colours, constraint_colours) = choose_colours(sketch, &diagnosis);
    let mut figures = vec![Figure::Point(Point2::zeros()); entities.slot_count()];
    for (id, _) in entities.iter() {
        figures[id.index()] = Figure::new(sketch, id)?;
    }
    // An unused origin may be far from the geometry, so it is omitted.
    let mut uses = entities
        .iter()
        .flat_map(|(_, entity)| entity.shape.points())
        .chain(constraints.iter().flat_map(|(_, constraint)| constraint.on.clone()));
    let hidden = usize::from(entities.len() > 1 && !uses.any(|id| id == Sketch::ORIGIN));
    let shown = entities.iter().skip(hidden);
    let viewport = Viewport::new(
        Aabb2::from_points(shown.clone().flat_map(|(id, _)| figures[id.index()].sample_points())),
        entities.len(),
    );
    let figures: Vec<_> = figures.into_iter().map(|figure| figure.into_canvas(&viewport)).collect();

    let mut canvas = Canvas::new();
    let mut grid = OccupancyGrid::new(viewport.size);
    for (id, _) in shown.clone() {
        match figures[id.index()] {
            Figure::Point(point) => grid.occupy_box(point, Point2::repeat(4.0)),
            ref curve => grid.occupy_polyline(&curve.sample_points()),
        }
    }
    let mut active: Vec<_> = constraints.iter().filter(|(_, constraint)| !constraint.suppressed).collect();
    // Marks must be next to their entities, so they are positioned first. Short dimensions follow, to lie inside long
    // ones.
    let order = |id| sketch.measure(id).map_or(-1.0, |size| if constraints[id].kind.is_angle() { 0.0 } else { size });
    active.sort_by_cached_key(|&(id, _)| (order(id) + 1.0).to_bits());
    let mut marks = Vec::new();
    for (id, constraint) in active {
        control.check_cancelled()?;
        let colour = constraint_colours[id.index()];
        let on = Vec::from_iter(constraint.on.iter().map(|id| &figures[id.index()]));
        let title = format!("{} {}", constraint.kind.name(), constraint.name.as_deref().unwrap_or_default());
        let title = title.trim_end().to_owned();
        match format_dimension(constraint, sketch.measure(id).ok()) {
            Some(text) => {
                canvas.draw_group(title, |canvas| draw_dimension(canvas, &mut grid, constraint, &on, &text, colour))
            }
            None => marks.push((title, position_marks(&mut grid, constraint.kind, &on), constraint.kind, colour)),
        }
    }
    for (title, marks, kind, colour) in marks {
        canvas.draw_group(title, |canvas| marks.draw(canvas, kind, colour));
    }
    let is_point = |id: EntityId| matches!(figures[id.index()], Figure::Point(_));
    for (id, entity) in shown.clone().filter(|&(id, _)| !is_point(id)).chain(shown.filter(|&(id, _)| is_point(id))) {
        let pen = Pen::new(entity_colours[id.index()], 2.0);
        canvas.draw_group(entity.name.as_deref().unwrap_or(entity.shape.name()), |canvas| match figures[id.index()] {
            Figure::Point(point) if id == Sketch::ORIGIN => {
                canvas.draw_circle(point, 4.5, Pen { width: 1.5, ..pen.filled(WHITE) })
            }
            Figure::Point(point) => canvas.draw_circle(point, 1.8, pen.filled(pen.colour)),
            Figure::Line(ends) => canvas.draw_polyline(&ends, pen),
            Figure::Circle { centre, radius, sweep: TAU, .. } => canvas.draw_circle(centre, radius, pen),
            Figure::Circle { centre, radius, start, sweep } => canvas.draw_arc(centre, radius, start, sweep, pen),
            Figure::Curve(ref points) => canvas.draw_polyline(points, pen),
        });
    }

    let keys = [(FOREGROUND, "determined"), (FREE, "free"), (RED, "conflicting"), (REDUNDANT, "redundant")];
    let is_used = |(colour, _): &(&str, _)| entity_colours[1..].contains(colour) || constraint_colours.contains(colour);
    let dof_text = match diagnosis.dof {
        1 => "1 degree of freedom".into(),
        dof => format!("{dof} degrees of freedom"),
    };
    canvas.draw_footer(&format!("{} · {dof_text}", sketch.unit()), &Vec::from_iter(keys.into_iter().filter(is_used)));
    Ok(canvas.finish("Sketch"))
}

/// Returns the colours of the entities and of the constraints, by arena slot.
fn choose_colours(sketch: &Sketch, diagnosis: &Diagnosis) -> (Vec<&'static str>, Vec<&'static str>) {
    let mut entities = vec![WHITE; sketch.entities().slot_count()];
    let mut constraints = vec![SATISFIED; sketch.constraints().slot_count()];
    for (id, _) in sketch.entities().iter() {
        entities[id.index()] = FREE;
    }
    for id in diagnosis.determined.iter().chain([&Sketch::ORIGIN]) {
        entities[id.index()] = FOREGROUND;
    }
    let references = sketch.constraints().iter().filter(|(_, constraint)| constraint.dimension == Dimension::Reference);
    for (id, _) in references {
        constraints[id.index()] = GREY;
    }
    for id in &diagnosis.redundant {
        constraints[id.index()] = REDUNDANT;
    }
    for &id in diagnosis.conflicts.iter().flatten() {
        constraints[id.index()] = RED;
        for operand in &sketch.constraints()[id].on {
            entities[operand.index()] = RED;
        }
    }
    (entities, constraints)
}

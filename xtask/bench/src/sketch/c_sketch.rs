//! A sketch behind a C handle: built and read by C calls.

use std::{mem, ptr};

use ::mateline_sketch::{Constraint, Dimension, EntityId, Kind, Shape, Sketch};
use anyhow::{Result, bail};
use mateline_capi::common::*;
use mateline_capi::sketch::*;

use crate::harness::Owned;

pub struct CSketch {
    pub handle: Owned<mateline_sketch>,
    /// By slot in the sketch that it was built from.
    entities: Vec<mateline_id>,
    pub constraints: Vec<mateline_id>,
}

/// A struct with all its defaults.
macro_rules! zeroed {
    ($type:ident) => {
        // SAFETY: all zeros are a valid value of each struct in the header.
        $type { struct_size: size_of::<$type>(), ..unsafe { mem::zeroed() } }
    };
}

impl CSketch {
    pub fn new(sketch: &Sketch) -> Result<Self> {
        let handle = owned!(mateline_sketch_new(MATELINE_UNIT_MM), mateline_sketch_free)?;
        let (entities, constraints) =
            (vec![0; sketch.entities().slot_count()], vec![0; sketch.constraints().slot_count()]);
        let mut c_sketch = Self { handle, entities, constraints };
        c!(mateline_sketch_find(
            c_sketch.handle.0,
            MATELINE_KIND_ENTITY,
            c"origin".as_ptr(),
            &mut c_sketch.entities[0]
        ))?;
        for (id, entity) in sketch.entities().iter().skip(1) {
            let (mut points, numbers) = ([0; 3], sketch.numbers(id)?);
            let (r#type, point_count) = match entity.shape {
                Shape::Point => (MATELINE_ENTITY_POINT, 0),
                Shape::Line { .. } => (MATELINE_ENTITY_LINE, 2),
                Shape::Circle { .. } => (MATELINE_ENTITY_CIRCLE, 1),
                Shape::Arc { .. } => (MATELINE_ENTITY_ARC, 3),
                _ => bail!("the benchmark has no {}", entity.shape.name()),
            };
            points
                .iter_mut()
                .zip(entity.shape.points())
                .for_each(|(own, point)| *own = c_sketch.entities[point.index()]);
            let (points, numbers) = (points.as_ptr(), [0, 1].map(|index| numbers.get(index).copied().unwrap_or(0.0)));
            let desc = mateline_entity_desc { r#type, points, point_count, numbers, ..zeroed!(mateline_entity_desc) };
            c!(mateline_sketch_add_entity(c_sketch.handle.0, &desc, &mut c_sketch.entities[id.index()]))?;
        }
        for (id, constraint) in sketch.constraints().iter() {
            c_sketch.constraints[id.index()] = c_sketch.add(constraint)?;
        }
        Ok(c_sketch)
    }

    pub fn add(&mut self, constraint: &Constraint) -> Result<mateline_id> {
        let (mut on, mut id) = ([0; 3], 0);
        on.iter_mut().zip(&constraint.on).for_each(|(own, entity)| *own = self.entities[entity.index()]);
        let desc = mateline_constraint_desc {
            r#type: Kind::ALL.iter().take_while(|&&kind| kind != constraint.kind).count() as u32,
            on: on.as_ptr(),
            on_count: constraint.on.len().min(on.len()),
            value: if let Dimension::Value(value) = constraint.dimension { value } else { 0.0 },
            side: constraint.side.map_or(0, |side| side.sign().into()),
            ..zeroed!(mateline_constraint_desc)
        };
        c!(mateline_sketch_add_constraint(self.handle.0, &desc, &mut id)).map(|()| id)
    }

    pub fn solve(&mut self) -> Result<()> {
        c!(mateline_sketch_solve(self.handle.0, ptr::null(), ptr::null_mut()))
    }

    pub fn diagnose(&mut self) -> Result<mateline_sketch_diagnosis> {
        let mut diagnosis = zeroed!(mateline_sketch_diagnosis);
        c!(mateline_sketch_diagnose(self.handle.0, ptr::null(), &mut diagnosis)).map(|()| diagnosis)
    }

    /// Returns whether the point reached its target.
    pub fn drag(&mut self, point: EntityId, to: [f64; 2]) -> Result<bool> {
        let grip = mateline_sketch_grip { entity: self.entities[point.index()], to, radius: 0.0 };
        let mut outcome = zeroed!(mateline_sketch_outcome);
        c!(mateline_sketch_drag(self.handle.0, &grip, 1, ptr::null(), &mut outcome)).map(|()| outcome.met != 0)
    }

    /// The sketch that it was `built_from`, with its current parameters.
    pub fn read(&self, built_from: &Sketch) -> Result<Sketch> {
        let mut numbers = vec![[0.0; 2]; self.entities.len()];
        c!(mateline_sketch_numbers(self.handle.0, self.entities.as_ptr(), numbers.len(), numbers.as_mut_ptr().cast()))?;
        super::peers::with_numbers(built_from, &numbers)
    }
}

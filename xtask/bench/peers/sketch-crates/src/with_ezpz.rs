//! ezpz, with its default configuration.

use ezpz::datatypes::inputs::{DatumCircle, DatumCircularArc, DatumDistance, DatumLineSegment, DatumPoint};
use ezpz::datatypes::{Angle, AngleKind};
use ezpz::{CircleSide, Config, Constraint as Rule, ConstraintRequest, LineSide};

use crate::{Answer, Constraint, Sketch, timed};

struct Model<'a> {
    sketch: &'a Sketch,
    /// Each entity's first variable.
    first: Vec<u32>,
    guesses: Vec<(u32, f64)>,
    rules: Vec<Rule>,
    /// For each point, the first that is coincident with it.
    joints: Vec<usize>,
}

impl Model<'_> {
    fn point(&self, entity: usize) -> DatumPoint {
        DatumPoint::new_xy(self.first[entity], self.first[entity] + 1)
    }

    fn part(&self, entity: usize, index: usize) -> DatumPoint {
        self.point(self.sketch.entities[entity].points[index])
    }

    fn line(&self, entity: usize) -> DatumLineSegment {
        DatumLineSegment::new(self.part(entity, 0), self.part(entity, 1))
    }

    fn arc(&self, entity: usize) -> DatumCircularArc {
        DatumCircularArc { center: self.part(entity, 0), start: self.part(entity, 1), end: self.part(entity, 2) }
    }

    /// An arc gets a variable for its radius only where a constraint needs one.
    fn circle(&mut self, entity: usize) -> DatumCircle {
        let (center, own) = (self.part(entity, 0), &self.sketch.entities[entity]);
        if own.kind == 'C' {
            return DatumCircle { center, radius: DatumDistance::new(self.first[entity]) };
        }
        let radius = DatumDistance::new(self.guesses.len() as u32);
        self.guesses.push((radius.id, own.numbers[0]));
        self.rules.push(Rule::DistanceVar(center, self.part(entity, 1), radius));
        DatumCircle { center, radius }
    }

    /// The radius of `arc` to the end that it shares with `other`.
    fn spoke(&self, arc: usize, other: usize) -> Option<DatumLineSegment> {
        let ends = |entity: usize| self.sketch.entities[entity].points.rchunks_exact(2).next().unwrap_or_default();
        let end = ends(arc).iter().find(|&&end| ends(other).iter().any(|&own| self.joints[own] == self.joints[end]))?;
        Some(DatumLineSegment::new(self.part(arc, 0), self.point(*end)))
    }

    fn add(&mut self, Constraint { kind, on, kinds, value, side }: &Constraint) {
        let (a, b, value) = (on[0], on[on.len() - 1], *value);
        let span = if kinds.starts_with('L') { self.line(a) } else { DatumLineSegment::new(self.point(a), self.point(b)) };
        let rule = match (kind.as_str(), kinds.replace('A', "C").as_str()) {
            ("fix", "P") => {
                self.rules.push(Rule::Fixed(self.first[a], self.sketch.entities[a].numbers[0]));
                Rule::Fixed(self.first[a] + 1, self.sketch.entities[a].numbers[1])
            }
            ("coincident", "PP") => Rule::PointsCoincident(span.p0, span.p1),
            ("concentric", "CC") => Rule::PointsCoincident(self.part(a, 0), self.part(b, 0)),
            ("coincident" | "distance", "PL") => Rule::PointLineDistance(self.point(a), self.line(b), value * side),
            ("coincident", "PC") => {
                let circle = self.circle(b);
                Rule::DistanceVar(self.point(a), circle.center, circle.radius)
            }
            ("horizontal", _) => Rule::Horizontal(span),
            ("vertical", _) => Rule::Vertical(span),
            ("parallel", _) => Rule::LinesAtAngle(span, self.line(b), AngleKind::Parallel),
            ("perpendicular", _) => Rule::LinesAtAngle(span, self.line(b), AngleKind::Perpendicular),
            ("angle", _) => Rule::LinesAtAngle(span, self.line(b), AngleKind::Other(Angle::from_radians(value * side))),
            ("collinear", _) => {
                self.rules.push(Rule::PointLineDistance(self.part(b, 0), span, 0.0));
                Rule::PointLineDistance(self.part(b, 1), span, 0.0)
            }
            ("distance", "L" | "PP") => Rule::Distance(span.p0, span.p1, value),
            ("distance", "LL") => Rule::PointLineDistance(self.part(b, 0), span, value * side),
            ("horizontal_distance", _) => Rule::HorizontalDistance(span.p1, span.p0, value * side),
            ("vertical_distance", _) => Rule::VerticalDistance(span.p1, span.p0, value * side),
            ("equal", "LL") => Rule::LinesEqualLength(span, self.line(b)),
            ("equal", "CC") => Rule::ScalarEqual(self.circle(a).radius.id, self.circle(b).radius.id),
            ("midpoint", "PL") => Rule::Midpoint(self.line(b), self.point(a)),
            ("symmetric", "PPL") => Rule::Symmetric(self.line(b), self.point(a), self.point(on[1])),
            ("radius" | "diameter", _) => {
                let radius = if kind == "radius" { value } else { value / 2.0 };
                if kinds == "A" { Rule::Distance(self.part(a, 0), self.part(a, 1), radius) } else { Rule::CircleRadius(self.circle(a), radius) }
            }
            ("tangent", "LC") => match self.spoke(b, a) {
                Some(spoke) => Rule::LinesAtAngle(span, spoke, AngleKind::Perpendicular),
                None => Rule::LineTangentToCircle(span, self.circle(b), LineSide::Undefined),
            },
            ("tangent", "CC") => match self.spoke(a, b).zip(self.spoke(b, a)) {
                Some((first, second)) => Rule::LinesAtAngle(first, second, AngleKind::Parallel),
                None => Rule::CircleTangentToCircle(self.circle(a), self.circle(b), CircleSide::Undefined),
            },
            _ => panic!("ezpz is not set up for {kind} on {kinds}"),
        };
        self.rules.push(rule);
    }
}

pub fn solve(sketch: &Sketch) -> (f64, Answer) {
    let (rules, joints) = (vec![Rule::Fixed(0, 0.0), Rule::Fixed(1, 0.0)], (0..sketch.entities.len()).collect());
    let mut model = Model { sketch, first: Vec::new(), guesses: Vec::new(), rules, joints };
    for entity in &sketch.entities {
        model.first.push(model.guesses.len() as u32);
        let count = usize::from(entity.kind == 'C') + 2 * usize::from(entity.kind == 'P');
        model.guesses.extend((model.guesses.len() as u32..).zip(entity.numbers).take(count));
    }
    for join in sketch.constraints.iter().filter(|own| own.kind == "coincident" && own.kinds == "PP") {
        let [from, to] = [model.joints[join.on[0]], model.joints[join.on[1]]];
        model.joints.iter_mut().filter(|joint| **joint == from).for_each(|joint| *joint = to);
    }
    for index in (0..sketch.entities.len()).filter(|&index| sketch.entities[index].kind == 'A') {
        model.rules.push(Rule::Arc(model.arc(index)));
    }
    sketch.constraints.iter().for_each(|constraint| model.add(constraint));
    let requests: Vec<_> = model.rules.into_iter().map(ConstraintRequest::highest_priority).collect();
    let (seconds, outcome) = timed(|| ezpz::solve(&requests, model.guesses, Config::default()));
    let values = outcome.as_ref().map_or(&[][..], |outcome| outcome.final_values());
    let number = |index: u32| values.get(index as usize).copied().filter(|value| value.abs() < 1e9).unwrap_or(1.0);
    let numbers = |(entity, &first): (&crate::Entity, _)| match entity.kind {
        'P' => [number(first), number(first + 1)],
        _ => [number(first).abs().max(1e-12), 0.0],
    };
    (seconds, sketch.entities.iter().zip(&model.first).map(numbers).collect())
}

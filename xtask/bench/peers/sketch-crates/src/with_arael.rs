//! arael's sketch solver. Its curves own their ends, so a shared point becomes a coincidence.

use arael::model::{CrossBlock, Param};
use arael::vect::vect2d;
use arael_sketch_solver::{self as solver, DragTarget, SketchCell};

use crate::{Answer, Input, Sketch, timed};

macro_rules! tie {
    ($list:expr, $type:ident { $($fields:tt)* }) => {
        $list.push(solver::$type { $($fields)*, nid: 0, cid: 0, hb: CrossBlock::new() })
    };
}

/// The model, and for each point what first holds it.
fn build(sketch: &Sketch) -> (solver::Sketch, Vec<Option<DragTarget>>) {
    use DragTarget::{ArcCenter, ArcEnd, ArcStart, LineP1, LineP2, Point};
    let (count, mut own) = (sketch.entities.len(), solver::Sketch::new());
    let (mut owners, mut lines, mut arcs) = (vec![None; count], vec![None; count], vec![None; count]);
    let at = |point: usize| vect2d::new(sketch.entities[point].numbers[0], sketch.entities[point].numbers[1]);
    for &point in sketch.constraints.iter().filter(|own| own.kinds == "PP").flat_map(|own| &own.on) {
        owners[point].get_or_insert_with(|| Point(own.add_point(at(point))));
    }
    for (index, entity) in sketch.entities.iter().enumerate() {
        let ends = match entity.points[..] {
            [start, end] => [LineP1, LineP2].map(|end_of| end_of(*lines[index].get_or_insert_with(|| own.add_line(at(start), at(end))))).to_vec(),
            [center, start, end] => {
                let angle = |point| (at(point).y - at(center).y).atan2(at(point).x - at(center).x);
                let sweep = (angle(end) - angle(start)).rem_euclid(std::f64::consts::TAU);
                let arc = *arcs[index].insert(own.add_arc(at(center), entity.numbers[0], angle(start), angle(start) + sweep, false));
                vec![ArcCenter(arc), ArcStart(arc), ArcEnd(arc)]
            }
            _ => continue,
        };
        for (&point, end) in entity.points.iter().zip(ends) {
            match (*owners[point].get_or_insert(end), end) {
                (first, _) if first == end => {}
                (LineP2(a), LineP1(b)) | (LineP1(b), LineP2(a)) => tie!(own.coincident_ll21, CoincidentLL21 { a, b }),
                (LineP2(line), ArcStart(arc)) => tie!(own.coincident_lp2_arc_start, CoincidentLP2ArcStart { line, arc }),
                (LineP2(line), ArcEnd(arc)) => tie!(own.coincident_lp2_arc_end, CoincidentLP2ArcEnd { line, arc }),
                (ArcStart(arc), LineP1(line)) => tie!(own.coincident_lp1_arc_start, CoincidentLP1ArcStart { line, arc }),
                (ArcEnd(arc), LineP1(line)) => tie!(own.coincident_lp1_arc_end, CoincidentLP1ArcEnd { line, arc }),
                (Point(point), LineP1(line)) => tie!(own.coincident_lp1, CoincidentLP1 { line, point }),
                (Point(point), LineP2(line)) => tie!(own.coincident_lp2, CoincidentLP2 { line, point }),
                other => panic!("arael is not set up to join {other:?}"),
            }
        }
    }
    for constraint in &sketch.constraints {
        let (a, b, value) = (constraint.on[0], constraint.on[constraint.on.len() - 1], constraint.value);
        match (constraint.kind.as_str(), owners[a], owners[b], lines[a], arcs[b]) {
            ("fix", Some(Point(point)), ..) => own.points[point].pos = Param::fixed(at(a)),
            ("fix", Some(LineP1(line)), ..) => own.lines[line].p1 = Param::fixed(at(a)),
            ("horizontal", .., Some(line), _) => own.lines[line].constraints.horizontal = true,
            ("vertical", .., Some(line), _) => own.lines[line].constraints.vertical = true,
            ("distance", .., Some(line), _) => {
                let held = &mut own.lines[line].constraints;
                (held.has_length, held.length) = (true, value);
            }
            ("distance", Some(Point(a)), Some(Point(b)), ..) => tie!(own.distance_pp, DistancePP { a, b, distance: value }),
            ("radius", .., Some(arc)) => {
                let held = &mut own.arcs[arc].constraints;
                (held.has_target_radius, held.target_radius) = (true, value);
            }
            ("tangent", .., Some(line), Some(arc)) => {
                let (sign, dir_sign) = (constraint.side, f64::NAN);
                let [p1_arc_start, p1_arc_end, p2_arc_start, p2_arc_end] = [false; 4];
                tie!(own.tangent_la, TangentLA { line, arc, sign, p1_arc_start, p1_arc_end, p2_arc_start, p2_arc_end, dir_sign });
            }
            (kind, ..) => panic!("arael is not set up for {kind} on {}", constraint.kinds),
        }
    }
    (own, owners)
}

pub fn solve(sketch: &Sketch, input: &Input) -> (f64, Answer) {
    let (own, owners) = build(sketch);
    let mut cell = SketchCell::new(own);
    let seconds = match input.path.split_first() {
        None => timed(|| (cell.solve(), (input.job == "diagnose").then(|| cell.dof()))).0,
        Some((&[x, y], path)) => {
            let helper = cell.get_mut().install_drag(owners[input.point].expect("a held point"), vect2d::new(x, y), None, None).helper;
            cell.solve();
            let mut frame = |&[x, y]: &[f64; 2]| {
                cell.mutate_values(|own| own.move_drag_helper(helper, vect2d::new(x, y)));
                cell.solve();
            };
            timed(|| path.iter().for_each(&mut frame)).0 / path.len() as f64
        }
    };
    let own = cell.get();
    let place = |owner: &Option<DragTarget>| match *owner {
        Some(DragTarget::Point(point)) => own.points[point].pos.value,
        Some(DragTarget::LineP1(line)) => own.lines[line].p1.value,
        Some(DragTarget::LineP2(line)) => own.lines[line].p2.value,
        Some(DragTarget::ArcCenter(arc)) => own.arcs[arc].center.value,
        Some(DragTarget::ArcStart(arc)) => own.arcs[arc].start_pos(),
        Some(DragTarget::ArcEnd(arc)) => own.arcs[arc].end_pos(),
        _ => vect2d::new(0.0, 0.0),
    };
    (seconds, owners.iter().map(place).map(|at| [at.x, at.y]).collect())
}

use mateline_solve::ConflictSearch;

#[test]
fn each_independent_conflict_is_found_once() {
    let sets = [vec![3, 40, 77], vec![3, 41], vec![10, 11]];
    let mut is_infeasible = |items: &[u32]| Ok(sets.iter().any(|set| set.iter().all(|item| items.contains(item))));
    let conflicts = ConflictSearch::default().find_conflicts((0..100).collect(), &mut is_infeasible);
    assert_eq!(conflicts, Ok(vec![vec![10, 11], vec![3, 41]]));
}

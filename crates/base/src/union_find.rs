//! Union-find (a disjoint-set forest) with path halving.

/// Disjoint sets of the elements `0..count`. The smallest element of a set is its representative, so results do not
/// depend on the order of the unions.
#[derive(Clone, Debug, Default)]
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Creates `count` sets of one element each.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// Returns the representative of the set that contains `element`.
    #[inline]
    pub fn find(&mut self, mut element: usize) -> usize {
        while self.parents[element] as usize != element {
            self.parents[element] = self.parents[self.parents[element] as usize];
            element = self.parents[element] as usize;
        }
        element
    }

    /// Merges the sets of `a` and `b`. Returns false if they were the same set.
    #[inline]
    pub fn union(&mut self, a: usize, b: usize) -> bool {
        let root_a = self.find(a);
        let root_b = self.find(b);
        self.parents[root_a.max(root_b)] = root_a.min(root_b) as u32;
        root_a != root_b
    }

    /// Groups `(element, item)` pairs by the set of their element. Groups are in the order of their first items.
    pub fn group_items<Item>(&mut self, items: impl IntoIterator<Item = (usize, Item)>) -> Vec<Vec<Item>> {
        let mut group_of_root: Vec<Option<u32>> = vec![None; self.parents.len()];
        let mut groups: Vec<Vec<Item>> = Vec::new();
        for (element, item) in items {
            let group = *group_of_root[self.find(element)].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() as u32 - 1
            });
            groups[group as usize].push(item);
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn representatives_match_naive_relabelling(edges in prop::collection::vec((0..30_usize, 0..30_usize), 0..40)) {
            let mut sets = UnionFind::new(30);
            let mut expected: Vec<usize> = (0..30).collect();
            for (a, b) in edges {
                let (kept, replaced) = (expected[a].min(expected[b]), expected[a].max(expected[b]));
                prop_assert_eq!(sets.union(a, b), kept != replaced);
                for label in expected.iter_mut().filter(|label| **label == replaced) {
                    *label = kept;
                }
            }
            prop_assert_eq!(Vec::from_iter((0..30).map(|element| sets.find(element))), expected);
        }
    }

    #[test]
    fn items_are_grouped_in_order_of_first_appearance() {
        let mut sets = UnionFind::new(3);
        sets.union(0, 2);
        assert_eq!(sets.group_items([(1, 'a'), (2, 'b'), (0, 'c')]), [vec!['a'], vec!['b', 'c']]);
    }
}

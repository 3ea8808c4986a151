//! The pairs of instances that the options exclude from a check.

use mateline_assembly::{Assembly, InstanceId};
use rustc_hash::FxHashSet;

use crate::options::Options;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct PairFilter {
    /// The sorted pairs that a joint connects, if [`Options::skip_jointed`] is set.
    jointed: FxHashSet<[InstanceId; 2]>,
    /// The sorted pairs of [`Options::ignored`].
    ignored: FxHashSet<[InstanceId; 2]>,
    /// For each instance's slot, the instance and its ancestors, as far as they occur in `ignored`. Empty if `ignored`
    /// is.
    ignored_ancestors: Vec<Vec<InstanceId>>,
}

impl PairFilter {
    pub fn new(assembly: &Assembly, options: &Options) -> Self {
        let mut filter = Self::default();
        if options.skip_jointed {
            let pairs = assembly.active_joints().map(|(_, joint)| sort_pair([joint.a.instance, joint.b.instance]));
            filter.jointed.extend(pairs);
        }
        if !options.ignored.is_empty() {
            filter.ignored.extend(options.ignored.iter().copied().map(sort_pair));
            let ignored_ids: FxHashSet<_> = options.ignored.as_flattened().iter().collect();
            filter.ignored_ancestors.resize(assembly.instances().slot_count(), Vec::new());
            for (id, ..) in assembly.leaves() {
                let ancestors = assembly.ancestry(id).filter(|ancestor| ignored_ids.contains(ancestor));
                filter.ignored_ancestors[id.index()].extend(ancestors);
            }
        }
        filter
    }

    #[inline]
    pub fn excludes(&self, pair: [InstanceId; 2]) -> bool {
        self.jointed.contains(&sort_pair(pair)) || !self.ignored_ancestors.is_empty() && self.is_ignored(pair)
    }

    fn is_ignored(&self, pair: [InstanceId; 2]) -> bool {
        let [ancestors_a, ancestors_b] = pair.map(|id| &self.ignored_ancestors[id.index()]);
        ancestors_a.iter().any(|&a| ancestors_b.iter().any(|&b| self.ignored.contains(&sort_pair([a, b]))))
    }
}

fn sort_pair([a, b]: [InstanceId; 2]) -> [InstanceId; 2] {
    [a.min(b), a.max(b)]
}

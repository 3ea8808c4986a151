//! Sharing of equal sparsity patterns.

use std::collections::VecDeque;
use std::sync::Arc;

use super::pattern::{PatternBuilder, SparsityPattern};

const CAPACITY: usize = 16;
/// A pattern with more arguments or columns than this rarely occurs twice, and is not cached.
const MAX_CACHED_SIZE: usize = 256;

/// The small patterns that were built most recently. A model often repeats a few shapes, whose components then share
/// one pattern and one symbolic factorisation.
#[derive(Debug, Default)]
pub struct PatternCache {
    builder: PatternBuilder,
    recent: VecDeque<Arc<SparsityPattern>>,
}

impl PatternCache {
    /// Returns the pattern with `column_count` columns that `describe` builds.
    pub fn get_or_build(
        &mut self,
        column_count: usize,
        describe: impl FnOnce(&mut PatternBuilder),
    ) -> Arc<SparsityPattern> {
        self.builder.restart(column_count);
        describe(&mut self.builder);
        if let Some(cached) = self.recent.iter().find(|cached| self.builder.matches(cached)) {
            return cached.clone();
        }
        let pattern = Arc::new(self.builder.take_pattern());
        if pattern.argument_entries.len().max(column_count) <= MAX_CACHED_SIZE {
            self.recent.truncate(CAPACITY - 1);
            self.recent.push_front(pattern.clone());
        }
        pattern
    }
}

//! A decomposition with the systems of its groups, each compiled on first use.

use std::ops::Deref;
use std::sync::OnceLock;

use mateline_solve::PatternCache;

use crate::equations::compile::compile_system;
use crate::equations::selection::Selection;
use crate::equations::system::System;
use crate::model::state::State;
use crate::model::tables::Model;
use crate::topology::decomposition::Decomposition;

/// What is compiled from one level of a model. Clones of an assembly share it, and any edit replaces it.
#[derive(Debug)]
pub struct CompiledModel {
    pub topology: Decomposition,
    /// By group.
    maximal_systems: Vec<OnceLock<Box<System>>>,
    /// By group. `None` if reduced coordinates do not suit the group.
    reduced_systems: Vec<OnceLock<Option<Box<System>>>>,
}

/// The system of a group, from the cache or compiled for one use.
pub enum GroupSystem<'a> {
    Cached(&'a System),
    Temporary(System),
}

impl Deref for GroupSystem<'_> {
    type Target = System;

    fn deref(&self) -> &System {
        match self {
            Self::Cached(system) => system,
            Self::Temporary(system) => system,
        }
    }
}

impl CompiledModel {
    pub fn new(topology: Decomposition) -> Self {
        Self {
            maximal_systems: topology.blocks.iter().map(|_| OnceLock::new()).collect(),
            reduced_systems: topology.blocks.iter().map(|_| OnceLock::new()).collect(),
            topology,
        }
    }

    /// Compiles `groups` to one system in maximal coordinates.
    pub fn compile_groups(
        &self,
        model: &Model,
        state: &State,
        groups: &[usize],
        patterns: &mut PatternCache,
    ) -> System {
        compile_system(model, state, &self.topology, &Selection::from_groups(&self.topology, groups), patterns)
    }

    pub fn get_maximal_system(&self, model: &Model, state: &State, group: usize) -> &System {
        self.maximal_systems[group]
            .get_or_init(|| Box::new(self.compile_groups(model, state, &[group], &mut PatternCache::default())))
    }

    pub fn get_reduced_system(&self, model: &Model, state: &State, group: usize) -> Option<&System> {
        let reduce = || self.get_maximal_system(model, state, group).to_reduced().map(Box::new);
        self.reduced_systems[group].get_or_init(reduce).as_deref()
    }

    /// Returns the system of `group` in maximal coordinates, without caching that of a single body. Most groups are
    /// one body on a few mates, and storing them all would cost more than compiling one again.
    pub fn get_or_compile_system(
        &self,
        model: &Model,
        state: &State,
        group: usize,
        patterns: &mut PatternCache,
    ) -> GroupSystem<'_> {
        if self.topology.bodies_by_block.get(group).len() == 1 {
            GroupSystem::Temporary(self.compile_groups(model, state, &[group], patterns))
        } else {
            GroupSystem::Cached(self.get_maximal_system(model, state, group))
        }
    }
}

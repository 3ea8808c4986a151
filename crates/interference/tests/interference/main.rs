//! Interference checks, compared with closed forms, direct Boolean operations and dense sampling.

mod contact_stop;
mod continuous;
mod discrete;
mod random;
mod scenes;
mod thread_zones;

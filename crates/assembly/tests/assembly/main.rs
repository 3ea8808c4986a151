//! The assembly crate, through its public interface.

mod diagnosis;
mod helpers;
mod mates;
mod mechanisms;
mod motion;
mod oracle;
mod properties;
mod random;
mod structure;

//! Assembly documents.

mod body;
mod enum_names;
mod feature;
mod items;
mod joint;
mod mate;
mod naming;
mod part;
mod relation;
mod step;

pub(super) use body::AssemblyBody;
pub use body::AssemblyDocument;
pub use naming::{MeshNamer, item_name, target_name};
pub use step::AssemblyStep;

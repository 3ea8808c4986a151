//! Serialises the assembly's enums by the names that the assembly crate gives their variants.

use mateline_assembly::{Align, JointType, MateType, Role, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

fn list_names<T: VariantArray + Copy + Into<&'static str>>() -> Vec<&'static str> {
    T::VARIANTS.iter().map(|&variant| variant.into()).collect()
}

/// Returns the variant called `name`. `what` names the enum in the error.
fn parse_name<T: VariantArray + Copy + Into<&'static str>>(what: &str, name: &str) -> Result<T, String> {
    let variant = T::VARIANTS.iter().copied().find(|&variant| variant.into() == name);
    variant.ok_or_else(|| format!("unknown {what} {name:?}; it is one of {}", list_names::<T>().join(", ")))
}

macro_rules! define_name {
    ($(#[$attribute:meta])* $name:ident($type:ty), $what:literal) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "String", into = "&str")]
        #[schemars(inline, extend("enum" = list_names::<$type>()))]
        pub struct $name(pub $type);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(name: String) -> Result<Self, String> {
                parse_name($what, &name).map(Self)
            }
        }

        impl From<$name> for &str {
            fn from(name: $name) -> Self {
                name.0.into()
            }
        }
    };
}

define_name!(JointTypeName(JointType), "type of joint");
define_name!(MateTypeName(MateType), "type of mate");
define_name!(AlignName(Align), "align");
define_name!(
    #[derive(Hash)]
    ValueName(Value),
    "value"
);
define_name!(
    #[derive(Default)]
    RoleName(Role),
    "role"
);

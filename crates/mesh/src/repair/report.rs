//! Repair statistics.

use std::fmt;
use std::ops::AddAssign;

/// Declares [`RepairReport`] with the operations that visit every field, so that the fields are listed once.
macro_rules! declare_report {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// Counts of the changes that a repair made, and of the defects that remain.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct RepairReport {
            $($(#[$doc])* pub $field: usize,)*
        }

        impl RepairReport {
            /// Returns the name and the value of each field.
            pub fn counts(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
                [$((stringify!($field), self.$field)),*].into_iter()
            }
        }

        impl AddAssign for RepairReport {
            fn add_assign(&mut self, other: Self) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

declare_report! {
    /// The number of vertices that were merged into another.
    welded_vertices,
    /// The number of duplicate or degenerate triangles that were removed.
    dropped_triangles,
    /// The number of triangles whose winding order was reversed.
    flipped_triangles,
    /// The number of zero-width cracks, such as T-junctions, that were closed.
    closed_seams,
    /// The number of closed shells.
    shells,
    /// The number of triangles that belong to no closed shell.
    open_triangles,
}

impl RepairReport {
    /// Returns whether the mesh had at most one shell and needed no repair.
    pub fn is_clean(&self) -> bool {
        *self == Self { shells: self.shells.min(1), ..Self::default() }
    }
}

impl fmt::Display for RepairReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.welded_vertices, "vertices welded"),
            (self.dropped_triangles, "triangles dropped"),
            (self.flipped_triangles, "triangles flipped"),
            (self.closed_seams, "seams closed"),
            (if self.shells > 1 { self.shells } else { 0 }, "shells"),
            (self.open_triangles, "open triangles"),
        ];
        let phrases: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, label)| format!("{count} {label}")).collect();
        formatter.write_str(&if phrases.is_empty() { "nothing to repair".into() } else { phrases.join(", ") })
    }
}

//! The little in which R and Python differ. Both have the arithmetic operators, `sum`, `min` and `max`, and each preamble
//! defines the same few helpers.

pub struct Language {
    /// Reads the rows, and stops unless they are those of the analysis `{stamp}`.
    pub preamble: &'static str,
    pub assign: &'static str,
    /// What stands before and after a list of numbers.
    pub vector: [&'static str; 2],
}

pub const R: Language = Language { preamble: include_str!("preamble.R"), assign: "<-", vector: ["c(", ")"] };
pub const PYTHON: Language =
    Language { preamble: include_str!("preamble.py"), assign: "=", vector: ["np.array([", "])"] };

//! The published sources that a report cites.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Citation {
    /// As it stands in a sentence.
    pub short: &'static str,
    pub full: &'static str,
}

impl Citation {
    pub const fn new(short: &'static str, full: &'static str) -> Self {
        Self { short, full }
    }
}

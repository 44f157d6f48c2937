//! What a file says about a column besides its values.

use crate::numeric::rank::sort_by_number;
use crate::table::cell::{fold, number};

#[derive(Default)]
pub struct Coding {
    /// The variable label.
    pub label: Option<String>,
    /// A factor's levels.
    pub order: Vec<String>,
    /// Whether it is a factor, or all its values have labels.
    pub is_category: bool,
    /// By rising code.
    pub(super) value_labels: Vec<(f64, String)>,
}

impl Coding {
    pub fn set_value_labels(&mut self, mut labels: Vec<(f64, String)>) {
        labels.retain(|(code, label)| !code.is_nan() && !label.is_empty());
        // Codes that share a label are still different levels.
        labels.sort_by(|left, right| left.1.cmp(&right.1));
        for shared in labels.chunk_by_mut(|left, right| left.1 == right.1).filter(|run| run.len() > 1) {
            shared.iter_mut().for_each(|(code, label)| *label += &format!(" ({})", number::format(*code)));
        }
        sort_by_number(&mut labels, |label| label.0);
        self.value_labels = labels;
    }

    pub fn label_of(&self, value: f64) -> Option<&str> {
        let next = self.value_labels.get(self.value_labels.partition_point(|(code, _)| *code < value))?;
        (next.0 == value).then_some(&next.1)
    }

    pub fn code_of(&self, text: &str) -> Option<f64> {
        let find = |is_it: &dyn Fn(&str) -> bool| self.value_labels.iter().find(|(_, label)| is_it(label));
        let folded = fold(text);
        // A label such as "1" must not hide the code 1.
        let found = find(&|label| label == text).or_else(|| find(&|label| fold(label) == folded));
        found.map(|(code, _)| *code).filter(|_| number::plain(text, Some(number::POINT)).is_none())
    }
}

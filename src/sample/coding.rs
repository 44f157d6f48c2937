//! Covariates to the model's columns.

use super::plan::Term;
use super::{Category, Covariate, Covariates};
use crate::notice::Notice;
use crate::numeric::summary::mean;
use crate::numeric::vector::gather;
use crate::table::{Content, GAP, Levels, MAX_MODEL_CELLS, MAX_MODEL_COLUMNS, ROWS_PER_LEVEL, TableError, cell_count};
use crate::words::{counted_rows, listed};
use std::rc::Rc;

#[derive(Default)]
pub struct Coded {
    pub covariates: Covariates,
    pub names: Vec<String>,
    pub notices: Vec<Notice>,
}

/// A covariate that has been checked and measured, but has taken little memory yet.
struct Draft<'a> {
    term: &'a Term<'a>,
    values: Values,
    gaps: usize,
}

enum Values {
    /// All rows of the table.
    Numbers(Rc<Vec<f64>>),
    Levels(Levels),
}

pub fn code(terms: &[Term], rows: &[u32]) -> Result<Coded, TableError> {
    let (mut drafts, mut empty, mut width) = (Vec::new(), Vec::new(), 0);
    for term in terms {
        match Draft::new(term, rows) {
            Err(TableError::EmptyColumn { column }) if !term.choice.is_named => empty.push(column),
            draft => {
                let draft = draft?;
                width += draft.width();
                drafts.push(draft);
            }
        }
        let cause = || {
            let widest = drafts.iter().max_by_key(|draft| draft.width()).filter(|draft| draft.width() > 20);
            widest.map_or_else(String::new, |draft| {
                format!(": \"{}\" alone makes {} columns", draft.term.source.name(), draft.width())
            })
        };
        if width > MAX_MODEL_COLUMNS {
            return Err(TableError::TooManyModelColumns { cause: cause() });
        }
        if cell_count(rows.len(), width) > MAX_MODEL_CELLS {
            return Err(TableError::TooManyModelCells { rows: rows.len(), columns: width, cause: cause() });
        }
    }
    let mut coded = Coded { notices: notices(&drafts, &empty), ..Coded::default() };
    for draft in drafts {
        coded.names.push(draft.term.source.full_name().to_owned());
        match &draft.values {
            Values::Numbers(values) => draft.add_numbers(values, rows, &mut coded.covariates)?,
            Values::Levels(levels) => draft.add_levels(levels, &mut coded.covariates),
        }
    }
    Ok(coded)
}

impl<'a> Draft<'a> {
    fn new(term: &'a Term<'a>, rows: &[u32]) -> Result<Self, TableError> {
        let Term { source, choice } = term;
        let is_categorical = choice.is_categorical || (source.content() == Content::Labels && !choice.is_squared);
        if is_categorical && !choice.is_categorical {
            source.check_for_measurements()?;
        }
        let values = match (is_categorical, choice.is_squared) {
            (true, _) => Values::Levels(source.levels(rows)?),
            (false, true) => Values::Numbers(source.numbers()?),
            (false, false) => Values::Numbers(source.covariate_numbers()?),
        };
        let gaps = match &values {
            _ if source.gap_count() == 0 => 0,
            Values::Numbers(values) => rows.iter().filter(|&&row| values[row as usize].is_nan()).count(),
            Values::Levels(levels) => levels.codes.iter().filter(|&&code| code == GAP).count(),
        };
        if gaps == rows.len() {
            Err(TableError::EmptyColumn { column: source.name() })
        } else {
            Ok(Self { term, values, gaps })
        }
    }

    fn width(&self) -> usize {
        let own = match &self.values {
            Values::Numbers(_) => 1 + usize::from(self.term.choice.is_squared),
            Values::Levels(levels) => levels.labels.len() - 1,
        };
        own + usize::from(self.gaps > 0)
    }

    fn add_numbers(&self, all: &Rc<Vec<f64>>, rows: &[u32], covariates: &mut Covariates) -> Result<(), TableError> {
        let name = self.term.source.full_name();
        let mut values = if rows.len() == all.len() { Rc::clone(all) } else { Rc::new(gather(all, rows)) };
        self.term.source.check_size(&values, rows)?;
        let indicator = (self.gaps > 0).then(|| values.iter().map(|value| f64::from(value.is_nan())).collect());
        if self.gaps > 0 {
            fill_with_median(Rc::make_mut(&mut values).as_mut_slice());
        }
        let square = self.term.choice.is_squared.then(|| {
            let centre = mean(&values);
            values.iter().map(|value| (value - centre) * (value - centre)).collect()
        });
        covariates.columns.push(Covariate { name: name.to_owned(), values });
        covariates.columns.extend(square.map(|square| Covariate::new(format!("{name}²"), square)));
        covariates.columns.extend(indicator.map(|indicator| Covariate::new(format!("{name} (missing)"), indicator)));
        Ok(())
    }

    fn add_levels(&self, levels: &Levels, covariates: &mut Covariates) {
        let (name, start) = (self.term.source.full_name(), covariates.columns.len());
        let named = |label: &String| format!("{name} = {label}");
        let gap = (self.gaps > 0).then(|| (format!("{name} (missing)"), GAP));
        for (name, level) in levels.labels.iter().map(named).zip(0..).skip(1).chain(gap) {
            covariates.columns.push(Covariate::new(name, indicator(&levels.codes, level)));
        }
        if covariates.columns.len() > start {
            let (reference_name, columns) = (named(&levels.labels[0]), start..covariates.columns.len());
            covariates.categories.push(Category { name: name.to_owned(), reference_name, columns });
        }
    }
}

#[inline(never)]
fn indicator(codes: &[u32], level: u32) -> Vec<f64> {
    codes.iter().map(|&code| f64::from(code == level)).collect()
}

/// The lower median is one of the column's own values, so a 0/1 column stays 0/1.
fn fill_with_median(values: &mut [f64]) {
    let mut present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let middle = (present.len() - 1) / 2;
    let median = *present.select_nth_unstable_by(middle, f64::total_cmp).1;
    values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = median);
}

fn notices(drafts: &[Draft], empty: &[String]) -> Vec<Notice> {
    let names = |test: fn(&Draft) -> bool| -> Vec<&str> {
        drafts.iter().filter(|draft| test(draft)).map(|draft| draft.term.source.full_name()).collect()
    };
    let mut notices = Vec::new();
    if let Some(worst) = drafts.iter().filter(|draft| draft.gaps > 0).max_by_key(|draft| draft.gaps) {
        let with_gaps = names(|draft| draft.gaps > 0);
        let count = format!("{}{}", if with_gaps.len() > 1 { "up to " } else { "" }, counted_rows(worst.gaps));
        let message = format!(
            "Values are missing from {} in {count}. Those rows stay: a missing number is filled with the median \
             and marked in an indicator column, and a missing category is a level of its own.",
            listed(&with_gaps)
        );
        notices.push(Notice::new("missing-covariate", message));
    }
    if !empty.is_empty() {
        notices.push(Notice::new("empty-column", format!("Left out for having no values: {}.", listed(empty))));
    }
    let thin = names(|draft| matches!(&draft.values, Values::Levels(levels) if levels.are_thin()));
    if !thin.is_empty() {
        let message = format!(
            "The categories of {} hold fewer than {ROWS_PER_LEVEL} rows each on average, so they are hardly adjusted for. \
             Merge them if they matter.",
            listed(&thin)
        );
        notices.push(Notice::new("thin-category", message));
    }
    let short_years = names(|draft| matches!(draft.values, Values::Numbers(_)) && draft.term.source.has_short_years());
    if !short_years.is_empty() {
        let message = format!("Two-digit years in {} were read as 1930 to 2029.", listed(&short_years));
        notices.push(Notice::new("two-digit-year", message));
    }
    notices
}

//! Covariates to the model's columns.

use super::casting::{Casting, Term};
use super::{Covariates, ModelColumn, Variable};
use crate::notice::Notice;
use crate::numeric::summary::{extent, is_binary, mean};
use crate::numeric::vector::gather;
use crate::table::{Content, GAP, Levels, MAX_MODEL_CELLS, MAX_MODEL_COLUMNS, ROWS_PER_LEVEL, TableError, cell_count};
use crate::words::{counted_rows, listed};
use std::ops::Range;
use std::rc::Rc;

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

pub fn code(casting: &Casting, rows: &[u32]) -> Result<(Covariates, Vec<Notice>), TableError> {
    let (mut drafts, mut empty, mut width) = (Vec::new(), Vec::new(), 0);
    for term in &casting.terms {
        match Draft::new(term, rows) {
            Err(TableError::EmptyColumn { column }) if !term.form.is_named => empty.push(column),
            draft => {
                let draft = draft?;
                width += draft.width();
                drafts.push(draft);
            }
        }
        check_width(&drafts, width, rows.len())?;
    }
    let (mut covariates, mut notices) = (Covariates::default(), notices(&drafts, &empty));
    for draft in &drafts {
        match &draft.values {
            Values::Numbers(values) => draft.add_numbers(values, rows, &mut covariates)?,
            Values::Levels(levels) => draft.add_levels(levels, &mut covariates),
        }
    }
    for pair in &casting.products {
        let place = |term: usize| drafts.iter().position(|draft| std::ptr::eq(draft.term, &casting.terms[term]));
        let [left, right] = pair.map(|term| place(term).map_or(0..0, |at| covariates.variables[at].columns.clone()));
        check_width(&drafts, covariates.columns.len() + left.len() * right.len(), rows.len())?;
        for (left, right) in left.flat_map(|left| right.clone().map(move |right| (left, right))) {
            covariates.columns.push(product(&covariates.columns[left], &covariates.columns[right]));
        }
    }
    notices.extend(constant_notice(&drafts, &covariates));
    Ok((covariates, notices))
}

fn check_width(drafts: &[Draft], width: usize, rows: usize) -> Result<(), TableError> {
    let cause = || {
        let widest = drafts.iter().max_by_key(|draft| draft.width()).filter(|draft| draft.width() > 20);
        widest.map_or_else(String::new, |draft| {
            format!(": \"{}\" alone makes {} columns", draft.term.source.name(), draft.width())
        })
    };
    match width {
        _ if width > MAX_MODEL_COLUMNS => Err(TableError::TooManyModelColumns { cause: cause() }),
        _ if cell_count(rows, width) > MAX_MODEL_CELLS => {
            Err(TableError::TooManyModelCells { rows, columns: width, cause: cause() })
        }
        _ => Ok(()),
    }
}

/// Numbers are centred first, which keeps their digits. A 0/1 column keeps its zeros.
fn product(left: &ModelColumn, right: &ModelColumn) -> ModelColumn {
    let [x0, y0] = [left, right].map(|column| if is_binary(&column.values) { 0.0 } else { mean(&column.values) });
    let values = left.values.iter().zip(right.values.iter()).map(|(x, y)| (x - x0) * (y - y0));
    ModelColumn::new(format!("{} × {}", left.name, right.name), values.collect())
}

fn constant_notice(drafts: &[Draft], covariates: &Covariates) -> Option<Notice> {
    let varies = |column: usize| Some(extent(&covariates.columns[column].values)).is_some_and(|(low, high)| low < high);
    let named = drafts.iter().zip(&covariates.variables).filter(|(draft, _)| draft.term.form.is_named);
    let constant = named.filter(|(_, variable)| variable.gaps.is_none() && !variable.columns.clone().any(varies));
    let names: Vec<&String> = constant.map(|(_, variable)| &variable.name).collect();
    let message = format!("Not adjusted for, having one value in every row used: {}.", listed(&names));
    (!names.is_empty()).then(|| Notice::new("constant-covariate", message))
}

impl<'a> Draft<'a> {
    fn new(term: &'a Term<'a>, rows: &[u32]) -> Result<Self, TableError> {
        let Term { source, form } = term;
        let is_categorical = form.is_categorical || (source.content() == Content::Labels && !form.is_squared);
        if is_categorical && !form.is_categorical {
            source.check_for_measurements()?;
        }
        let values = match (is_categorical, form.is_squared) {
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
            Values::Numbers(_) => 1 + usize::from(self.term.form.is_squared),
            Values::Levels(levels) => levels.labels.len() - 1,
        };
        own + usize::from(self.gaps > 0)
    }

    fn add_numbers(&self, all: &Rc<Vec<f64>>, rows: &[u32], covariates: &mut Covariates) -> Result<(), TableError> {
        let (name, start) = (self.term.source.label(), covariates.columns.len());
        let mut values = if rows.len() == all.len() { Rc::clone(all) } else { Rc::new(gather(all, rows)) };
        self.term.source.check_size(&values, rows)?;
        let indicator = (self.gaps > 0).then(|| values.iter().map(|value| f64::from(value.is_nan())).collect());
        if self.gaps > 0 {
            fill_with_median(Rc::make_mut(&mut values).as_mut_slice());
        }
        let square = self.term.form.is_squared.then(|| {
            let centre = mean(&values);
            values.iter().map(|value| (value - centre) * (value - centre)).collect()
        });
        covariates.columns.push(ModelColumn { name: name.to_owned(), values });
        covariates.columns.extend(square.map(|square| ModelColumn::new(format!("{name}²"), square)));
        covariates.columns.extend(indicator.map(|indicator| ModelColumn::new(format!("{name} (missing)"), indicator)));
        self.add_variable(Vec::new(), start..start + 1, covariates);
        Ok(())
    }

    fn add_levels(&self, levels: &Levels, covariates: &mut Covariates) {
        let (name, start) = (self.term.source.label(), covariates.columns.len());
        let named = |label: &String| format!("{name} = {label}");
        let gap = (self.gaps > 0).then(|| (format!("{name} (missing)"), GAP));
        for (name, level) in levels.labels.iter().map(named).zip(0..).skip(1).chain(gap) {
            covariates.columns.push(ModelColumn::new(name, indicator(&levels.codes, level)));
        }
        self.add_variable(levels.labels.clone(), start..start + levels.labels.len() - 1, covariates);
    }

    fn add_variable(&self, levels: Vec<String>, columns: Range<usize>, covariates: &mut Covariates) {
        let (source, gaps) = (&self.term.source, (self.gaps > 0).then(|| covariates.columns.len() - 1));
        let (name, label) = (source.full_name().to_owned(), source.label().to_owned());
        covariates.variables.push(Variable { name, label, levels, columns, gaps });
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

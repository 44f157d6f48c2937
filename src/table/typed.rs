//! The columns of a file that states their types.

use super::cell::number::POINT;
use super::cell::{composed, trim};
use super::column::{Coding, ColumnBuilder};
use super::layout::{Decimal, RowNumbers};
use super::names::Heading;
use super::read::Draft;
use super::{ReadOptions, TableError};
use crate::notice::Notice;
use crate::words::listed;
use postcal_frame::{Column, Kind};

pub fn read(columns: Vec<Column>, options: &ReadOptions) -> Result<Draft, TableError> {
    let (nested, columns): (Vec<_>, Vec<_>) =
        columns.into_iter().partition(|column| matches!(column.kind, Kind::Nested));
    let rows = columns.first().map_or(0, |column| column.values.len());
    if rows == 0 || columns.iter().any(|column| column.values.len() != rows) {
        return Err(TableError::Empty);
    }
    let notice = (!nested.is_empty()).then(|| {
        let names: Vec<&str> = nested.iter().map(|column| column.name.as_str()).collect();
        Notice::new("columns-skipped", format!("Not read, since a cell is not one number or text: {}.", listed(&names)))
    });
    let headings =
        columns.iter().map(|column| Heading { name: trim(&column.name).to_owned(), ..Heading::default() }).collect();
    let builders = columns.into_iter().map(|column| builder(column, options)).collect();
    Ok(Draft { headings, builders, row_numbers: RowNumbers::consecutive(rows), notices: Vec::from_iter(notice) })
}

fn builder(Column { label, kind, values, .. }: Column, options: &ReadOptions) -> ColumnBuilder {
    let tidy = |text: &str| composed(trim(text)).into_owned();
    let mut coding = Coding::default();
    coding.label = Some(tidy(&label)).filter(|label| !label.is_empty());
    // Numbers that were stored as text are read as they would be in a comma-separated file.
    let of_texts = |texts: &[String]| {
        let chosen = options.decimal.map(|mark| mark as u8);
        let mut builder =
            ColumnBuilder::new(values.len(), Decimal { chosen, likely: None, plain: chosen.or(Some(POINT)) });
        let text = |&position: &f64| texts.get(position as usize).filter(|_| !position.is_nan());
        values.iter().for_each(|position| builder.push_text(text(position).map_or("", String::as_str)));
        builder
    };
    let builder = match kind {
        Kind::Texts(texts) => of_texts(&texts),
        Kind::Factor(levels) => {
            (coding.order, coding.is_category) = (levels.iter().map(|level| tidy(level)).collect(), true);
            of_texts(&levels)
        }
        Kind::Numbers(labels) => {
            coding.set_value_labels(labels.iter().map(|(code, label)| (*code, tidy(label))).collect());
            ColumnBuilder::of_numbers(values)
        }
        Kind::Dates | Kind::Nested => ColumnBuilder::of_dates(values),
    };
    builder.with_coding(coding)
}

//! The data frames in R's .rds and .rda files.

mod kinds;
mod stream;

use crate::Result;
use crate::columns::{DAY_1970, Draft, Meaning, SECONDS_PER_DAY, choose, count_text, nested};
use crate::encoding::decode_columns;
use encoding_rs::Encoding;
use postcal_frame::limits::check_shape;
use postcal_frame::{Column, Contents, Failure, Kind};
use stream::{Data, Object, Stream};

const NO_FRAME: &str = "an R file without a data frame. In R, save one with saveRDS(as.data.frame(x), \"data.rds\")";

pub fn read(bytes: &[u8], wanted: Option<&str>, encoding: Option<&'static Encoding>) -> Result<Contents> {
    let root = Stream::read(bytes)?;
    let mut frames: Vec<(String, Object)> =
        if root.is_a("data.frame") { vec![(String::new(), root)] } else { root.into_members() };
    frames.retain(|(_, object)| object.is_a("data.frame"));
    if frames.is_empty() {
        return Err(Failure::Unsupported(NO_FRAME.to_owned()));
    }
    let sizes: Vec<_> =
        frames.iter().map(|(name, frame)| (name.clone(), frame.row_count().saturating_mul(frame.len()))).collect();
    let (name, frame) = frames.swap_remove(choose(&sizes, wanted)?);
    let rows = frame.row_count();
    check_shape(rows as u64, frame.len())?;
    let columns = frame.into_members().into_iter().map(|(name, vector)| column(&name, vector, rows));
    let sheets = sizes.into_iter().map(|(name, _)| name).filter(|name| !name.is_empty()).collect();
    let sheet = Some(name).filter(|name| !name.is_empty());
    Ok(Contents { sheets, sheet, ..decode_columns(columns.collect::<Result<_>>()?, encoding) })
}

fn column(name: &str, mut vector: Object, rows: usize) -> Result<Column> {
    if vector.len() != rows {
        return Ok(nested(name));
    }
    let label = vector.texts("label").next().unwrap_or_default().to_owned();
    let meaning = meaning(&vector);
    let data = std::mem::take(&mut vector.data);
    if let Data::Texts(texts) = &data {
        let mut draft = Draft::with_capacity(rows);
        texts.iter().try_for_each(|text| draft.push_text(text.as_deref().unwrap_or_default()))?;
        return Ok(draft.finish(name, &label, meaning));
    }
    let Some(mut values) = data.into_numbers()? else { return Ok(nested(name)) };
    if vector.is_a("factor") {
        let levels: Vec<String> = vector.texts("levels").map(str::to_owned).collect();
        for value in values.iter_mut().filter(|value| !value.is_nan()) {
            *value -= 1.0;
            count_text(levels.get(*value as usize).ok_or_else(|| Failure::damaged("a factor lacks a level"))?.len())?;
        }
        return Ok(Column { name: name.to_owned(), label, kind: Kind::Factor(levels), values });
    }
    if vector.is_a("integer64") {
        let integers =
            values.iter().map(|value| Some(value.to_bits() as i64).filter(|&value| value != i64::MIN).map(i128::from));
        return Ok(Draft::of_integers(&integers.collect::<Vec<_>>())?.finish(name, &label, meaning));
    }
    // haven keeps SPSS's declared gaps as values.
    let (codes, range) = (vector.numbers("na_values"), vector.numbers("na_range"));
    let is_gap =
        |value: &&mut f64| codes.contains(value) || matches!(*range, [low, high] if (low..=high).contains(&**value));
    values.iter_mut().filter(is_gap).for_each(|value| *value = f64::NAN);
    Ok(Draft::from(values).finish(name, &label, meaning))
}

fn meaning(vector: &Object) -> Meaning {
    match vector.attribute("labels") {
        _ if matches!(vector.data, Data::Logicals(_)) => Meaning::Truths,
        _ if vector.is_a("Date") => Meaning::Moments { per_day: 1.0, first_day: DAY_1970 },
        _ if vector.is_a("POSIXct") => Meaning::Moments { per_day: SECONDS_PER_DAY, first_day: DAY_1970 },
        Some(labels) => Meaning::Labelled(
            vector.numbers("labels").iter().copied().zip(labels.texts("names").map(str::to_owned)).collect(),
        ),
        None => Meaning::Amounts,
    }
}

impl Object {
    fn attribute(&self, name: &str) -> Option<&Object> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    fn texts(&self, attribute: &str) -> impl Iterator<Item = &str> {
        let texts = if let Some(Object { data: Data::Texts(texts), .. }) = self.attribute(attribute) {
            &texts[..]
        } else {
            &[]
        };
        texts.iter().map(|text| text.as_deref().unwrap_or_default())
    }

    fn numbers(&self, attribute: &str) -> &[f64] {
        if let Some(Object { data: Data::Numbers(numbers), .. }) = self.attribute(attribute) { numbers } else { &[] }
    }

    fn is_a(&self, class: &str) -> bool {
        self.texts("class").any(|own| own == class)
    }

    fn len(&self) -> usize {
        match &self.data {
            Data::Logicals(values) | Data::Numbers(values) => values.len(),
            Data::Sequence { length, .. } => *length,
            Data::Texts(texts) => texts.len(),
            Data::List(items) => items.len(),
            Data::Other | Data::Symbol(_) | Data::Pairs(_) => 0,
        }
    }

    /// Rows without names of their own are stored as NA and their count.
    fn row_count(&self) -> usize {
        match self.numbers("row.names") {
            [gap, count] if gap.is_nan() => count.abs() as usize,
            _ => self.attribute("row.names").map_or(0, Object::len),
        }
    }

    /// The objects of a workspace, the items of a list, or the columns of a data frame.
    fn into_members(self) -> Vec<(String, Object)> {
        let names: Vec<String> = self.texts("names").map(str::to_owned).collect();
        match self.data {
            Data::Pairs(pairs) => pairs,
            Data::List(items) => names.into_iter().chain(std::iter::repeat(String::new())).zip(items).collect(),
            _ => Vec::new(),
        }
    }
}

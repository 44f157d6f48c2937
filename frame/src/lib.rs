//! What passes between postcal and its second module, which reads every file that is not UTF-8 text.

mod format;
pub mod limits;

pub use format::Format;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Of a workbook, or of a file that holds several tables.
    pub sheet: Option<String>,
    /// A WHATWG label.
    pub encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub body: Body,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// Set where the file does not state its encoding, and it is not UTF-8.
    pub guessed_encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Body {
    Text(String),
    Sheet(Sheet),
    Columns(Vec<Column>),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Sheet {
    /// The filled ones, row by row.
    pub cells: Vec<Cell>,
    pub hidden_rows: Vec<std::ops::Range<u32>>,
}

/// Rows and columns count from 0.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    pub value: Value,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    /// Days since 30 December 1899.
    Date(f64),
    Text(String),
    /// A formula whose result was never stored.
    Uncalculated,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// Empty if it has none.
    pub label: String,
    pub kind: Kind,
    /// NaN in the gaps. They travel apart from the rest, as plain memory.
    #[serde(skip)]
    pub values: Vec<f64>,
}

/// What a column's values mean.
#[derive(Serialize, Deserialize)]
pub enum Kind {
    /// With the labels of those that have one.
    Numbers(Vec<(f64, String)>),
    /// Days since 30 December 1899.
    Dates,
    /// Positions in this list.
    Texts(Vec<String>),
    /// The same, for texts that are categories in this order.
    Factor(Vec<String>),
    /// Lists, matrices or raw bytes. It has no values.
    Nested,
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    Damaged(String),
    /// What the file is, and how to convert it.
    Unsupported(String),
    NotATable,
    Empty,
    UnknownSheet(Vec<String>),
    UnknownEncoding,
    TooManyBytes,
    TooManyRows,
    TooManyColumns,
    TooManyCells,
}

impl From<Body> for Contents {
    fn from(body: Body) -> Self {
        Self { body, sheets: Vec::new(), sheet: None, guessed_encoding: None }
    }
}

/// Whatever a library finds wrong with a file.
impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Failure {
    pub fn damaged(reason: &str) -> Self {
        Self::Damaged(reason.to_owned())
    }
}

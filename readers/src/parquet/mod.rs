//! Parquet.

mod pages;

use crate::columns::{DAY_1970, Draft, Meaning, SECONDS_PER_DAY, check_row_count, nested};
use crate::{Result, memory};
use bytes::Bytes;
use parquet::basic::{Compression, ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{self as stored, DataType};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescPtr;
use postcal_frame::limits::{check_shape, check_unpacked_size};
use postcal_frame::{Body, Column, Contents, Failure};
use std::sync::Arc;

const BATCH_ROWS: usize = 4096;
const RARE_CODEC: &str = "a Parquet file packed with Brotli or LZO. In Python, convert it with pandas.read_parquet(file).to_parquet(\"data.parquet\")";

pub fn read(bytes: Vec<u8>) -> Result<Contents> {
    let file = Arc::new(Bytes::from(bytes));
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&*file)?;
    let (schema, rows) = (metadata.file_metadata().schema_descr(), u64::try_from(metadata.file_metadata().num_rows())?);
    check_shape(rows, schema.num_columns())?;
    let chunks = || metadata.row_groups().iter().flat_map(|group| group.columns());
    let size = chunks().fold(0, |sum: u64, chunk| sum.saturating_add(chunk.uncompressed_size() as u64));
    check_unpacked_size(size)?;
    memory::expect(size as usize);
    if chunks().any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO)) {
        return Err(Failure::Unsupported(RARE_CODEC.to_owned()));
    }
    let field = |(index, column): (usize, &ColumnDescPtr)| Field {
        file: &file,
        metadata: &metadata,
        index,
        column: column.clone(),
        rows: rows as usize,
    };
    Ok(Body::Columns(schema.columns().iter().enumerate().map(|each| field(each).read()).collect::<Result<_>>()?).into())
}

struct Field<'a> {
    file: &'a Arc<Bytes>,
    metadata: &'a ParquetMetaData,
    index: usize,
    column: ColumnDescPtr,
    rows: usize,
}

impl Field<'_> {
    fn read(&self) -> Result<Column> {
        let (column, name) = (&self.column, self.column.path().string());
        let logical = column.logical_type_ref();
        let is_decimal = column.converted_type() == ConvertedType::DECIMAL;
        let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        let meaning = self.meaning();
        let unit: f64 = format!("1e{}", if is_decimal { column.type_scale() } else { 0 }).parse()?;
        let decimal = |bytes: &[u8]| {
            let sign = if bytes.first().is_some_and(|&byte| byte > 0x7f) { -1 } else { 0 };
            bytes.iter().fold(sign, |value: i128, &byte| value << 8 | i128::from(byte)) as f64 / unit
        };
        let draft = match column.physical_type() {
            _ if column.max_rep_level() > 0 => return Ok(nested(&name)),
            Type::BOOLEAN => self.numbers::<stored::BoolType>(|&value| value.into())?,
            Type::FLOAT => self.numbers::<stored::FloatType>(|&value| value.into())?,
            Type::DOUBLE => self.numbers::<stored::DoubleType>(|&value| value)?,
            Type::INT32 if is_unsigned => self.numbers::<stored::Int32Type>(|&value| (value as u32).into())?,
            Type::INT32 => self.numbers::<stored::Int32Type>(|&value| f64::from(value) / unit)?,
            Type::INT64 if is_decimal || !matches!(meaning, Meaning::Amounts) => {
                self.numbers::<stored::Int64Type>(|&value| value as f64 / unit)?
            }
            Type::INT64 => {
                let mut values = Vec::with_capacity(self.rows);
                let widen = |&value: &i64| if is_unsigned { (value as u64).into() } else { value.into() };
                self.visit::<stored::Int64Type>(|value| {
                    values.push(value.map(widen));
                    Ok(())
                })?;
                Draft::of_integers(&values)?
            }
            Type::INT96 => self.numbers::<stored::Int96Type>(|value| value.to_micros() as f64)?,
            Type::BYTE_ARRAY if is_decimal => self.numbers::<stored::ByteArrayType>(|value| decimal(value.data()))?,
            Type::BYTE_ARRAY => self.texts::<stored::ByteArrayType>(|value| String::from_utf8_lossy(value.data()))?,
            Type::FIXED_LEN_BYTE_ARRAY if is_decimal => {
                self.numbers::<stored::FixedLenByteArrayType>(|value| decimal(value.data()))?
            }
            Type::FIXED_LEN_BYTE_ARRAY if logical == Some(&LogicalType::Uuid) => self
                .texts::<stored::FixedLenByteArrayType>(|value| {
                    value.data().iter().map(|byte| format!("{byte:02x}")).collect()
                })?,
            Type::FIXED_LEN_BYTE_ARRAY => return Ok(nested(&name)),
        };
        check_row_count(draft.values.len(), self.rows as u64)?;
        // pandas stores its row labels under this name.
        Ok(draft.finish(if name.starts_with("__index_level_") { "" } else { &name }, "", meaning))
    }

    fn meaning(&self) -> Meaning {
        let ticks = |per_second: f64| Meaning::Moments { per_day: per_second * SECONDS_PER_DAY, first_day: DAY_1970 };
        match (self.column.physical_type(), self.column.converted_type(), self.column.logical_type_ref()) {
            (Type::BOOLEAN, ..) => Meaning::Truths,
            (_, ConvertedType::DATE, _) => Meaning::Moments { per_day: 1.0, first_day: DAY_1970 },
            (_, _, Some(LogicalType::Timestamp(timestamp))) => ticks(match timestamp.unit {
                TimeUnit::MILLIS => 1e3,
                TimeUnit::MICROS => 1e6,
                TimeUnit::NANOS => 1e9,
            }),
            (_, ConvertedType::TIMESTAMP_MILLIS, _) => ticks(1e3),
            (Type::INT96, ..) | (_, ConvertedType::TIMESTAMP_MICROS, _) => ticks(1e6),
            _ => Meaning::Amounts,
        }
    }

    fn numbers<T: DataType>(&self, number: impl Fn(&T::T) -> f64) -> Result<Draft> {
        let mut draft = Draft::with_capacity(self.rows);
        self.visit::<T>(|value| {
            draft.push(value.map(&number));
            Ok(())
        })?;
        Ok(draft)
    }

    fn texts<T: DataType>(&self, text: impl Fn(&T::T) -> std::borrow::Cow<str>) -> Result<Draft> {
        let mut draft = Draft::with_capacity(self.rows);
        self.visit::<T>(|value| draft.push_text(&value.map(&text).unwrap_or_default()))?;
        Ok(draft)
    }

    /// Every row's value in turn, or `None` for a null.
    fn visit<T: DataType>(&self, mut take: impl FnMut(Option<&T::T>) -> Result<()>) -> Result<()> {
        let (mut levels, mut values, mut rows) = (Vec::new(), Vec::new(), 0);
        for group in self.metadata.row_groups() {
            let pages = pages::open(self.file, group.column(self.index), group.num_rows() as usize)?;
            let mut reader = ColumnReaderImpl::<T>::new(self.column.clone(), pages);
            while let (count @ 1.., ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values)? {
                rows += count;
                if rows > self.rows {
                    return Err(Failure::damaged("it holds more rows than it states"));
                }
                if values.len() == count {
                    values.iter().try_for_each(|value| take(Some(value)))?;
                } else {
                    let (mut present, full) = (values.iter(), self.column.max_def_level());
                    levels.iter().try_for_each(|&level| take(if level == full { present.next() } else { None }))?;
                }
                levels.clear();
                values.clear();
            }
        }
        Ok(())
    }
}

//! R's serialised objects, as "R Internals" describes them. What cannot be part of a table is passed over.

use super::kinds::*;
use crate::Result;
use crate::encoding::BYTEWISE;
use postcal_frame::Failure;
use postcal_frame::limits::check_shape;

const MOST_DEPTH: usize = 400;
const LATIN_1: i32 = 4 << 12;

#[derive(Default)]
pub struct Object {
    pub data: Data,
    pub attributes: Vec<(String, Object)>,
}

#[derive(Default)]
pub enum Data {
    #[default]
    Other,
    Logicals(Vec<f64>),
    Numbers(Vec<f64>),
    /// A run of numbers, not yet laid out.
    Sequence {
        length: usize,
        first: f64,
        step: f64,
    },
    /// Read [`BYTEWISE`].
    Texts(Vec<Option<String>>),
    Symbol(String),
    List(Vec<Object>),
    Pairs(Vec<(String, Object)>),
}

pub struct Stream<'a> {
    rest: &'a [u8],
    /// What later items may refer to: a symbol's name, or `None` for anything else.
    references: Vec<Option<String>>,
    depth: usize,
}

impl<'a> Stream<'a> {
    /// The one object of an .rds file, or the named objects of an .rda file.
    pub fn read(bytes: &'a [u8]) -> Result<Object> {
        let mut stream = Self { rest: bytes, references: Vec::new(), depth: 0 };
        stream.take(if bytes.starts_with(b"RD") { 7 } else { 2 })?;
        let version = stream.integer()?;
        stream.take(8)?;
        if version > 2 {
            stream.sized(1)?;
        }
        stream.object()
    }

    fn take(&mut self, size: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..size).ok_or_else(|| Failure::damaged("its end is missing"))
    }

    fn integer(&mut self) -> Result<i32> {
        Ok(i32::from_be_bytes(self.take(4)?.try_into()?))
    }

    /// A count, and then that many items of this size.
    fn sized(&mut self, item_size: usize) -> Result<&'a [u8]> {
        let count = usize::try_from(self.integer()?)?;
        self.take(count.saturating_mul(item_size))
    }

    fn counted<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..usize::try_from(self.integer()?)?).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Result<Option<String>> {
        let flags = self.integer()?;
        let Ok(size) = usize::try_from(self.integer()?) else { return Ok(None) };
        let text = BYTEWISE.decode_without_bom_handling(self.take(size)?).0;
        // A text marked as Latin-1 joins the others, which are nearly always UTF-8.
        let text = if flags & LATIN_1 == 0 {
            text
        } else {
            BYTEWISE.decode_without_bom_handling(text.as_bytes()).0.into_owned().into()
        };
        Ok(Some(text.into_owned()))
    }

    fn object(&mut self) -> Result<Object> {
        let flags = self.integer()?;
        self.nested(|stream| stream.object_with(flags))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let found = if self.depth > MOST_DEPTH { Err(Failure::damaged("it is nested too deeply")) } else { read(self) };
        self.depth -= 1;
        found
    }

    fn skip(&mut self, objects: usize) -> Result<Data> {
        (0..objects).try_for_each(|_| self.object().map(drop)).map(|()| Data::Other)
    }

    fn object_with(&mut self, flags: i32) -> Result<Object> {
        let integers = |bytes: &[u8]| {
            let values = bytes.as_chunks().0.iter().map(|&value| i32::from_be_bytes(value));
            values.map(|value| if value == i32::MIN { f64::NAN } else { value.into() }).collect()
        };
        // Environments, namespaces and pointers can be referred to again.
        if let ENVIRONMENT | POINTER | WEAK_REFERENCE | PERSISTENT..=NAMESPACE = flags & 0xff {
            self.references.push(None);
        }
        let data = match flags & 0xff {
            _ if is_pair(flags) => return Ok(Object { data: Data::Pairs(self.pairs(flags)?), attributes: Vec::new() }),
            ALTERNATIVE => return self.alternative(),
            SYMBOL => {
                let name = self.text()?.unwrap_or_default();
                self.references.push(Some(name.clone()));
                Data::Symbol(name)
            }
            REFERENCE => {
                let index = if flags >> 8 == 0 { self.integer()? } else { flags >> 8 };
                let name = self.references.get((index as usize).wrapping_sub(1)).cloned().flatten();
                return Ok(Object { data: name.map_or(Data::Other, Data::Symbol), attributes: Vec::new() });
            }
            LOGICALS => Data::Logicals(integers(self.sized(4)?)),
            INTEGERS => Data::Numbers(integers(self.sized(4)?)),
            DOUBLES => {
                Data::Numbers(self.sized(8)?.as_chunks().0.iter().map(|&value| f64::from_be_bytes(value)).collect())
            }
            TEXTS => Data::Texts(self.counted(Self::text)?),
            LIST | EXPRESSIONS => Data::List(self.counted(Self::object)?),
            ENVIRONMENT => self.integer().and_then(|_| self.skip(4))?,
            SPECIAL | BUILTIN | RAW => self.sized(1).map(|_| Data::Other)?,
            COMPLEX => self.sized(16).map(|_| Data::Other)?,
            BYTECODE => self.integer().and_then(|_| self.skip_bytecode())?,
            POINTER => self.skip(2)?,
            PERSISTENT..=NAMESPACE => self.integer().and_then(|_| self.counted(Self::text)).map(|_| Data::Other)?,
            WEAK_REFERENCE | S4 | BASE_ENVIRONMENT | EMPTY_ENVIRONMENT | BASE_NAMESPACE..=NULL => Data::Other,
            _ => return Err(Failure::damaged("it holds an unknown kind of object")),
        };
        Ok(Object { data, attributes: if has_attributes(flags) { self.attributes()? } else { Vec::new() } })
    }

    fn attributes(&mut self) -> Result<Vec<(String, Object)>> {
        Ok(if let Data::Pairs(pairs) = self.object()?.data { pairs } else { Vec::new() })
    }

    /// A linked list, which also holds calls and functions.
    fn pairs(&mut self, mut flags: i32) -> Result<Vec<(String, Object)>> {
        let mut pairs = Vec::new();
        while is_pair(flags) {
            self.skip(usize::from(has_attributes(flags)))?;
            let tag = if flags & 1 << 10 == 0 { Data::Other } else { self.object()?.data };
            pairs.push((if let Data::Symbol(name) = tag { name } else { String::new() }, self.object()?));
            flags = self.integer()?;
        }
        self.nested(|stream| stream.object_with(flags)).map(|_| pairs)
    }

    /// ALTREP: a vector that R stores as a class and a state.
    fn alternative(&mut self) -> Result<Object> {
        let first = |object: Object| match object.data {
            Data::Pairs(pairs) => pairs.into_iter().next().map(|(_, first)| first.data),
            Data::List(items) => items.into_iter().next().map(|first| first.data),
            _ => None,
        };
        let Some(Data::Symbol(class)) = first(self.object()?) else {
            return Err(Failure::damaged("a vector has no class"));
        };
        let state = self.object()?;
        let data = match (class.as_str(), &state.data) {
            ("compact_intseq" | "compact_realseq", Data::Numbers(run)) if run.len() == 3 => {
                Data::Sequence { length: run[0] as usize, first: run[1], step: run[2] }
            }
            ("deferred_string", _) => {
                let spell = |value: f64| (!value.is_nan()).then(|| value.to_string());
                let numbers = first(state).unwrap_or_default().into_numbers()?;
                numbers.map_or(Data::Other, |numbers| Data::Texts(numbers.into_iter().map(spell).collect()))
            }
            _ if class.starts_with("wrap_") => first(state).unwrap_or_default(),
            _ => Data::Other,
        };
        Ok(Object { data, attributes: self.attributes()? })
    }

    /// A saved workspace often holds compiled functions beside its tables.
    fn skip_bytecode(&mut self) -> Result<Data> {
        self.skip(1)?;
        self.counted(|stream| match stream.integer()? {
            BYTECODE => stream.nested(Self::skip_bytecode).map(drop),
            kind => stream.skip_compiled_call(kind),
        })?;
        Ok(Data::Other)
    }

    fn skip_compiled_call(&mut self, mut kind: i32) -> Result<()> {
        loop {
            match kind {
                SHARED_CALL_USE => return self.integer().map(drop),
                SHARED_CALL => drop(self.integer()?),
                PAIRS | CALL | PAIRS_WITH_ATTRIBUTES | CALL_WITH_ATTRIBUTES => {
                    self.skip(if kind > CALL { 2 } else { 1 })?;
                    let head = self.integer()?;
                    self.nested(|stream| stream.skip_compiled_call(head))?;
                }
                _ => return self.skip(1).map(drop),
            }
            kind = self.integer()?;
        }
    }
}

impl Data {
    pub fn into_numbers(self) -> Result<Option<Vec<f64>>> {
        Ok(match self {
            Self::Logicals(values) | Self::Numbers(values) => Some(values),
            Self::Sequence { length, first, step } => {
                check_shape(length as u64, 1)?;
                Some((0..length).map(|index| first + step * index as f64).collect())
            }
            _ => None,
        })
    }
}

fn is_pair(flags: i32) -> bool {
    matches!(flags & 0xff, PAIRS | CLOSURE | PROMISE | CALL | DOTS)
}

fn has_attributes(flags: i32) -> bool {
    flags & 1 << 9 != 0
}

//! The way to the second module, which reads every file that is not UTF-8 text.

use super::{ReadOptions, TableError};
use crate::words::excerpt;
use postcal_frame::{Body, Contents, Failure, Format, Request};
use std::cell::RefCell;

pub struct Reply {
    pub message: Vec<u8>,
    /// Of each column.
    pub values: Vec<Vec<f64>>,
}

/// Takes the file and the request. It gives `None` if the module trapped.
type Readers = Box<dyn Fn(&[u8], &[u8]) -> Option<Reply>>;

thread_local! {
    static READERS: RefCell<Option<Readers>> = const { RefCell::new(None) };
}

pub fn set_readers(readers: Readers) {
    READERS.set(Some(readers));
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Contents, TableError> {
    let request = Request { sheet: options.sheet.clone(), encoding: options.encoding.clone() };
    let request = postcard::to_allocvec(&request).expect("a request is plain data");
    let reply = READERS.with_borrow(|readers| Some(readers.as_ref()?(bytes, &request))).ok_or(TableError::NoReaders)?;
    decode(reply).unwrap_or(Err(Failure::damaged("its parts do not fit together"))).map_err(|failure| {
        let format = Format::of(bytes).map_or("text", Format::name);
        let given = |option: &Option<String>| option.clone().unwrap_or_default();
        match failure {
            Failure::Damaged(reason) => TableError::Damaged { format, reason: excerpt(&reason) },
            Failure::Unsupported(advice) => TableError::Unsupported(advice),
            Failure::NotATable => TableError::NotATable,
            Failure::Empty => TableError::Empty,
            Failure::UnknownSheet(known) => TableError::UnknownSheet { format, name: given(&options.sheet), known },
            Failure::UnknownEncoding => TableError::UnknownEncoding(excerpt(&given(&options.encoding))),
            Failure::TooManyBytes => TableError::TooLargeUnpacked(format),
            Failure::TooManyRows => TableError::TooManyRows,
            Failure::TooManyColumns => TableError::TooManyFileColumns,
            Failure::TooManyCells => TableError::TooManyCells,
        }
    })
}

fn decode(reply: Option<Reply>) -> Option<Result<Contents, Failure>> {
    let Reply { message, values } = reply?;
    let mut contents: Result<Contents, Failure> = postcard::from_bytes(&message).ok()?;
    if let Ok(Contents { body: Body::Columns(columns), .. }) = &mut contents {
        columns.iter_mut().zip(values).for_each(|(column, values)| column.values = values);
    }
    Some(contents)
}

//! Reads every file that is not UTF-8 text, as a module of its own that is compiled only when one is opened.
//!
//! Each file gets a new instance. If a library traps on a damaged file, only that instance is lost.
#![cfg(target_arch = "wasm32")]

mod columns;
mod encoding;
mod host;
mod memory;
mod parquet;
mod r;
mod sas;
mod spss;
mod stata;
mod workbook;

use postcal_frame::limits::{MAX_BYTES, check_unpacked_size};
use postcal_frame::{Contents, Failure, Format, Request};
use std::io::Read;

type Result<T> = std::result::Result<T, Failure>;

fn read(bytes: Vec<u8>, request: &Request) -> Result<Contents> {
    memory::expect(MAX_BYTES / 8);
    let bytes = match Format::of(&bytes) {
        Some(Format::Gzip) => unpack(flate2::read::MultiGzDecoder::new(&bytes[..]))?,
        Some(Format::Bzip2) => unpack(bzip2::read::MultiBzDecoder::new(&bytes[..]))?,
        Some(Format::Xz) => unpack(lzma_rust2::XzReader::new(&bytes[..], true))?,
        Some(Format::Zstd) => unpack(ruzstd::decoding::StreamingDecoder::new(&bytes[..])?)?,
        _ => bytes,
    };
    memory::expect(bytes.len());
    let (sheet, encoding) = (request.sheet.as_deref(), request.encoding.as_deref().map(encoding::named).transpose()?);
    match Format::of(&bytes) {
        None => encoding::read_text(&bytes, encoding),
        Some(Format::ZippedWorkbook | Format::Xls) => workbook::read(&bytes, sheet),
        Some(Format::Stata) => stata::read(&bytes, encoding),
        Some(Format::Spss) => spss::read(&bytes),
        Some(Format::Sas) => sas::read(bytes),
        Some(Format::SasTransport) => sas::read_transport(&bytes, sheet, encoding),
        Some(Format::R) => r::read(&bytes, sheet, encoding),
        Some(Format::Parquet) => parquet::read(bytes),
        Some(Format::Unsupported(advice)) => Err(Failure::Unsupported(advice.to_owned())),
        Some(Format::Gzip | Format::Bzip2 | Format::Xz | Format::Zstd) => Err(Failure::NotATable),
    }
}

/// Stops at the limit, whatever size the stream states.
fn unpack(mut stream: impl Read) -> Result<Vec<u8>> {
    // Room that is never written to costs nothing.
    let (mut bytes, mut part) = (Vec::with_capacity(MAX_BYTES), vec![0; 1 << 18]);
    while let size @ 1.. = stream.read(&mut part)? {
        check_unpacked_size((bytes.len() + size) as u64)?;
        bytes.extend_from_slice(&part[..size]);
    }
    Ok(bytes)
}

//! Bytes to text.

use crate::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};
use postcal_frame::{Body, Column, Contents, Failure, Kind};

/// Gives each byte a character of its own, so that a library's texts can be decoded once all have been seen.
pub const BYTEWISE: &Encoding = WINDOWS_1252;

pub fn named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(Failure::UnknownEncoding)
}

/// The detector takes a second for 3 MB, and learns nothing from ASCII, so it gets the first of the other lines.
fn guess(bytes: &[u8]) -> &'static Encoding {
    const ENOUGH: usize = 1 << 18;
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let evidence: Vec<u8> = lines.flatten().copied().take(ENOUGH).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&evidence, evidence.len() < ENOUGH);
    detector.guess(None, Utf8Detection::Allow)
}

pub fn read_text(bytes: &[u8], chosen: Option<&'static Encoding>) -> Result<Contents> {
    let known = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(chosen);
    let (text, encoding, _) = known.unwrap_or_else(|| guess(bytes)).decode(bytes);
    let guessed_encoding = (known.is_none() && encoding != encoding_rs::UTF_8).then(|| encoding.name().to_owned());
    Ok(Contents { guessed_encoding, ..Body::Text(text.into_owned()).into() })
}

/// Decodes columns whose texts were read [`BYTEWISE`].
pub fn decode_columns(mut columns: Vec<Column>, known: Option<&'static Encoding>) -> Contents {
    let mut texts: Vec<&mut String> = columns.iter_mut().flat_map(texts_of).filter(|text| !text.is_ascii()).collect();
    let bytes: Vec<Vec<u8>> = texts.iter().map(|text| BYTEWISE.encode(text).0.into_owned()).collect();
    let encoding = known.unwrap_or_else(|| guess(&bytes.join(&b'\n')));
    for (text, bytes) in texts.iter_mut().zip(&bytes) {
        **text = encoding.decode_without_bom_handling(bytes).0.into_owned();
    }
    let guessed_encoding = (known.is_none() && encoding != encoding_rs::UTF_8).then(|| encoding.name().to_owned());
    Contents { guessed_encoding, ..Body::Columns(columns).into() }
}

fn texts_of(column: &mut Column) -> Vec<&mut String> {
    let mut texts = vec![&mut column.name, &mut column.label];
    match &mut column.kind {
        Kind::Numbers(labels) => texts.extend(labels.iter_mut().map(|(_, label)| label)),
        Kind::Texts(list) | Kind::Factor(list) => texts.extend(list),
        Kind::Dates | Kind::Nested => {}
    }
    texts
}

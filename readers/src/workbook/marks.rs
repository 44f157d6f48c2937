//! What a sheet says about its cells besides their values.

use calamine::Dimensions;
use quick_xml::events::BytesStart;
use std::ops::Range;

/// Rows and columns count from 0.
#[derive(Default)]
pub struct Marks {
    pub hidden_rows: Vec<Range<u32>>,
    pub merged: Vec<Dimensions>,
}

/// The value of the attribute with this name, whatever its prefix.
pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

//! The fast way through regular rows: find a block's separators at once, then take it column by column.
//!
//! A block ends before any row that needs thought, and `Records` reads that one.

use std::ops::Range;
use wide::u8x16;

/// Small enough to stay in the processor's cache while each column is taken from it.
const BLOCK_BYTES: usize = 24 << 10;
const CHUNK: usize = 64;

pub struct Block<'a> {
    pub text: &'a str,
    delimiter: u8,
    width: usize,
    /// The offset in the text that the offsets below count from: the line end before the first row.
    origin: usize,
    /// That line end, then every delimiter, carriage return and line feed.
    separators: Vec<u16>,
    separator_count: usize,
    line_ends: Vec<u16>,
    quotes: Vec<Quote>,
    /// Separators in each row: one more than the width where lines end in two characters.
    stride: usize,
    pub row_count: usize,
}

#[derive(Clone, Copy)]
struct Quote {
    offset: u16,
    /// The index of the separator that ends its field.
    field_end: u16,
}

impl<'a> Block<'a> {
    pub fn new(text: &'a str, delimiter: u8, width: usize) -> Self {
        let (separators, line_ends) = (vec![0; BLOCK_BYTES + CHUNK + 1], Vec::new());
        Self {
            text,
            delimiter,
            width,
            origin: 0,
            separators,
            separator_count: 0,
            line_ends,
            quotes: Vec::new(),
            stride: width,
            row_count: 0,
        }
    }

    /// Takes the rows from `offset` for as long as they are regular, and `is_data` given their first cell and the rest.
    #[inline(never)]
    pub fn load(&mut self, offset: usize, mut is_data: impl FnMut(&str, &str) -> bool) {
        let bytes = &self.text.as_bytes()[offset..];
        self.find_separators(&bytes[..bytes.len().min(BLOCK_BYTES)]);
        self.origin = offset - 1;
        let ends_in_pair = self.line_ends.first().is_some_and(|&end| bytes[usize::from(end) - 1] == b'\r');
        let ending: &[u8] = if ends_in_pair { b"\r\n" } else { b"\n" };
        self.stride = self.width + ending.len() - 1;
        self.row_count = 0;
        let mut quotes = &self.quotes[..];
        for line_end in self.line_ends.chunks_exact(ending.len()) {
            let row = self.row_count;
            let is_regular = self.separators[..self.separator_count].get(row * self.stride + self.width)
                == Some(&line_end[0])
                && bytes[usize::from(line_end[0]) - 1..].starts_with(ending)
                && self.is_simply_quoted(row, &mut quotes);
            if !is_regular {
                break;
            }
            let rest = &self.text[self.span(row, 0).end..self.span(row, self.width - 1).end];
            if !is_data(unquoted(self.raw(row, 0)), rest) {
                break;
            }
            self.row_count += 1;
        }
    }

    /// Whether the row's quotes, which it takes from the list, come in pairs that are a field's first and last character.
    fn is_simply_quoted(&self, row: usize, quotes: &mut &[Quote]) -> bool {
        let in_row = quotes.iter().take_while(|quote| usize::from(quote.field_end) <= (row + 1) * self.stride).count();
        let (pairs, unpaired) = quotes.split_off(..in_row).unwrap_or_default().as_chunks();
        let encloses = |[open, close]: &[Quote; 2]| {
            self.separators[usize::from(open.field_end) - 1..][..2] == [open.offset - 1, close.offset + 1]
        };
        unpaired.is_empty() && pairs.iter().all(encloses)
    }

    /// Whether the next row is one for `Records`, if there is one.
    pub fn was_cut_short(&self) -> bool {
        self.row_count == 0 || self.line_ends.len() >= (self.row_count + 1) * (self.stride - self.width + 1)
    }

    /// The offset of the text after the block's rows.
    pub fn end(&self) -> usize {
        self.origin + usize::from(self.separators[self.row_count * self.stride]) + 1
    }

    /// Where each of the column's cells lies in the text, with any quotes.
    #[inline]
    pub fn spans(&self, column: usize) -> impl Iterator<Item = Range<usize>> {
        let (origin, stride, separators) = (self.origin, self.stride, &self.separators[column..]);
        (0..self.row_count).map(move |row| {
            origin + usize::from(separators[row * stride]) + 1..origin + usize::from(separators[row * stride + 1])
        })
    }

    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let at = |index: usize| self.origin + usize::from(self.separators[row * self.stride + index]);
        at(column) + 1..at(column + 1)
    }

    fn raw(&self, row: usize, column: usize) -> &'a str {
        &self.text[self.span(row, column)]
    }

    #[inline(never)]
    fn find_separators(&mut self, bytes: &[u8]) {
        let [delimiter, feed, carriage, quote] =
            std::hint::black_box([self.delimiter, b'\n', b'\r', b'"'].map(u8x16::splat));
        let mut count = 1;
        self.line_ends.clear();
        self.quotes.clear();
        for (index, chunk) in bytes.as_chunks::<CHUNK>().0.iter().enumerate() {
            let (mut delimiters, mut ends, mut quotes) = (0u64, 0u64, 0u64);
            for (part, &lanes) in chunk.as_chunks::<16>().0.iter().enumerate() {
                let lanes = u8x16::from_array(lanes);
                delimiters |= u64::from(lanes.simd_eq(delimiter).to_bitmask()) << (16 * part);
                ends |= u64::from((lanes.simd_eq(feed) | lanes.simd_eq(carriage)).to_bitmask()) << (16 * part);
                quotes |= u64::from(lanes.simd_eq(quote).to_bitmask()) << (16 * part);
            }
            let base = (index * CHUNK + 1) as u16;
            while quotes != 0 {
                let earlier = ((delimiters | ends) & (quotes ^ (quotes - 1))).count_ones() as usize;
                self.quotes
                    .push(Quote { offset: base + quotes.trailing_zeros() as u16, field_end: (count + earlier) as u16 });
                quotes &= quotes - 1;
            }
            count += write_positions(delimiters | ends, base, &mut self.separators[count..count + CHUNK]);
            while ends != 0 {
                self.line_ends.push(base + ends.trailing_zeros() as u16);
                ends &= ends - 1;
            }
        }
        self.separator_count = count;
    }
}

/// Writes the places of the set bits, and counts them. Writing ten at a time, needed or not, spares most branches.
#[inline(always)]
fn write_positions(mut bits: u64, base: u16, slots: &mut [u16]) -> usize {
    let count = bits.count_ones() as usize;
    let mut write = |slot: &mut u16| {
        *slot = base + bits.trailing_zeros() as u16;
        bits &= bits.wrapping_sub(1);
    };
    slots[..10].iter_mut().for_each(&mut write);
    if count > 10 {
        slots[10..count].iter_mut().for_each(write);
    }
    count
}

pub fn unquoted(raw: &str) -> &str {
    raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(raw)
}

/// The number of lines, whichever way they end.
pub fn count_lines(bytes: &[u8]) -> usize {
    let (mut feeds, mut returns) = (0, 0);
    for part in bytes.chunks(255 * 16) {
        feeds += count_byte(part, b'\n');
        returns += count_byte(part, b'\r');
    }
    feeds.max(returns) + 1
}

/// For no more bytes than the lanes can count.
#[inline(never)]
fn count_byte(bytes: &[u8], wanted: u8) -> usize {
    let (chunks, rest) = bytes.as_chunks::<16>();
    let add = |counts: u8x16, &lanes| counts - u8x16::from_array(lanes).simd_eq(u8x16::splat(wanted));
    let counts = chunks.iter().fold(u8x16::splat(0), add).to_array();
    counts.iter().map(|&count| usize::from(count)).sum::<usize>() + rest.iter().filter(|&&byte| byte == wanted).count()
}

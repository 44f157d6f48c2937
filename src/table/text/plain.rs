//! A shortcut for lines whose quotes only enclose fields. The tokeniser takes several times as long.

use std::ops::Range;
use wide::u8x16;

/// Adds the fields of the line that starts at `start`, and gives the start of the next.
///
/// `None` if a quote does more than enclose a field, and near the end of the text.
#[inline(never)]
pub fn split(bytes: &[u8], start: usize, delimiter: u8, fields: &mut Vec<Range<usize>>) -> Option<usize> {
    let (first_field, mut field_start, mut quotes) = (fields.len(), start, 0);
    for at in (start..).step_by(64) {
        let chunk: &[u8; 64] = bytes.get(at..)?.first_chunk().filter(|_| delimiter != b' ')?;
        let positions = |test: &dyn Fn(u8x16) -> u8x16| {
            let masks = chunk.as_chunks().0.iter().map(|&lanes| u64::from(test(u8x16::from_array(lanes)).to_bitmask()));
            masks.rfold(0, |all, mask| all << 16 | mask)
        };
        let equal = |lanes: u8x16, byte| lanes.simd_eq(u8x16::splat(byte));
        let line_ends = positions(&|lanes| equal(lanes, b'\n') | equal(lanes, b'\r'));
        let in_line = !line_ends & line_ends.wrapping_sub(1);
        let mut delimiters = positions(&|lanes| equal(lanes, delimiter)) & in_line;
        let quote_marks = positions(&|lanes| equal(lanes, b'"')) & in_line;
        if quote_marks != 0 || quotes > 0 {
            // A position is inside quotes if an odd number of them come before it.
            let first = quote_marks ^ u64::from(quotes % 2);
            delimiters &= ![1, 2, 4, 8, 16, 32].iter().fold(first, |odd, shift| odd ^ odd << shift);
            quotes += quote_marks.count_ones();
        }
        let mut ends = delimiters | line_ends & line_ends.wrapping_neg();
        fields.extend((0..ends.count_ones()).map(|_| {
            let end = at + ends.trailing_zeros() as usize;
            ends &= ends - 1;
            std::mem::replace(&mut field_start, end + 1)..end
        }));
        if line_ends != 0 {
            break;
        }
    }
    if quotes > 0 {
        for field in
            fields[first_field..].iter_mut().filter(|field| matches!(bytes[(**field).clone()], [b'"', .., b'"']))
        {
            (*field, quotes) = (field.start + 1..field.end - 1, quotes - 2);
        }
    }
    (quotes == 0).then(|| field_start + usize::from(bytes[field_start - 1..].starts_with(b"\r\n")))
}

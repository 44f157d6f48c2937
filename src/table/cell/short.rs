//! A shortcut for numbers of up to 15 digits, with no branch on their digits. It saves a third of the time that a large
//! file takes.

use std::ops::Range;
use wide::bytemuck::cast;
use wide::{i16x8, i32x4, i32x8, u8x16, u16x8};

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/// By the count of digits before the mark. A smaller number has a leading zero.
const LEAST_WITH_DIGITS: [f64; 16] =
    [0.0, 0.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
/// The 16 bytes from index `n` select the last `n` lanes.
static LAST_LANES: [u8; 48] = {
    let mut lanes = [0xff; 48];
    *lanes.first_chunk_mut().unwrap() = [0; 16];
    lanes
};

pub struct ShortNumbers {
    mark: u8x16,
    zero: u8x16,
    nine: u8x16,
    by_ten: u16x8,
    by_hundred: i16x8,
    by_ten_thousand: i16x8,
}

impl ShortNumbers {
    pub fn new(mark: u8) -> Self {
        // Hidden from the compiler, or V8 would build each constant again for every number.
        std::hint::black_box(Self {
            mark: u8x16::splat(mark),
            zero: u8x16::splat(b'0'),
            nine: u8x16::splat(9),
            by_ten: u16x8::splat(10 << 8 | 1),
            by_hundred: cast([[100i16, 1]; 4]),
            by_ten_thousand: cast([[10_000i16, 1]; 4]),
        })
    }

    /// `None` for anything else, for a leading zero that must be kept, and near the start of the bytes.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8], span: Range<usize>) -> Option<f64> {
        let window: &[u8; 17] = bytes.get(..span.end)?.last_chunk()?;
        let length = span.end.wrapping_sub(span.start);
        let negative = *window.get(17usize.wrapping_sub(length))? == b'-';
        let length = length - usize::from(negative);
        let (shifted, lanes) = (u8x16::from_array(*window.first_chunk()?), u8x16::from_array(*window.last_chunk()?));
        let after_mark = (lanes.simd_eq(self.mark).to_bitmask() << 16).leading_zeros() as usize;
        let has_mark = after_mark < length;
        let digit_count = length - usize::from(has_mark);
        if !(1..=15).contains(&digit_count) {
            return None;
        }
        // The digits before the mark move up by one lane to close its gap.
        let digits =
            (last_lanes(after_mark.min(length)).bitselect(lanes, shifted) - self.zero) & last_lanes(digit_count);
        if digits.saturating_sub(self.nine) != u8x16::splat(0) {
            return None;
        }
        let pairs: i16x8 = cast((cast::<_, u16x8>(digits) * self.by_ten) >> 8);
        let fours = pairs.dot(self.by_hundred);
        let eights =
            i16x8::from_i32x8_saturate(cast::<[i32x4; 2], i32x8>([fours, fours])).dot(self.by_ten_thousand).to_array();
        // Both integers are exact as floats, so the one division rounds correctly.
        let whole = i64::from(eights[0]) * 100_000_000 + i64::from(eights[1]);
        let decimals = after_mark * usize::from(has_mark);
        let size = whole as f64 / POWERS_OF_TEN[decimals & 15];
        (size >= LEAST_WITH_DIGITS[(digit_count - decimals) & 15])
            .then(|| f64::from_bits(size.to_bits() | u64::from(negative) << 63))
    }
}

#[inline(always)]
fn last_lanes(count: usize) -> u8x16 {
    u8x16::from_array(LAST_LANES[count & 31..].first_chunk().copied().unwrap_or_default())
}

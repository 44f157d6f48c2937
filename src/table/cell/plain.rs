//! The fast, exact path for numbers as programs write them: a sign, digits, a decimal mark and an exponent.

const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut exponent = 1;
    while exponent < 20 {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// The number that starts at `start`, and where it ends.
#[inline(always)]
pub fn prefix(bytes: &[u8], start: usize, mark: u8) -> Option<(f64, usize)> {
    let negative = *bytes.get(start)? == b'-';
    let first = start + usize::from(negative);
    let (mut digits, mut end) = append_digits(bytes, first, 0);
    let (whole, mut decimals) = (end - first, 0);
    if whole == 0 {
        return None;
    }
    if bytes.get(end) == Some(&mark) {
        let fraction = end + 1;
        (digits, end) = append_digits(bytes, fraction, digits);
        decimals = end - fraction;
    }
    if whole + decimals > 15 || matches!(bytes.get(end), Some(b'e' | b'E')) {
        return long_prefix(bytes, start, end);
    }
    // Both integers are exact as floats, so the one division rounds correctly.
    let size = digits as i64 as f64 / POWERS_OF_TEN[decimals] as i64 as f64;
    Some((f64::from_bits(size.to_bits() | u64::from(negative) << 63), end))
}

/// The whole text as a number.
pub fn parse(text: &str, mark: u8) -> Option<f64> {
    prefix(text.as_bytes(), 0, mark).filter(|&(_, end)| end == text.len()).map(|(value, _)| value)
}

/// Reads digits eight bytes at a time. Past 19 digits the value wraps, and only the end is of use.
#[inline(always)]
fn append_digits(bytes: &[u8], mut at: usize, mut value: u64) -> (u64, usize) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let digits = u64::from_le_bytes(*chunk) ^ (EACH_BYTE * u64::from(b'0'));
        let others = (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80);
        let count = others.trailing_zeros() as usize / 8;
        if count == 0 {
            return (value, at);
        }
        let pairs = (digits << (64 - 8 * count)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        value = value.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(fours.wrapping_mul(10_000 << 32 | 1) >> 32);
        at += count;
        if count < 8 {
            return (value, at);
        }
    }
    while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
        value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        at += 1;
    }
    (value, at)
}

#[inline(never)]
fn long_prefix(bytes: &[u8], start: usize, mut end: usize) -> Option<(f64, usize)> {
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        end = append_digits(bytes, exponent, 0).1;
    }
    Some((fast_float2::parse(&bytes[start..end]).ok()?, end))
}

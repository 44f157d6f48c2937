//! Numbers as people read them.

/// To this many significant digits, with a true minus sign. A number that does not exist is a dash.
pub fn significant(value: f64, digits: usize) -> String {
    match value.abs() {
        size if !size.is_finite() => "–".into(),
        0.0 => "0".into(),
        1e-4..1e7 => fixed(value, decimals_for(value, digits)),
        _ => format!("{value:.*e}", digits - 1).replace('-', "−"),
    }
}

pub fn number(value: f64) -> String {
    significant(value, 3)
}

/// Whole numbers in full, and others to three digits.
pub fn brief(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e7 { fixed(value, 0) } else { number(value) }
}

/// With no trailing zeros: for settings and ticks.
pub fn trimmed(value: f64) -> String {
    let text = number(value);
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if digits.contains('.') { [digits.trim_end_matches('0').trim_end_matches('.'), exponent].concat() } else { text }
}

/// With commas between thousands.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return "–".into();
    }
    let mut text = format!("{:.*}", decimals, value.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    for at in (1..whole_digits).rev().filter(|at| (whole_digits - at).is_multiple_of(3)) {
        text.insert(at, ',');
    }
    if value < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{text}") } else { text }
}

pub fn count(rows: usize) -> String {
    fixed(rows as f64, 0)
}

pub fn percent(share: f64) -> String {
    if share.is_finite() { format!("{}%", fixed(100.0 * share, 0)) } else { "–".into() }
}

/// With a decimal, and more for a rare event.
pub fn percent_of_risk(risk: f64) -> String {
    if risk > 0.0 && risk < 0.01 {
        format!("{}%", significant(100.0 * risk, 2))
    } else {
        format!("{}%", fixed(100.0 * risk, 1))
    }
}

/// To the precision that a standard error warrants.
pub fn with_error(value: f64, se: f64) -> String {
    if (1e-7..1e7).contains(&se) { fixed(value, decimals_for(se, 2)) } else { number(value) }
}

pub fn interval([low, high]: [f64; 2]) -> String {
    let se = (high - low) / 4.0;
    if se.is_finite() { format!("{} to {}", with_error(low, se), with_error(high, se)) } else { "–".into() }
}

/// "1 row", "2 rows".
pub fn counted(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(amount), if amount == 1 { "" } else { "s" })
}

fn decimals_for(value: f64, digits: usize) -> usize {
    // The exponent after rounding, so that 0.9996 has the decimals of 1.00.
    let scientific = format!("{value:.*e}", digits - 1);
    let exponent: i32 = scientific.rsplit('e').next().and_then(|text| text.parse().ok()).unwrap_or(0);
    (digits as i32 - 1 - exponent).max(0) as usize
}

pub fn p_value(p: f64) -> String {
    if p < 1e-4 { "below 0.0001".into() } else { significant(p, 2) }
}

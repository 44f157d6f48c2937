//! Against R 4.5.3.

use crate::support::*;
use postcal::numeric::distribution::{folded_normal_95, student_95, student_tail, wald_tail};

#[test]
fn students_percentiles() {
    // qt(0.975, c(1, 3, 10, 100, 2000, Inf))
    let freedoms = [1.0, 3.0, 10.0, 100.0, 2000.0, f64::INFINITY];
    for (freedom, right) in
        freedoms.into_iter().zip([12.7062047362, 3.1824463053, 2.2281388520, 1.9839715185, 1.9611508261, 1.9599639845])
    {
        assert_near(student_95(freedom), right, 1e-8, freedom);
    }
}

#[test]
fn tails() {
    // pt(c(-1.3, 2.2), 7, lower.tail = FALSE); pf(9 / 3, 3, 12, lower.tail = FALSE); pchisq(9, 3, lower.tail = FALSE)
    let found = [
        student_tail(-1.3, 7.0),
        student_tail(2.2, 7.0),
        wald_tail(9.0, 3.0, 12.0),
        wald_tail(9.0, 3.0, f64::INFINITY),
    ];
    for (found, right) in found.into_iter().zip([0.8826160823, 0.0318655077, 0.0727654768, 0.0292908865]) {
        assert_near(found, right, 1e-9, "a tail");
    }
}

#[test]
fn the_folded_normal() {
    // sqrt(qchisq(0.95, 1, ncp = c(0.3, 1, 6)^2))
    for (shift, right) in [0.3, -1.0, 6.0].into_iter().zip([2.0450530836, 2.6461455482, 7.6448536270]) {
        assert_near(folded_normal_95(shift), right, 1e-8, shift);
    }
}

// The values at which a slider stops. All are round, and each press of a key reaches a new one.

/** @import { Slider } from "../engine/types.js" */

const MOST_STOPS = 61;
/** Ways to divide a decade, the finest first. */
const DECADES = [
  [1, 1.1, 1.25, 1.4, 1.5, 1.6, 1.75, 1.9, 2, 2.2, 2.4, 2.5, 2.75, 3, 3.25, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 9],
  [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8],
];

/** Sheds the error of binary arithmetic. @param {number} value */
const tidy = (value) => Number(value.toFixed(10));

/** @type {(first: number, last: number) => number[]} */
const integers = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/**
 * @param {Slider} slider
 * @param {boolean} whole
 */
export function stopsOf({ from, to, log }, whole) {
  /** @type {(digits: number[], first: number, last: number) => number[]} */
  const series = (digits, first, last) =>
    integers(first, last).flatMap((power) => digits.map((digit) => tidy(digit * 10 ** power)));
  if (log) {
    const digits = DECADES[Math.log10(to / from) > 2 ? 1 : 0];
    const values = series(digits, Math.floor(Math.log10(from)), Math.ceil(Math.log10(to)));
    return values.filter((value) => from <= value && value <= to && (!whole || Number.isInteger(value)));
  }
  const step = series([1, 2, 5], whole ? 0 : -6, 9).find((step) => (to - from) / step < MOST_STOPS) ?? to - from;
  return integers(Math.ceil(tidy(from / step)), Math.floor(tidy(to / step))).map((times) => tidy(times * step));
}

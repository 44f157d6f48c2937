//! The candidate splits of all columns at once, filled row by row.

use super::column::{BinnedColumn, MAX_BINS};
use super::split::{LANES, Split};
use super::sums::Sums;
use std::hint::black_box;
use std::ops::Range;

/// The cells that a panel's rows can reach: those whose offsets in bytes fit in 16 bits, and so need no bounds check.
const WINDOW: usize = (1 << 16) / CELL;
const CELL: usize = size_of::<Sums>();
/// A row's cells are listed in groups of this many.
const GROUP: usize = 4;
/// A panel with more groups than this (4 MB) is taken not to stay in cache.
const CACHED_GROUPS: usize = 1 << 19;

/// Where each bin's cell lies in a histogram, and which cells each row adds to.
///
/// A column's commonest bin has no cell, so that sparse columns cost little. The bins below it come first, rising, and
/// those above it follow, falling. Running totals over each of the two stretches make every cell one side of a split.
pub struct Layout {
    panels: Vec<Panel>,
    /// Each column's cells.
    spans: Vec<Range<usize>>,
    /// The stretches of more than one cell.
    stretches: Vec<Range<usize>>,
    cell_count: usize,
}

/// Neighbouring columns whose cells fit in one window. Its first cells are spare, and take the rows' padding.
struct Panel {
    first_cell: usize,
    row_starts: Vec<u32>,
    /// The groups of every row, where so many rows have that many that the others are padded. It spares a look-up.
    stride: Option<usize>,
    groups: Vec<[u16; GROUP]>,
}

impl Layout {
    pub fn new(columns: &[BinnedColumn]) -> Self {
        let mut layout = Self { panels: Vec::new(), spans: Vec::new(), stretches: Vec::new(), cell_count: 0 };
        while layout.spans.len() < columns.len() {
            let (first_column, first_cell) = (layout.spans.len(), layout.cell_count);
            layout.cell_count += GROUP;
            for column in &columns[first_column..] {
                let span = layout.cell_count..layout.cell_count + column.bin_count - 1;
                if span.end > first_cell + WINDOW {
                    break;
                }
                let middle = span.start + column.commonest;
                layout.stretches.extend([span.start..middle, middle..span.end].into_iter().filter(|run| run.len() > 1));
                layout.cell_count = span.end;
                layout.spans.push(span);
            }
            layout.panels.push(Panel::new(&columns[first_column..layout.spans.len()], first_cell));
        }
        layout
    }

    pub fn empty_histogram(&self) -> Histogram {
        let cell_count = self.cell_count.next_multiple_of(LANES);
        let length = self.panels.last().map_or(0, |panel| panel.first_cell + WINDOW + LANES);
        Histogram { cells: vec![Sums::ZERO; length], cell_count }
    }

    /// Overwrites `histogram` with that of `rows`.
    pub fn fill(&self, histogram: &mut Histogram, rows: &[u32], row_sums: &[Sums]) {
        let cells = &mut histogram.cells;
        cells[..histogram.cell_count].fill(Sums::ZERO);
        for panel in &self.panels {
            let window = &mut cells[panel.first_cell..];
            if let Some(bytes) = bytemuck::cast_slice_mut(window).first_chunk_mut() {
                let is_scattered = panel.groups.len() > CACHED_GROUPS && 2 * rows.len() <= row_sums.len();
                for rows in rows.chunks(512) {
                    if is_scattered {
                        black_box(panel.fetch_rows(rows, row_sums));
                    }
                    panel.add_rows(bytes, rows, row_sums);
                }
            }
            window[..GROUP].fill(Sums::ZERO);
        }
        self.stretches.iter().for_each(|stretch| accumulate(&mut cells[stretch.clone()]));
    }

    /// The split that a cell stands for, given its content and the node's total.
    pub fn split(&self, columns: &[BinnedColumn], cell: usize, side: Sums, total: Sums) -> Split {
        let column = self.spans.partition_point(|span| span.end <= cell);
        let (span, commonest) = (&self.spans[column], columns[column].commonest);
        if cell - span.start < commonest {
            Split { column, last_left: (cell - span.start) as u8, left: side }
        } else {
            Split { column, last_left: (commonest + span.end - cell - 1) as u8, left: total - side }
        }
    }
}

#[inline(always)]
fn accumulate(cells: &mut [Sums]) {
    let mut running = Sums::ZERO;
    for cell in cells {
        running += *cell;
        *cell = running;
    }
}

impl Panel {
    fn new(columns: &[BinnedColumn], first_cell: usize) -> Self {
        let mut lengths = vec![0; columns[0].codes.len()];
        for column in columns {
            let commonest = column.commonest as u8;
            lengths.iter_mut().zip(&column.codes).for_each(|(length, &code)| *length += u32::from(code != commonest));
        }
        let (longest, total) = (lengths.iter().copied().max().unwrap_or(0), lengths.iter().sum::<u32>());
        let is_even = 8 * u64::from(longest) * lengths.len() as u64 <= 9 * u64::from(total);
        if is_even {
            lengths.fill(longest);
        }
        let mut row_starts = vec![0];
        row_starts.extend(lengths.iter().scan(0, |end, length| {
            *end += length.div_ceil(GROUP as u32);
            Some(*end)
        }));
        let mut groups = vec![std::array::from_fn(|spare| (spare * CELL) as u16); row_starts[lengths.len()] as usize];
        let mut next: Vec<u32> = row_starts.iter().map(|start| start * GROUP as u32).collect();
        let mut start = GROUP;
        for column in columns {
            list_cells(column, start, &mut next, groups.as_flattened_mut());
            start += column.bin_count - 1;
        }
        Self { first_cell, row_starts, stride: is_even.then_some((longest as usize).div_ceil(GROUP)), groups }
    }

    #[inline(always)]
    fn groups_of(&self, row: usize) -> Range<usize> {
        match self.stride {
            Some(stride) => row * stride..(row + 1) * stride,
            None => self.row_starts[row] as usize..self.row_starts[row + 1] as usize,
        }
    }

    /// Reads what the rows will need, in a loop so short that their cache misses overlap. Wasm has no prefetch.
    #[inline(never)]
    fn fetch_rows(&self, rows: &[u32], row_sums: &[Sums]) -> i64 {
        let touch = |group: usize| self.groups.get(group).map_or(0, |offsets| i64::from(offsets[0]));
        let rows = rows.iter().map(|&row| row as usize);
        let seen = rows.clone().fold(0, |seen, row| seen ^ row_sums[row].0 ^ self.groups_of(row).start as i64);
        rows.map(|row| self.groups_of(row))
            .fold(seen, |seen, own| seen ^ touch(own.start) ^ touch(own.end.wrapping_sub(1)))
    }

    #[inline(never)]
    fn add_rows(&self, window: &mut [u8; (WINDOW + 1) * CELL], rows: &[u32], row_sums: &[Sums]) {
        for &row in rows {
            let row = row as usize;
            let sums = row_sums[row];
            for group in &self.groups[self.groups_of(row)] {
                for &offset in group {
                    let cell = &mut window[usize::from(offset)..][..CELL];
                    let sum = bytemuck::pod_read_unaligned::<Sums>(cell) + sums;
                    cell.copy_from_slice(bytemuck::bytes_of(&sum));
                }
            }
        }
    }
}

/// Appends each row's cell in this column, if it has one, to the row's list.
#[inline(never)]
fn list_cells(column: &BinnedColumn, start: usize, next: &mut [u32], lists: &mut [u16]) {
    let place = |bin: usize| {
        if bin < column.commonest { bin } else { (column.commonest + column.bin_count - 1).wrapping_sub(bin) }
    };
    let cells: [u16; MAX_BINS] = std::array::from_fn(|bin| start.wrapping_add(place(bin)).wrapping_mul(CELL) as u16);
    for (next, &code) in next.iter_mut().zip(&column.codes) {
        if usize::from(code) != column.commonest {
            lists[*next as usize] = cells[usize::from(code)];
            *next += 1;
        }
    }
}

pub struct Histogram {
    cells: Vec<Sums>,
    cell_count: usize,
}

impl Histogram {
    pub fn candidates(&self) -> &[Sums] {
        &self.cells[..self.cell_count]
    }

    /// Turns a node's histogram into that of one child, given the other's.
    #[inline(never)]
    pub fn subtract(&mut self, child: &Self) {
        self.cells.iter_mut().zip(child.candidates()).for_each(|(cell, &part)| *cell = *cell - part);
    }
}

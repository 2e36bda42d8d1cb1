//! A table of millions of rows, in about a third of their size.
//!
//! Neighbouring rows are alike: their times, offsets and indexes differ by little. So each page keeps, for each column,
//! its least value and every row's distance from that, in as few bits as the largest needs. Any row can still be read by
//! itself, and the compiler drops the reading of every column that the caller does not use.

use std::marker::PhantomData;

use crate::base::ids::RowId;

const PAGE_ROWS: usize = 512;
/// A value is read with one load of eight bytes, of which the first seven bits may be its neighbour's.
const WIDEST_UNALIGNED: u32 = 56;

/// A row that can be written as `N` numbers.
pub trait Columns<const N: usize> {
    /// Those numbers.
    fn to_columns(&self) -> [i64; N];
    /// The inverse. It must not be able to panic, or no column's reading could be dropped.
    fn from_columns(columns: [i64; N]) -> Self;
}

#[derive(Clone, Copy, Default)]
struct Column {
    least: i64,
    mask: u64,
    /// Where it begins in its page, in bits.
    start: u32,
    /// In bits.
    width: u32,
}

struct Page<const N: usize> {
    columns: [Column; N],
    bytes: Box<[u8]>,
}

impl<const N: usize> Page<N> {
    fn pack(rows: &[[i64; PAGE_ROWS]; N]) -> Self {
        let mut bits = 0;
        let columns = rows.each_ref().map(|values| {
            let (least, most) =
                values.iter().fold((i64::MAX, i64::MIN), |(least, most), &it| (least.min(it), most.max(it)));
            let needed = u64::BITS - most.abs_diff(least).leading_zeros();
            let width = if needed > WIDEST_UNALIGNED { u64::BITS } else { needed };
            let start = bits;
            bits += width * PAGE_ROWS as u32;
            Column { least, mask: u64::MAX.unbounded_shr(u64::BITS - width), start, width }
        });
        let mut bytes = vec![0; bits as usize / 8 + size_of::<u64>()];
        for (column, values) in columns.iter().zip(rows).filter(|(column, _)| column.width > 0) {
            let (mut at, mut word, mut filled) = (column.start as usize / 8, 0, 0);
            for value in values {
                word |= value.abs_diff(column.least) << filled;
                bytes[at..at + size_of::<u64>()].copy_from_slice(&word.to_le_bytes());
                filled += column.width;
                (at, word, filled) = (at + filled as usize / 8, word.unbounded_shr(filled & !7), filled % 8);
            }
        }
        Self { columns, bytes: bytes.into() }
    }

    #[inline(always)]
    fn value(&self, column: usize, row: usize) -> i64 {
        let Column { least, mask, start, width } = self.columns[column];
        let bit = start + row as u32 * width;
        let at = bit as usize / 8;
        let word = self.bytes.get(at..at + 8).and_then(<[u8]>::first_chunk).map_or(0, |word| u64::from_le_bytes(*word));
        least.wrapping_add_unsigned(word >> (bit % 8) & mask)
    }
}

/// Rows of `T`, each known by an `I`.
pub struct Packed<I, T, const N: usize> {
    pages: Vec<Page<N>>,
    /// The rows that do not fill a page yet, column by column.
    open: Box<[[i64; PAGE_ROWS]; N]>,
    rows: usize,
    types: PhantomData<(I, T)>,
}

impl<I, T, const N: usize> Default for Packed<I, T, N> {
    fn default() -> Self {
        Self { pages: Vec::new(), open: Box::new([[0; PAGE_ROWS]; N]), rows: 0, types: PhantomData }
    }
}

impl<I: RowId, T: Columns<N>, const N: usize> Packed<I, T, N> {
    /// How many rows there are.
    pub fn count(&self) -> usize {
        self.rows
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T, N> {
        (0..self.rows).map(I::at)
    }

    /// Appends a row.
    #[inline(always)]
    pub fn push(&mut self, row: &T) {
        for (column, value) in self.open.iter_mut().zip(row.to_columns()) {
            column[self.rows % PAGE_ROWS] = value;
        }
        self.rows += 1;
        if self.rows.is_multiple_of(PAGE_ROWS) {
            self.pages.push(Page::pack(&self.open));
        }
    }

    /// One row, which must exist.
    #[inline(always)]
    pub fn row(&self, id: I) -> T {
        debug_assert!(id.position() < self.rows);
        let (mut columns, row) = ([0; N], id.position() % PAGE_ROWS);
        match self.pages.get(id.position() / PAGE_ROWS) {
            Some(page) => (0..N).for_each(|column| columns[column] = page.value(column, row)),
            None => (0..N).for_each(|column| columns[column] = self.open[column][row]),
        }
        T::from_columns(columns)
    }

    /// The rows, in order.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.ids().map(|id| self.row(id))
    }

    /// Lets `change` alter every row, from the last to the first.
    pub fn change_backwards(&mut self, mut change: impl FnMut(&mut T)) {
        let mut values = self.open.clone();
        for page in (0..self.rows.div_ceil(PAGE_ROWS)).rev() {
            for position in (page * PAGE_ROWS..self.rows.min((page + 1) * PAGE_ROWS)).rev() {
                let mut row = self.row(I::at(position));
                change(&mut row);
                values
                    .iter_mut()
                    .zip(row.to_columns())
                    .for_each(|(column, value)| column[position % PAGE_ROWS] = value);
            }
            match self.pages.get_mut(page) {
                Some(packed) => *packed = Page::pack(&values),
                None => self.open.clone_from(&values),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Columns<3> for [i64; 3] {
        fn to_columns(&self) -> [i64; 3] {
            *self
        }

        fn from_columns(columns: [i64; 3]) -> Self {
            columns
        }
    }

    #[test]
    fn rows_of_every_width_come_back_as_they_were_and_can_be_changed() {
        for width in 0..64 {
            let row = |at: i64| [at.wrapping_mul(0x1e37_79b9_7f4a_7c15) >> width, 7, -at];
            let mut table = Packed::<u32, [i64; 3], 3>::default();
            (0..1300).for_each(|at| table.push(&row(at)));
            assert!(table.iter().eq((0..1300).map(row)), "{width}");
            let mut later = 1300;
            table.change_backwards(|it| (later, it[1]) = (later - 1, later - 1));
            assert!(table.iter().eq((0..1300).map(|at| [row(at)[0], at, -at])), "{width}");
        }
    }
}

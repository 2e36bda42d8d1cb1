//! A table that grows a page at a time.
//!
//! wasm never returns memory, so a `Vec` that doubles would leave holes as large as itself.

use std::ops::{Index, IndexMut};

const PAGE_BITS: u32 = 14;
const PAGE_ROWS: usize = 1 << PAGE_BITS;

pub struct Paged<T> {
    pages: Vec<Vec<T>>,
    rows: u32,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), rows: 0 }
    }
}

impl<T> Paged<T> {
    pub fn rows(&self) -> u32 {
        self.rows
    }

    pub fn push(&mut self, row: T) {
        let page = (self.rows >> PAGE_BITS) as usize;
        if page == self.pages.len() {
            self.pages.push(Vec::with_capacity(PAGE_ROWS));
        }
        self.pages[page].push(row);
        self.rows += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flatten()
    }
}

impl<T> Index<u32> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: u32) -> &T {
        &self.pages[(row >> PAGE_BITS) as usize][row as usize % PAGE_ROWS]
    }
}

impl<T> IndexMut<u32> for Paged<T> {
    fn index_mut(&mut self, row: u32) -> &mut T {
        &mut self.pages[(row >> PAGE_BITS) as usize][row as usize % PAGE_ROWS]
    }
}

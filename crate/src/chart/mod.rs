//! Draws figures with plotters, on any back end: a canvas on the page, SVG for export. Never knows the store.

pub mod bins;
pub mod draw;
pub mod figure;
pub mod ink;
pub mod scale;

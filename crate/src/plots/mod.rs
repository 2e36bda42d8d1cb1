//! One file for each plot: what to draw, and what lies behind each mark. The page and the HTML report share them.

pub mod axes;
pub mod bands;
pub mod database;
pub mod disk_writes;
pub mod distributions;
pub mod histogram;
pub mod lanes;
pub mod minimap;
pub mod palette;
pub mod phases;
pub mod scatter;
pub mod sizes;
pub mod spot;
pub mod stall;
pub mod stalled_time;
pub mod thumbnails;
pub mod timed_events;
pub mod timeline;

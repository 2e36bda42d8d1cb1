//! What to draw, in the units of its axes.

use super::ink::Ink;
use super::scale::Scale;

/// Panels one above the other, which share their x axis.
pub struct Figure {
    pub title: String,
    /// Says in words what the figure shows.
    pub summary: String,
    pub legend: Vec<(String, Ink)>,
    pub x: Scale,
    pub panels: Vec<Panel>,
    /// Room for the labels of the y axes, in CSS pixels. With none, no axis is drawn.
    pub gutter: f64,
}

pub struct Panel {
    pub y: Scale,
    /// In CSS pixels. The one panel without a height takes the rest.
    pub height: Option<f64>,
    /// Later marks lie on top.
    pub marks: Vec<Mark>,
}

/// Positions are in the units of the axes, sizes in CSS pixels.
pub enum Mark {
    /// At least one pixel wide and high, so that nothing vanishes.
    Area {
        x: (f64, f64),
        y: (f64, f64),
        ink: Ink,
        opacity: f64,
    },
    Dot {
        at: (f64, f64),
        radius: f64,
        ink: Ink,
    },
    Ring {
        at: (f64, f64),
        ink: Ink,
    },
    Diamond {
        at: (f64, f64),
        ink: Ink,
    },
    Line {
        points: Vec<(f64, f64)>,
        ink: Ink,
    },
    /// A dashed line across the panel.
    Rule {
        y: f64,
        ink: Ink,
    },
    /// Written beside its position, on the side that has room.
    Label {
        at: (f64, f64),
        text: String,
        ink: Ink,
    },
}

impl Figure {
    pub const GUTTER: f64 = 64.0;

    pub fn single(title: &str, summary: String, x: Scale, y: Scale, marks: Vec<Mark>) -> Self {
        let panels = vec![Panel { y, height: None, marks }];
        Self { title: title.into(), summary, legend: Vec::new(), x, panels, gutter: Self::GUTTER }
    }

    pub fn with_legend(self, legend: Vec<(String, Ink)>) -> Self {
        Self { legend, ..self }
    }
}

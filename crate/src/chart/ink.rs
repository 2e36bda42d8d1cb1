//! Colours. The hues are from the colour-blind-safe palettes of Okabe and Ito and of Paul Tol.

use plotters::style::RGBColor;
use serde::Deserialize;
use tsify::Tsify;

/// The page's colour scheme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// Dark on light.
    #[default]
    Light,
    /// Light on dark.
    Dark,
}

/// What a colour is for. The theme decides which colour that is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// Behind everything.
    Background,
    /// Grid lines and axes.
    Grid,
    /// What matters least.
    Muted,
    /// Labels.
    Text,
    /// Requests that read.
    Read,
    /// Requests that write.
    Write,
    /// Failures and limits.
    Failed,
    /// Leadership.
    Leader,
    /// Tells up to 19 kinds of thing apart, the first of them in grey.
    Category(usize),
    /// Tells members, or sides of a comparison, apart.
    Series(usize),
}

/// A colour in the light theme, and in the dark.
type Hues = (u32, u32);

const SERIES: [Hues; 7] = [
    (0x0072b2, 0x56b4e9),
    (0xd55e00, 0xf0884a),
    (0x009e73, 0x2fc59a),
    (0xcc79a7, 0xdf9bc1),
    (0xc99000, 0xf0e442),
    (0x332288, 0x9a8ce8),
    (0x555555, 0xcccccc),
];
const CATEGORIES: [Hues; 19] = [
    (0x999999, 0x8a8a8a),
    SERIES[1],
    SERIES[3],
    SERIES[5],
    (0x44aa99, 0x44aa99),
    (0x999933, 0xbbbb55),
    (0xaa4499, 0xc765b6),
    (0x4aa3d0, 0x88ccee),
    (0x117733, 0x3fa861),
    (0x225588, 0x77aadd),
    (0x333333, 0xe0e0e0),
    (0xcc3311, 0xee6644),
    (0x882255, 0xcc6677),
    (0xbba944, 0xddcc77),
    (0xee3377, 0xff77aa),
    (0x994400, 0xdd9955),
    (0x0099bb, 0x33bbee),
    (0x663333, 0xffcccc),
    (0x666633, 0xeeeebb),
];

impl Ink {
    /// For plotters.
    pub fn colour(self, theme: Theme) -> RGBColor {
        let (light, dark) = match self {
            Self::Background => (0xffffff, 0x171b21),
            Self::Grid => (0xe6e9ed, 0x2b313a),
            Self::Muted => (0x66707c, 0x97a1ae),
            Self::Text => (0x1b2129, 0xe4e8ed),
            Self::Read => SERIES[0],

            Self::Write => (0xe08a00, 0xe69f00),
            Self::Failed => (0xb3123b, 0xff6b8a),
            Self::Leader => SERIES[2],

            Self::Series(index) => SERIES[index % SERIES.len()],
            Self::Category(index) => CATEGORIES[index % CATEGORIES.len()],
        };
        let [_, red, green, blue] = if theme == Theme::Dark { dark } else { light }.to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// As `#rrggbb`.
    pub fn css(self, theme: Theme) -> String {
        let RGBColor(red, green, blue) = self.colour(theme);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

//! Colours, markers and dashes. The hues are those of Okabe and Ito, which stay apart under colour blindness.

use crate::figure::chart::Ink;
use plotters::style::RGBAColor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Circle,
    Square,
    Diamond,
    Triangle,
    Ring,
    Wedge,
    Plus,
    Cross,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub colour: RGBAColor,
    pub marker: Marker,
    /// The lengths of a dash and of a gap.
    pub dash: Option<[f64; 2]>,
}

pub const FILL_OPACITY: f64 = 0.17;

/// Light and dark colours.
const SLATE: [u32; 2] = [0x3d4450, 0xd7dce4];
const PINK: [u32; 2] = [0xb5508f, 0xeb9bcb];
const VIOLET: [u32; 2] = [0x5b4bc4, 0xa79cff];
const OCHRE: [u32; 2] = [0xa87400, 0xf0c24b];

/// The first four have solid lines, which suit step curves best.
const NOMINAL: [([u32; 2], Marker, Option<[f64; 2]>); 8] = [
    (OCHRE, Marker::Ring, None),
    (VIOLET, Marker::Triangle, None),
    ([0x1687ab, 0x6fd3f2], Marker::Square, None),
    (SLATE, Marker::Diamond, None),
    (PINK, Marker::Circle, Some([8.0, 3.0])),
    ([0x4f7d12, 0xa9d86a], Marker::Wedge, Some([2.0, 2.0])),
    ([0xb3261e, 0xff8a80], Marker::Plus, Some([14.0, 3.0])),
    ([0x7a4a2a, 0xd6a184], Marker::Cross, Some([4.0, 4.0])),
];

impl Theme {
    fn pick(self, [light, dark]: [u32; 2]) -> RGBAColor {
        let [_, red, green, blue] = if self == Self::Light { light } else { dark }.to_be_bytes();
        RGBAColor(red, green, blue, 1.0)
    }

    /// The same as the page's `--paper`.
    pub fn paper(self) -> RGBAColor {
        self.pick([0xffffff, 0x1b1e24])
    }

    pub fn text(self) -> RGBAColor {
        self.pick([0x1d2330, 0xe8eaee])
    }

    pub fn faint_text(self) -> RGBAColor {
        self.pick([0x586070, 0xa6adba])
    }

    pub fn grid(self) -> RGBAColor {
        self.pick([0xe9ebef, 0x2c313a])
    }

    pub fn look(self, ink: Ink) -> Look {
        let (colours, marker, dash) = match ink {
            Ink::Truth => ([0x0072b2, 0x56b4e9], Marker::Diamond, Some([7.0, 4.0])),
            Ink::Raw => ([0xc85200, 0xff9446], Marker::Square, Some([2.5, 2.5])),
            Ink::Calibrated => ([0x00845f, 0x35d0a0], Marker::Circle, None),
            Ink::Linear => (PINK, Marker::Triangle, Some([12.0, 3.0])),
            Ink::Stepped => (SLATE, Marker::Ring, None),
            Ink::Treated => (VIOLET, Marker::Triangle, None),
            Ink::Control => (OCHRE, Marker::Ring, Some([5.0, 2.5])),
            Ink::Guide => ([0x7b8290, 0x8b93a1], Marker::Ring, None),
            Ink::Nominal(index) => NOMINAL[index % NOMINAL.len()],
        };
        Look { colour: self.pick(colours), marker, dash }
    }
}

pub fn faded(colour: RGBAColor, opacity: f64) -> RGBAColor {
    RGBAColor(colour.0, colour.1, colour.2, opacity)
}

/// An area between two values of x (longitude) and two of y (latitude), edges included.
///
/// If `xmin > xmax` it crosses the antimeridian, and covers `x >= xmin` and `x <= xmax`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BoundingBox {
    /// The western edge.
    pub xmin: f64,
    /// The southern edge.
    pub ymin: f64,
    /// The eastern edge.
    pub xmax: f64,
    /// The northern edge.
    pub ymax: f64,
}

impl BoundingBox {
    pub(crate) fn is_valid(&self) -> bool {
        self.ymin <= self.ymax && !self.xmin.is_nan() && !self.xmax.is_nan()
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        let reaches_east = self.xmax >= other.xmin;
        let reaches_west = self.xmin <= other.xmax;
        let in_x = match (self.xmin > self.xmax, other.xmin > other.xmax) {
            (false, false) => reaches_east && reaches_west,
            (true, true) => true,
            _ => reaches_east || reaches_west,
        };
        in_x && self.ymin <= other.ymax && other.ymin <= self.ymax
    }
}

//! The bounding box and the kinds of a chunk's geometries.
//!
//! In well-known binary the parts of a collection simply follow it, so one flat pass finds every
//! coordinate, at any depth and with no allocation.

use std::collections::BTreeSet;

use lamella_file_metadata::thrift::{BoundingBox, GeospatialStatistics};

const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_POINT: u32 = 4;
const COLLECTION: u32 = 7;

/// The thousands of a geometry's kind say which axes its points have: XY, XYZ, XYM or XYZM.
const AXES: [&[usize]; 4] = [&[0, 1], &[0, 1, 2], &[0, 1, 3], &[0, 1, 2, 3]];

#[derive(Clone, Debug, Default)]
pub(crate) struct Extent {
    /// The range of x, y, z and m.
    axes: [Option<(f64, f64)>; 4],
    kinds: BTreeSet<i32>,
    /// Nothing is claimed of a chunk with a value that is not ISO WKB.
    is_unknown: bool,
}

impl Extent {
    pub fn add(&mut self, wkb: &[u8]) {
        let mut cursor = Cursor { wkb, is_big_endian: false };
        if self.geometry(&mut cursor).is_none() {
            self.is_unknown = true;
        }
    }

    fn geometry(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let mut pending = 1u64;
        let mut is_outermost = true;
        while pending > 0 {
            cursor.is_big_endian = match cursor.take()? {
                [0] => true,
                [1] => false,
                _ => return None,
            };
            let kind = cursor.count()?;
            let axes = *AXES.get(kind as usize / 1000)?;
            match kind % 1000 {
                POINT => self.points(cursor, 1, axes)?,
                LINE_STRING => self.line(cursor, axes)?,
                POLYGON => {
                    for _ring in 0..cursor.count()? {
                        self.line(cursor, axes)?;
                    }
                }
                MULTI_POINT..=COLLECTION => pending += u64::from(cursor.count()?),
                _ => return None,
            }
            if std::mem::take(&mut is_outermost) {
                self.kinds.insert(kind as i32);
            }
            pending -= 1;
        }
        Some(())
    }

    fn line(&mut self, cursor: &mut Cursor<'_>, axes: &[usize]) -> Option<()> {
        let len = cursor.count()?;
        self.points(cursor, len, axes)
    }

    fn points(&mut self, cursor: &mut Cursor<'_>, len: u32, axes: &[usize]) -> Option<()> {
        for &axis in (0..len).flat_map(|_| axes) {
            let at = f64::from_le_bytes(cursor.take()?);
            if !at.is_nan() {
                let (min, max) = self.axes[axis].unwrap_or((at, at));
                self.axes[axis] = Some((min.min(at), max.max(at)));
            }
        }
        Some(())
    }

    pub fn statistics(&self) -> Option<GeospatialStatistics> {
        let [x, y, z, m] = self.axes;
        let (zmin, zmax) = z.unzip();
        let (mmin, mmax) = m.unzip();
        let bbox = x.zip(y).map(|((xmin, xmax), (ymin, ymax))| BoundingBox {
            xmin,
            xmax,
            ymin,
            ymax,
            zmin,
            zmax,
            mmin,
            mmax,
        });
        let geospatial_types = Some(self.kinds.iter().copied().collect());
        (!self.is_unknown).then_some(GeospatialStatistics { bbox, geospatial_types })
    }
}

struct Cursor<'a> {
    wkb: &'a [u8],
    is_big_endian: bool,
}

impl Cursor<'_> {
    /// The next number's bytes, least significant first.
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&(mut bytes), rest) = self.wkb.split_first_chunk::<N>()?;
        self.wkb = rest;
        if self.is_big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }

    fn count(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }
}

//! The bounding box and the kinds of a chunk's geometries.
//!
//! In well-known binary the parts of a collection simply follow it, so one flat pass finds every
//! coordinate, at any depth and with no allocation.

use std::collections::BTreeSet;

use lamella_file_metadata::thrift::{BoundingBox, GeospatialStatistics};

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
        self.is_unknown |= self.geometry(&mut Cursor { wkb, is_big_endian: false }).is_none();
    }

    fn geometry(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let mut pending = 1u64;
        let mut is_outermost = true;
        while pending > 0 {
            cursor.is_big_endian = cursor.take::<1>().filter(|&[order]| order <= 1)? == [0];
            let kind = cursor.count()?;
            let axes = [&[0, 1][..], &[0, 1, 2], &[0, 1, 3], &[0, 1, 2, 3]];
            let axes = *axes.get(kind as usize / 1000)?;
            match kind % 1000 {
                1 => self.points(cursor, 1, axes)?,
                2 => self.line(cursor, axes)?,
                3 => (0..cursor.count()?).try_for_each(|_| self.line(cursor, axes))?,
                4..=7 => pending += u64::from(cursor.count()?),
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

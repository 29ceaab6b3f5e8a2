//! Writing an object.

use std::collections::VecDeque;
use std::io::{self, Write};

use object_store::{MultipartUpload, ObjectStoreExt, PutPayloadMut};

use super::error::describe;
use super::runtime::{Pending, wait};
use super::stores::{Object, Stores};
use crate::options::StoreOptions;

const FIRST_PART_BYTES: usize = 10 << 20;
/// The most bytes that are on their way at once, unless one part is larger.
const SENDING_BYTES: usize = 8 * FIRST_PART_BYTES;

/// An object that is being written, in parts if it is large. It appears, whole, on
/// [`finish`](Self::finish). If it is dropped before that, whatever had its key stays.
pub struct Upload {
    object: Object,
    /// The start of the next part.
    unsent: PutPayloadMut,
    /// Absent until the object outgrows one part.
    multipart: Option<Box<dyn MultipartUpload>>,
    parts: usize,
    sending: VecDeque<Pending<()>>,
    has_failed: bool,
}

/// S3 takes at most 10,000 parts, of at most 5 GiB. Parts stay small for the first 48 GiB, and
/// then double often enough to reach 5 TiB.
fn part_bytes(number: usize) -> usize {
    const SMALL_PARTS: usize = 5_000;
    const PARTS_OF_A_SIZE: usize = 556;
    let doublings = number.checked_sub(SMALL_PARTS).map_or(0, |late| late / PARTS_OF_A_SIZE + 1);
    FIRST_PART_BYTES.saturating_mul(1 << doublings.min(9))
}

impl Upload {
    /// Begins the object at an `s3://`, `gs://` or `az://` URL.
    pub fn create(url: &str, options: &StoreOptions) -> io::Result<Self> {
        Self::create_in(&Stores::new(options), url)
    }

    /// Like [`create`](Self::create), on connections that other uploads share.
    pub fn create_in(stores: &Stores, url: &str) -> io::Result<Self> {
        Ok(Self {
            object: stores.writable(url)?,
            unsent: PutPayloadMut::new(),
            multipart: None,
            parts: 0,
            sending: VecDeque::new(),
            has_failed: false,
        })
    }

    /// Sends the rest, and makes the object appear.
    pub fn finish(mut self) -> io::Result<()> {
        self.guarded(|upload| {
            if upload.multipart.is_none() {
                let store = upload.object.store.clone();
                let path = upload.object.path.clone();
                let whole = std::mem::take(&mut upload.unsent).freeze();
                return wait(
                    async move { store.put(&path, whole).await.map(drop).map_err(describe) },
                );
            }
            if !upload.unsent.is_empty() {
                upload.send_part()?;
            }
            upload.wait_for_parts(0)?;
            let Some(mut multipart) = upload.multipart.take() else {
                return Ok(());
            };
            wait(async move {
                let outcome = multipart.complete().await;
                if outcome.is_err() {
                    let _ = multipart.abort().await;
                }
                outcome.map(drop).map_err(describe)
            })
        })
    }

    fn send_part(&mut self) -> io::Result<()> {
        self.wait_for_parts((SENDING_BYTES / part_bytes(self.parts)).saturating_sub(1))?;
        let multipart = match &mut self.multipart {
            Some(multipart) => multipart,
            None => {
                let store = self.object.store.clone();
                let path = self.object.path.clone();
                let begun = wait(async move { store.put_multipart(&path).await.map_err(describe) });
                self.multipart.insert(begun?)
            }
        };
        let part = multipart.put_part(std::mem::take(&mut self.unsent).freeze());
        self.sending.push_back(Pending::start(async { part.await.map_err(describe) })?);
        self.parts += 1;
        Ok(())
    }

    /// Waits until no more than `most` parts are on their way.
    fn wait_for_parts(&mut self, most: usize) -> io::Result<()> {
        while self.sending.len() > most
            && let Some(part) = self.sending.pop_front()
        {
            part.wait()?;
        }
        Ok(())
    }

    /// Runs `step`. If that fails a part may be missing, so nothing more is sent.
    fn guarded(&mut self, step: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        if self.has_failed {
            return Err(io::Error::other("the upload has already failed"));
        }
        let outcome = step(self);
        self.has_failed = outcome.is_err();
        outcome.map_err(|error| self.object.explain(error))
    }
}

impl Write for Upload {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = part_bytes(self.parts) - self.unsent.content_length();
        let taken = &bytes[..bytes.len().min(room)];
        self.guarded(|upload| {
            upload.unsent.extend_from_slice(taken);
            if taken.len() == room { upload.send_part() } else { Ok(()) }
        })?;
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A store charges for the parts of an upload until it is called off.
impl Drop for Upload {
    fn drop(&mut self) {
        if let Some(mut multipart) = self.multipart.take() {
            for part in self.sending.drain(..) {
                let _ = part.wait();
            }
            let _ = wait(async move { multipart.abort().await.map_err(describe) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_thousand_parts_hold_five_tebibytes() {
        let sizes: Vec<_> = (0..10_000).map(|number| part_bytes(number) as u64).collect();
        assert!(sizes.iter().sum::<u64>() >= 5 << 40);
        assert!(sizes.iter().all(|size| (5 << 20..=5 << 30).contains(size)));
    }
}

//! Writing a file to S3.

use std::io::{self, Write};

use bytes::Bytes;
use object_store::ObjectStoreExt;
use object_store::buffered::BufWriter;
use tokio::io::AsyncWriteExt;

use super::StoreOptions;
use super::error::{describe, invalid};
use super::runtime::wait;
use super::stores::{Object, Stores, split_s3};

/// An object that is being written, in parts if it is large. It appears, whole, on
/// [`finish`](Self::finish). If it is dropped before that, whatever had its key stays.
pub struct Upload {
    object: Object,
    /// Absent after a failure.
    writer: Option<BufWriter>,
}

impl Upload {
    /// Begins the object at the `s3://` URL.
    pub fn create(url: &str, options: &StoreOptions) -> io::Result<Self> {
        let object = writable(&Stores::new(options.clone()), url)?;
        Ok(Self { writer: Some(BufWriter::new(object.store.clone(), object.path.clone())), object })
    }

    /// Sends the rest, and makes the object appear.
    pub fn finish(mut self) -> io::Result<()> {
        let mut writer = self.take()?;
        let finished = wait(async move { writer.shutdown().await });
        finished
            .map_err(|error| self.object.explain(error.downcast().map_or_else(|it| it, describe)))
    }

    fn take(&mut self) -> io::Result<BufWriter> {
        self.writer.take().ok_or_else(|| io::Error::other("the upload has already failed"))
    }
}

impl Write for Upload {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut writer = self.take()?;
        let part = Bytes::copy_from_slice(bytes);
        let (sent, writer) = wait(async move { Ok((writer.put(part).await, writer)) })?;
        match sent {
            Ok(()) => self.writer = Some(writer),
            Err(_) => abort(writer),
        }
        sent.map(|()| bytes.len()).map_err(|error| self.object.explain(describe(error)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.writer.take().into_iter().for_each(abort);
    }
}

/// A store charges for the parts of an upload until it is called off.
fn abort(mut writer: BufWriter) {
    let _ = wait(async move { writer.abort().await.map_err(describe) });
}

/// Deletes the objects at these `s3://` URLs.
pub fn remove(urls: &[impl AsRef<str>], options: &StoreOptions) -> io::Result<()> {
    let stores = Stores::new(options.clone());
    urls.iter().try_for_each(|url| {
        let Object { store, path, .. } = writable(&stores, url.as_ref())?;
        wait(async move { store.delete(&path).await.map_err(describe) })
    })
}

fn writable(stores: &Stores, url: &str) -> io::Result<Object> {
    if split_s3(url).is_none_or(|(_, key)| key.is_empty() || key.ends_with('/')) {
        return Err(invalid("the only URLs that can be written are s3://bucket/key"));
    }
    stores.object(url)
}

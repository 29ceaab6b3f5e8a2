//! Footers, fetched from DataFusion's object stores and kept in its cache.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use datafusion::common::{DataFusionError, HashMap, Result};
use datafusion::execution::cache::cache_manager::{
    CachedFileMetadataEntry, FileMetadata, FileMetadataCache,
};
use datafusion::object_store::{ObjectMeta, ObjectStore};
use lamella::host::{FileInfo, FooterOptions, FooterReader, FooterStep};

/// A parsed footer takes about this many times its stored size.
const PARSED_SIZE: usize = 2;

/// The error keeps its file, row group, column and page in its text.
pub(crate) fn external(error: impl std::error::Error + Send + Sync + 'static) -> DataFusionError {
    DataFusionError::External(Box::new(error))
}

/// The footer of `object`, from `cache` if it is there and the object has not changed since.
pub(crate) async fn load_footer(
    store: &dyn ObjectStore,
    object: &ObjectMeta,
    cache: Option<&FileMetadataCache>,
) -> Result<FileInfo> {
    let Some(cache) = cache else { return read_footer(store, object).await };
    // DataFusion's own reader keeps its form of the footer under the object's path. A file cannot
    // also be a folder, so no object has this one.
    let key = object.location.clone().join("lamella");
    if let Some(entry) = cache.get(&key).filter(|entry| entry.is_valid_for(object))
        && let Some(CachedFooter(file)) = entry.file_metadata.as_any().downcast_ref()
    {
        return Ok(file.clone());
    }
    let file = read_footer(store, object).await?;
    let cached = Arc::new(CachedFooter(file.clone()));
    cache.put(&key, CachedFileMetadataEntry::new(object.clone(), cached));
    Ok(file)
}

async fn read_footer(store: &dyn ObjectStore, object: &ObjectMeta) -> Result<FileInfo> {
    let name = object.location.as_ref();
    let mut reader = FooterReader::new(object.size, Some(name), FooterOptions::default());
    loop {
        match reader.next().map_err(external)? {
            FooterStep::Done(file) => return Ok(file),
            FooterStep::Need(ranges) => {
                for (range, bytes) in fetch(store, object, ranges).await? {
                    reader.supply(range, bytes).map_err(external)?;
                }
            }
        }
    }
}

/// Each of `ranges` of `object`, with its bytes.
pub(crate) async fn fetch(
    store: &dyn ObjectStore,
    object: &ObjectMeta,
    ranges: Vec<Range<u64>>,
) -> Result<impl Iterator<Item = (Range<u64>, Bytes)> + use<>> {
    let replies = store.get_ranges(&object.location, &ranges).await?;
    Ok(ranges.into_iter().zip(replies))
}

struct CachedFooter(FileInfo);

impl FileMetadata for CachedFooter {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn memory_size(&self) -> usize {
        let kept = self.0.opening_range();
        (kept.end - kept.start) as usize + self.0.footer().bytes().len() * PARSED_SIZE
    }

    fn extra_info(&self) -> HashMap<String, String> {
        HashMap::from_iter([("reader".to_owned(), "lamella".to_owned())])
    }
}

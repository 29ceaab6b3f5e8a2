//! An AES key and the two ciphers on it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use aws_lc_rs::aead::{self, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::cipher::{self, DecryptingKey, DecryptionContext, UnboundCipherKey};
use aws_lc_rs::rand;
use zeroize::Zeroizing;

use crate::Error;

pub(crate) const NONCE: usize = 12;
pub(crate) const TAG: usize = 16;
const BLOCK: usize = 16;

/// A 128-, 192- or 256-bit key. It never prints, and its bytes are wiped with its last clone.
#[derive(Clone)]
pub struct Key {
    secret: Arc<Secret>,
    metadata: Option<Arc<[u8]>>,
}

struct Secret {
    bytes: Zeroizing<Vec<u8>>,
    gcm: LessSafeKey,
    ctr: DecryptingKey,
    /// How many nonces the key has given.
    nonces: AtomicU64,
}

impl Key {
    /// The key with these 16, 24 or 32 bytes.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let (gcm, ctr) = match bytes.len() {
            16 => (&aead::AES_128_GCM, &cipher::AES_128),
            24 => (&aead::AES_192_GCM, &cipher::AES_192),
            32 => (&aead::AES_256_GCM, &cipher::AES_256),
            len => return Err(Error::KeyLength(len)),
        };
        let secret = Secret {
            bytes: bytes.to_vec().into(),
            gcm: LessSafeKey::new(UnboundKey::new(gcm, bytes)?),
            ctr: DecryptingKey::ctr(UnboundCipherKey::new(ctr, bytes)?)?,
            nonces: AtomicU64::new(0),
        };
        Ok(Self { secret: Arc::new(secret), metadata: None })
    }

    /// A random 128-bit key.
    pub fn generate() -> Result<Self, Error> {
        Self::generate_of(16)
    }

    /// A random key of `len` bytes.
    pub(crate) fn generate_of(len: usize) -> Result<Self, Error> {
        let bytes = Zeroizing::new(random::<32>()?);
        Self::new(bytes.get(..len).ok_or(Error::KeyLength(len))?)
    }

    /// Sets what a file stores in the clear to tell its readers which key this is.
    #[must_use]
    pub fn with_metadata(self, metadata: impl AsRef<[u8]>) -> Self {
        Self { metadata: Some(metadata.as_ref().into()), ..self }
    }

    pub(crate) fn metadata(&self) -> Option<&[u8]> {
        self.metadata.as_deref()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.secret.bytes
    }

    /// A random nonce. A key gives at most 2^32, since more would be too likely to hold two alike.
    pub(crate) fn nonce(&self) -> Result<[u8; NONCE], Error> {
        if self.secret.nonces.fetch_add(1, Ordering::Relaxed) >= 1 << 32 {
            return Err(Error::KeyWornOut);
        }
        random()
    }

    /// Appends the nonce, the ciphertext and the tag.
    pub(crate) fn seal(
        &self,
        nonce: [u8; NONCE],
        aad: &[u8],
        plain: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        out.extend(nonce);
        let nonce = Nonce::assume_unique_for_key(nonce);
        let start = out.len();
        out.extend_from_slice(plain);
        let tag =
            self.secret.gcm.seal_in_place_separate_tag(nonce, Aad::from(aad), &mut out[start..])?;
        out.extend_from_slice(tag.as_ref());
        Ok(())
    }

    /// Undoes [`seal`](Self::seal) into `plain`, which has the ciphertext's length.
    pub(crate) fn open(&self, aad: &[u8], sealed: &[u8], plain: &mut [u8]) -> Option<()> {
        let (nonce, rest) = sealed.split_first_chunk()?;
        let (text, tag) = rest.split_last_chunk::<TAG>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        self.secret.gcm.open_separate_gather(nonce, Aad::from(aad), text, tag, plain).ok()
    }

    /// Encrypts or decrypts, which under CTR are the same. The counter starts at 1.
    pub(crate) fn apply_ctr(&self, nonce: &[u8], text: &[u8], out: &mut [u8]) -> Result<(), Error> {
        let (first, later) = text.split_at(text.len().min(BLOCK));
        let (first_out, later_out) = out.split_at_mut(first.len());
        first_out.copy_from_slice(first);
        let mut iv = 1u128.to_be_bytes();
        iv[..NONCE].copy_from_slice(nonce);
        self.secret.ctr.decrypt(first_out, DecryptionContext::Iv128(iv.into()))?;
        // GCM is CTR from a counter of 2, followed by a tag. The library's GCM runs on wider vectors
        // than its CTR, and so is faster for the later blocks even though it computes that tag. The
        // tag could give away the hash key, so it is wiped.
        let nonce = Nonce::try_assume_unique_for_key(nonce)?;
        let mut tag = Zeroizing::new([0; TAG]);
        let gcm = &self.secret.gcm;
        Ok(gcm.seal_out_of_place_scatter(nonce, Aad::empty(), later, later_out, &[], &mut *tag)?)
    }
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    rand::fill(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}

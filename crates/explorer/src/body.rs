//! What a response says.

use std::borrow::Cow;

use serde::Serialize;

use crate::error::Result;

pub(crate) struct Body {
    pub content_type: &'static str,
    pub bytes: Cow<'static, [u8]>,
}

impl Body {
    pub fn json(value: impl Serialize) -> Result<Self> {
        Ok(Self { content_type: "application/json", bytes: crate::json::to_vec(&value)?.into() })
    }

    pub fn binary(bytes: &[u8]) -> Self {
        Self { content_type: "application/octet-stream", bytes: bytes.to_vec().into() }
    }

    pub fn text(text: String) -> Self {
        Self { content_type: "text/plain; charset=utf-8", bytes: text.into_bytes().into() }
    }
}

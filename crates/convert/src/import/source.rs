//! Text in any encoding, which can be read again from any place.

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::input::Input;
use crate::error::{Error, Result};
use crate::format::is_gzipped;

/// A place in the text once it is UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
}

impl Position {
    pub const START: Self = Self { offset: 0, line: 1 };
}

pub struct TextSource {
    input: Input,
    encoding: Option<&'static Encoding>,
}

impl TextSource {
    pub fn new(input: Input, encoding: Option<&str>) -> Result<Self> {
        let look_up = |label: &str| {
            Encoding::for_label(label.as_bytes())
                .ok_or_else(|| Error::UnknownEncoding(label.into()))
        };
        // UTF-8 is not passed through a decoder, which would hide what is wrong with it.
        let encoding = encoding.map(look_up).transpose()?.filter(|&it| it != encoding_rs::UTF_8);
        Ok(Self { input, encoding })
    }

    /// The text as UTF-8, without a byte order mark.
    pub fn read_from(&self, position: Position) -> Result<Box<dyn Read + Send>> {
        let stored = self.input.open()?;
        let bytes: Box<dyn Read + Send> = match is_gzipped(self.input.name().as_ref()) {
            true => Box::new(MultiGzDecoder::new(stored)),
            false => stored,
        };
        let mut text = DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        io::copy(&mut text.by_ref().take(position.offset), &mut io::sink())?;
        Ok(Box::new(text))
    }
}

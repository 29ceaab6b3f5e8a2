use crate::{Error, Reader, Thrift, encode};

const PROTOCOL_ID: u8 = 0x82;
const VERSION: u8 = 1;
const VERSION_BITS: u32 = 5;

/// What precedes the struct of a remote call or of its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageHeader<'a> {
    /// 1 for a call, 2 for a reply, 3 for an exception, 4 for a one-way call.
    pub kind: u8,
    /// Pairs a reply with its call.
    pub sequence_id: i32,
    /// The method called.
    pub method: &'a str,
}

impl<'a> MessageHeader<'a> {
    /// Reads a header, leaving `reader` at the struct.
    pub fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let [protocol, kind_and_version] = reader.array()?;
        if protocol != PROTOCOL_ID || kind_and_version % (1 << VERSION_BITS) != VERSION {
            return Err(Error::NotAMessage);
        }
        let sequence_id = reader.varint::<u64>()? as i32;
        Ok(Self { kind: kind_and_version >> VERSION_BITS, sequence_id, method: reader.read()? })
    }

    /// Appends the header.
    pub fn write(&self, output: &mut Vec<u8>) {
        output.extend([PROTOCOL_ID, self.kind << VERSION_BITS | VERSION]);
        encode::varint(self.sequence_id as u32, output);
        self.method.write(output);
    }
}

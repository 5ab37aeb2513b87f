//! How SML travels over a socket. A frame is a four-byte big-endian length, then that much XML.

use std::io::{self, ErrorKind};

/// No protocol that a browser can be made to speak has this after its first four bytes.
const START: &[u8] = b"<sml";

/// Why what has been received is not a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FrameError {
    #[error("it sent something other than an SML frame")]
    NotSml,
    #[error("it announced a frame of {0} bytes, which is over the limit")]
    TooLarge(usize),
}

pub(crate) fn framed(xml: &[u8]) -> io::Result<Vec<u8>> {
    let length = u32::try_from(xml.len()).map_err(io::Error::other)?;
    Ok([&length.to_be_bytes(), xml].concat())
}

/// Takes the XML of the first frame out of what has been received, if all of it has come.
pub(crate) fn take(inbox: &mut Vec<u8>, max_bytes: usize) -> Result<Option<Vec<u8>>, FrameError> {
    let Some((head, body)) = inbox.split_first_chunk() else { return Ok(None) };
    let length = u32::from_be_bytes(*head) as usize;
    // Most other protocols start with a word, such as `HTTP`, which reads as a huge length.
    let is_word = head.iter().all(u8::is_ascii_graphic);
    if is_word || length < START.len() || body.iter().zip(START).any(|(got, wanted)| got != wanted)
    {
        return Err(FrameError::NotSml);
    }
    if length > max_bytes {
        return Err(FrameError::TooLarge(length));
    }
    let Some(xml) = body.get(..length).map(<[u8]>::to_vec) else { return Ok(None) };
    inbox.drain(..size_of::<u32>() + length);
    Ok(Some(xml))
}

/// Whether a socket has only failed to be ready in time.
pub(crate) fn is_delay(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

//! The JVM's modified UTF-8 (JVMS 4.4.7): NUL takes two bytes, and each half of a surrogate pair takes three.

use std::borrow::Cow;

/// Decodes text; lone surrogates and stray bytes, which Rust strings cannot hold, become U+FFFD.
pub fn decode_modified_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let low = |byte: &u8| u16::from(byte & 0x3f);
    let mut units = Vec::with_capacity(bytes.len());
    let mut rest = bytes;
    while !rest.is_empty() {
        let (unit, length) = match rest {
            [a @ 0..0x80, ..] => (u16::from(*a), 1),
            [a @ 0xc0..0xe0, b @ 0x80..0xc0, ..] => (u16::from(a & 0x1f) << 6 | low(b), 2),
            [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => {
                (u16::from(a & 0xf) << 12 | low(b) << 6 | low(c), 3)
            }
            _ => (0xfffd, 1),
        };
        units.push(unit);
        rest = &rest[length..];
    }
    Cow::Owned(String::from_utf16_lossy(&units))
}

pub fn encode_modified_utf8(text: &str) -> Cow<'_, [u8]> {
    if text.bytes().all(|byte| (1..0xf0).contains(&byte)) {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut out = Vec::with_capacity(text.len() + 4);
    for unit in text.encode_utf16() {
        let tail = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            1..0x80 => out.push(unit as u8),
            0 | 0x80..0x800 => out.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => out.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    Cow::Owned(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nul_and_astral_characters_take_the_jvms_forms() {
        let bytes = b"a\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80";
        assert_eq!(&*encode_modified_utf8("a\0é😀"), bytes);
        assert_eq!(decode_modified_utf8(bytes), "a\0é😀");
        assert_eq!(decode_modified_utf8(b"\xed\xa0\xbdx"), "\u{fffd}x");
    }
}

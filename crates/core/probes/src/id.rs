//! The id of a class file, which is the same as JaCoCo's.

use crc::{Algorithm, Crc, Table};

/// The ISO 3309 polynomial, with no inversion at either end.
static CRC: Crc<u64, Table<16>> = Crc::<u64, Table<16>>::new(&Algorithm {
    width: 64,
    poly: 0x1b,
    init: 0,
    refin: true,
    refout: true,
    xorout: 0,
    check: 0x46a5_a938_8a5b_effe,
    residue: 0,
});

/// The checksum by which JaCoCo, and therefore Firsthand, tells class files apart.
pub fn class_id(bytes: &[u8]) -> u64 {
    let mut digest = CRC.digest();
    match bytes.split_first_chunk::<8>() {
        // JaCoCo hashes Java 9 classes as if they were Java 8 ones.
        Some(([head @ .., 0, 53], rest)) => [head, &[0, 52][..], rest].iter().for_each(|part| digest.update(part)),
        _ => digest.update(bytes),
    }
    digest.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_9_classes_hash_as_java_8_ones() {
        assert_eq!(class_id(b"123456789"), 0x46a5_a938_8a5b_effe);
        let id = |major: u8| class_id(&[0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, major, 7]);
        assert_eq!(id(53), id(52));
        assert_ne!(id(54), id(52));
    }
}

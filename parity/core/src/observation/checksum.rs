//! The checksums of a body that headers carry.

use crate::bytes::to_base64;
use crc::{CRC_32_ISCSI, CRC_32_ISO_HDLC, CRC_64_NVME, Crc};
use sha2::Digest;

/// In base64, unless the name says otherwise.
#[rustfmt::skip]
pub const NAMES: [&str; 10] = [
    "crc32", "crc32c", "crc64nvme", "md5", "sha1", "sha256", "sha512", "md5_hex", "sha1_hex", "sha256_hex",
];

/// None for a name that is not among [`NAMES`].
pub fn of(name: &str, bytes: &[u8]) -> Option<String> {
    let digest = match name.trim_end_matches("_hex") {
        "crc32" => Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(bytes).to_be_bytes().to_vec(),
        "crc32c" => Crc::<u32>::new(&CRC_32_ISCSI).checksum(bytes).to_be_bytes().to_vec(),
        "crc64nvme" => Crc::<u64>::new(&CRC_64_NVME).checksum(bytes).to_be_bytes().to_vec(),
        "md5" => md5::Md5::digest(bytes).to_vec(),
        "sha1" => sha1::Sha1::digest(bytes).to_vec(),
        "sha256" => sha2::Sha256::digest(bytes).to_vec(),
        "sha512" => sha2::Sha512::digest(bytes).to_vec(),
        _ => return None,
    };
    Some(if name.ends_with("_hex") { hex::encode(digest) } else { to_base64(&digest) })
}

/// Which checksum of these bytes a header holds, if its name suggests one.
pub fn identify(header: &str, value: &str, bytes: &[u8]) -> Option<&'static str> {
    ["checksum", "digest", "hash", "crc", "md5", "sha"].iter().find(|word| header.contains(*word))?;
    let has_length = |name: &&str| of(name, b"").is_some_and(|own| own.len() == value.len());
    NAMES.into_iter().filter(has_length).find(|name| of(name, bytes).as_deref() == Some(value))
}

/// What stands for a right checksum where halves are compared, since they may spell one body in two ways.
pub fn label(name: &str) -> String {
    format!("(the body's {name})")
}

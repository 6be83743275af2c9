//! AWS Signature Version 4, in headers or in a presigned URL, verified as a server does it.

use super::{Decoded, Request};
use crate::bytes::from_latin1;
use crate::json::{Json, Map};
use crate::url;
use hmac::{Hmac, KeyInit, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use sha2::{Digest, Sha256};

const ALGORITHM: &str = "AWS4-HMAC-SHA256";
const UNSIGNED: &str = "UNSIGNED-PAYLOAD";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
pub const PAYLOAD_HASH: &str = "x-amz-content-sha256";
/// The headers and the query names that make up a signature.
pub const HEADERS: [&str; 3] = ["authorization", "x-amz-date", PAYLOAD_HASH];
#[rustfmt::skip]
pub const QUERY: [&str; 6] = [
    "X-Amz-Algorithm", "X-Amz-Credential", "X-Amz-Date", "X-Amz-SignedHeaders", "X-Amz-Signature",
    "X-Amz-Content-Sha256",
];

/// What a request says of its signature.
pub struct Claim {
    pub access_key_id: String,
    pub region: String,
    pub service: String,
    pub is_presigned: bool,
    day: String,
    time: String,
    signed_headers: String,
    signature: String,
}

/// None if the request has no such signature.
pub fn claim(sent: &Decoded) -> Option<Result<Claim, String>> {
    let authorization = sent.request.header("authorization");
    let is_presigned = sent.raw_query.is_some_and(|query| query.contains(QUERY[0]));
    let query = if is_presigned { sent.query() } else { Json::Null };
    let is_presigned = query.get(QUERY[0]).and_then(Json::as_str) == Some(ALGORITHM);
    let parameters = authorization.as_deref().and_then(|own| own.strip_prefix(ALGORITHM)?.strip_prefix(' '));
    if is_presigned && authorization.is_some() {
        return Some(Err("it is signed both in its URL and in `authorization`".to_owned()));
    }
    let in_header: Map<&str> = (parameters.or(is_presigned.then_some(""))?.split(','))
        .filter_map(|piece| piece.trim().split_once('='))
        .map(|(name, value)| (name.to_owned(), value))
        .collect();
    let part = |name: &str| {
        let value = match name {
            _ if is_presigned => query.get(&format!("X-Amz-{name}")).and_then(Json::as_str).map(Into::into),
            "Date" => sent.request.header("x-amz-date"),
            _ => in_header.get(name).map(|own| (*own).to_owned()),
        };
        value.ok_or_else(|| format!("the signature has no `{name}`"))
    };
    Some(Claim::of(part, is_presigned))
}

impl Claim {
    fn of(part: impl Fn(&str) -> Result<String, String>, is_presigned: bool) -> Result<Claim, String> {
        let credential = part("Credential")?;
        let ["aws4_request", service, region, day, key] = credential.rsplitn(5, '/').collect::<Vec<_>>()[..]
        else {
            return Err("its `Credential` is not KEY/DAY/REGION/SERVICE/aws4_request".to_owned());
        };
        Ok(Claim {
            access_key_id: key.to_owned(),
            region: region.to_owned(),
            service: service.to_owned(),
            is_presigned,
            day: day.to_owned(),
            time: part("Date")?,
            signed_headers: part("SignedHeaders")?,
            signature: part("Signature")?,
        })
    }

    /// Who signed, and for what, under the keys of a fixture.
    pub fn scope(&self) -> Json {
        let parts =
            [("access_key_id", &self.access_key_id), ("region", &self.region), ("service", &self.service)];
        Json::object(parts.map(|(key, value)| (key, value.as_str().into())))
    }

    /// An error is the same in every run, so that it can be compared.
    pub fn verify(&self, sent: &Decoded, secret: &str) -> Result<(), String> {
        let is_time = chrono::NaiveDateTime::parse_from_str(&self.time, "%Y%m%dT%H%M%SZ").is_ok();
        if !is_time || self.time.get(..8) != Some(&self.day) {
            return Err("its date is not a time on the day that its `Credential` names".to_owned());
        }
        let parts = [&self.day, &self.region, &self.service, "aws4_request"];
        let key = parts.iter().fold(format!("AWS4{secret}").into_bytes(), |key, part| hmac(&key, part));
        let sign = |kind: &str, lines: &[&str]| {
            let text = format!("{ALGORITHM}{kind}\n{}\n{}\n{}", self.time, parts.join("/"), lines.join("\n"));
            hex::encode(hmac(&key, &text))
        };
        if sign("", &[&hash(&from_latin1(&self.canonical_request(sent)?))]) != self.signature {
            return Err("the signature is not that of this request with this secret".to_owned());
        }
        match self.payload_hash(sent) {
            own if own.starts_with(&format!("STREAMING-{ALGORITHM}")) => self.verify_chunks(sent, sign),
            own if own.ends_with(UNSIGNED) || own == format!("STREAMING-{UNSIGNED}-TRAILER") => Ok(()),
            own if own == hash(&sent.request.body.0) => Ok(()),
            _ => Err(format!("`{PAYLOAD_HASH}` is not the hash of the body")),
        }
    }

    /// Each signature covers its chunk and the signature before it.
    fn verify_chunks(&self, sent: &Decoded, sign: impl Fn(&str, &[&str]) -> String) -> Result<(), String> {
        let chunked = sent.chunked.as_ref().ok_or("its signed chunks cannot be read")?;
        let mut previous = self.signature.clone();
        for (index, (start, extension)) in chunked.chunks.iter().enumerate() {
            let end = chunked.chunks.get(index + 1).map_or(*start, |(next, _)| *next);
            previous = sign("-PAYLOAD", &[&previous, &hash(b""), &hash(&chunked.data[*start..end])]);
            if extension.strip_prefix("chunk-signature=") != Some(&previous) {
                return Err(format!("the signature of chunk {index} is wrong"));
            }
        }
        let trailers: String = chunked.trailers.iter().map(|(name, own)| format!("{name}:{own}\n")).collect();
        let right =
            (!trailers.is_empty()).then(|| sign("-TRAILER", &[&previous, &hash(trailers.as_bytes())]));
        if right == chunked.trailer_signature {
            Ok(())
        } else {
            Err("the signature of its trailers is wrong".to_owned())
        }
    }

    /// What should have been signed, with each byte as one character.
    pub fn canonical_request(&self, sent: &Decoded) -> Result<String, String> {
        let escape = |bytes: &[u8]| percent_encode(bytes, ESCAPED).to_string();
        let pairs = url::decoded_pairs(sent.raw_query.unwrap_or_default().as_bytes());
        let pairs = pairs.iter().filter(|(name, _)| !self.is_presigned || name != "X-Amz-Signature");
        let mut pairs: Vec<_> = pairs.map(|(name, value)| (escape(name.as_bytes()), escape(value))).collect();
        pairs.sort();
        let query = Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}"))).join("&");
        let (method, headers) = (&sent.request.method, self.canonical_headers(sent.request)?);
        let (path, payload) = (self.canonical_path(sent.path), self.payload_hash(sent));
        Ok(format!("{method}\n{path}\n{query}\n{headers}\n{}\n{payload}", self.signed_headers))
    }

    /// Object storage keeps every slash and dot of a key, and signs it escaped once. Other services sign
    /// the normalised path, escaped once more.
    fn canonical_path(&self, path: &str) -> String {
        let escape = |bytes: &[u8]| percent_encode(bytes, ESCAPED).to_string();
        if self.is_storage() {
            let segment = |own| escape(&Vec::from_iter(percent_decode_str(own)));
            return Vec::from_iter(path.split('/').map(segment)).join("/");
        }
        let mut kept = Vec::new();
        for segment in path.split('/') {
            match segment {
                "" | "." => {}
                ".." => _ = kept.pop(),
                _ => kept.push(escape(segment.as_bytes())),
            }
        }
        format!("/{}{}", kept.join("/"), if path.ends_with('/') && !kept.is_empty() { "/" } else { "" })
    }

    fn canonical_headers(&self, request: &Request) -> Result<String, String> {
        let signed: Vec<&str> = self.signed_headers.split(';').collect();
        if !signed.is_sorted() {
            return Err("its `SignedHeaders` are not in order".to_owned());
        }
        let names = request.headers.iter().map(|(name, _)| name.to_ascii_lowercase());
        let needed =
            names.filter(|own| self.is_storage() && own.starts_with("x-amz-") && own != PAYLOAD_HASH);
        if let Some(name) = needed.chain(["host".to_owned()]).find(|own| !signed.contains(&own.as_str())) {
            return Err(format!("the header `{name}` is not signed"));
        }
        let line = |name: &&str| {
            let values = request.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
            let values = values.map(|(_, own)| Vec::from_iter(own.split_ascii_whitespace()).join(" "));
            let value = (request.rewritten_host.clone().filter(|_| *name == "host"))
                .or(values.reduce(|before, own| format!("{before},{own}")))
                .ok_or_else(|| format!("the header `{name}` is signed, and was not sent"))?;
            Ok(format!("{name}:{value}\n"))
        };
        signed.iter().map(line).collect()
    }

    fn payload_hash(&self, sent: &Decoded) -> String {
        let in_query = || Some(sent.query().get("X-Amz-Content-Sha256")?.as_str()?.to_owned());
        let usual = || match self.is_presigned && self.is_storage() {
            true => UNSIGNED.to_owned(),
            false => hash(&sent.request.body.0),
        };
        sent.request.header(PAYLOAD_HASH).or_else(in_query).unwrap_or_else(usual)
    }

    fn is_storage(&self) -> bool {
        matches!(self.service.split('-').next(), Some("s3" | "s3express"))
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn hmac(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("a key may have any length");
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

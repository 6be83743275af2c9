//! `aws-chunked`, checksums, and chunk signatures. The signed requests are the examples in Amazon S3's
//! API reference; the real signers are run by the corpus.

use crate::support::{assert_found, assert_wires, file, load, request, try_load, verdict};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Outcome, checksum};

#[test]
fn each_checksum_has_its_published_check_value() {
    let all = checksum::NAMES.map(|name| checksum::of(name, b"123456789").unwrap());
    assert_eq!(all[..4], ["y/Q5Jg==", "4waSgw==", "rosUhgp5mIg=", "JfnnlDI7RTiF9RgfG2JNCw=="]);
    assert_eq!(all[8], "f7c3bc1d808e04732adf679965ccc34ca7ae3441");
    for (name, value) in checksum::NAMES.iter().zip(&all) {
        assert_eq!(checksum::identify("x-checksum", value, b"123456789"), Some(*name));
        assert_eq!(checksum::identify("x-checksum", value, b"12345678"), None);
    }
}

#[test]
fn a_checksum_matcher_follows_the_body() {
    let wire =
        "'method': 'PUT', 'path': '/', 'headers': {'sum': {'$$checksum': 'crc32'}}, 'body': {'$$any': true}";
    assert_wires(
        2,
        "",
        &[
            (wire, "PUT /\nsum: y/Q5Jg==\n\n123456789", &[]),
            (wire, "PUT /\nsum: y/Q5Jg==\n\n12345678", &["header /headers/sum"]),
            (wire, "PUT /\n\n1", &["header /headers/sum: missing"]),
        ],
    );
    let error = try_load(&file(2, "", "'expect': {'result': {'$$checksum': 'md5'}}")).unwrap_err();
    assert!(error.to_string().contains("only in a wire's `headers`"));
}

#[test]
fn aws_chunked_is_unpacked_and_its_trailers_are_headers() {
    let wire = "'method': 'PUT', 'path': '/', 'body_text': '123456789', 'headers': {'trailer.x-amz-checksum-crc32': {'$$optional': 'y/Q5Jg=='}}";
    let sent = |headers: &str, body: &str| format!("PUT /\ncontent-encoding: aws-chunked{headers}\n\n{body}");
    let (data, announced) = ("4\r\n1234\r\n5\r\n56789\r\n0\r\n", "\nx-amz-trailer: x-amz-checksum-crc32");
    #[rustfmt::skip]
    assert_wires(2, "'ignore_headers': ['content-encoding', 'x-amz-*'],", &[
        (wire, &sent(announced, &format!("{data}x-amz-checksum-crc32:y/Q5Jg==\r\n\r\n")), &[]),
        (wire, &sent("", &format!("{data}\r\n")), &[]),
        (wire, &sent("", &format!("{data}other:1\r\n\r\n")), &["header /headers/trailer.other"]),
        (wire, &sent("", "4\r\n1234\r\n0\r\n\r\n"), &["body /body: wrong value"]),
        (wire, &sent(announced, &format!("{data}\r\n")), &["body /body: lacks the trailer"]),
        (wire, &sent("", &format!("{data}x-amz-checksum-crc32:AAAAAA==\r\n\r\n")), &["body /body: the data's checksum is y/Q5Jg=="]),
        (wire, &sent("\nx-amz-decoded-content-length: 8", &format!("{data}\r\n")), &["body /body: it holds 9 bytes"]),
        (wire, &sent("", "9\r\n1234"), &["body /body: cut off"]),
        (wire, &sent("", data), &["body /body: cut off"]),
        (wire, &sent("", "3\r\n1234\r\n0\r\n\r\n"), &["body /body: framing is broken"]),
        (wire, &sent("", "ffffffffff\r\n1"), &["body /body: limit of 128 MiB"]),
        (wire, &sent("", &format!("{data}\r\nmore")), &["body /body: bytes follow"]),
    ]);
}

pub const PLAIN: [&str; 4] = [
    "4f232c4386841ef735655705268965c44a0e4690baa4adea153f7db9fa80a0a9",
    "ad80c730a21e5b8d04586a2213dd63b9a0e99e0e2307b0ade35a65485a288648",
    "0055627c9e194cb4542bae2aa5492e3c1575bbb81b612b7d234b86a503ef5497",
    "b6c6ea8a5354eaf15b3cb7646744f4275b71ea724fed81ceb9323e279d449df9",
];

/// The signatures are those of the request, of its three chunks, and of any trailer.
pub fn signed_upload(signatures: &[&str]) -> String {
    let (kind, length, announced, listed, trailer) = match signatures.get(4) {
        Some(own) => (
            "-TRAILER",
            "",
            "\nx-amz-trailer: x-amz-checksum-crc32c",
            ";x-amz-trailer",
            format!("x-amz-checksum-crc32c:sOO8/Q==\r\nx-amz-trailer-signature:{own}\r\n"),
        ),
        None => ("", "content-length;", "\ncontent-length: 66824", "", String::new()),
    };
    let chunk = |size: usize, signature: &str| {
        format!("{size:x};chunk-signature={signature}\r\n{}", "a".repeat(size))
    };
    format!(
        "PUT /examplebucket/chunkObject.txt\nhost: s3.amazonaws.com\nx-amz-date: 20130524T000000Z\n\
         x-amz-storage-class: REDUCED_REDUNDANCY\ncontent-encoding: aws-chunked\nx-amz-decoded-content-length: 66560\n\
         x-amz-content-sha256: STREAMING-AWS4-HMAC-SHA256-PAYLOAD{kind}{announced}\n\
         authorization: AWS4-HMAC-SHA256 Credential=ID/20130524/us-east-1/s3/aws4_request,\
         SignedHeaders=content-encoding;{length}host;x-amz-content-sha256;x-amz-date;x-amz-decoded-content-length;\
         x-amz-storage-class{listed},Signature={}\n\n{}\r\n{}\r\n{}{trailer}\r\n",
        signatures[0],
        chunk(65536, signatures[1]),
        chunk(1024, signatures[2]),
        chunk(0, signatures[3]),
    )
}

#[test]
fn every_signature_of_a_streamed_upload_is_verified() {
    let fixtures = load(&file(
        2,
        "'ignore_headers': ['*'],",
        "'expect': {'wire': {'method': 'PUT', 'path': '/examplebucket/chunkObject.txt', 'body_text': {'$$any': true},
          'signature': {'aws_v4': {'secret': 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY', 'region': 'us-east-1', 'service': 's3'}}}}",
    ));
    let judged = |text: &str| verdict(&fixtures, vec![request(text)], Outcome::Result(Json::Null));
    let with_trailer = [
        "106e2a8a18243abcf37539882f36619c00e2dfc72633413f02d3b74544bfeb8e",
        "b474d8862b1487a5145d686f57f013e54db672cee1c953b3010fb58501ef5aa2",
        "1c1344b170168f8e65b41376b44b20fe354e373826ccbbe2c1d40a8cae51e5c7",
        "2ca2aba2005185cf7159c6277faf83795951dd77a3a99e6e65d5c9f85863f992",
        "d81f82fc3505edab99d459891051a732e8730629a2e4a59689829ca17fe2e435",
    ];
    for signatures in [&PLAIN[..], &with_trailer] {
        let text = signed_upload(signatures);
        assert_found(&judged(&text), &[], "as published");
        for (signature, words) in
            signatures.iter().zip(["this request", "chunk 0", "chunk 1", "chunk 2", "trailers"])
        {
            let changed = text.replace(signature, &format!("e{}", &signature[1..]));
            assert_found(&judged(&changed), &[&format!("signature /requests/0/signature: {words}")], words);
        }
    }
    let changed = signed_upload(&PLAIN).replacen("aaaa", "aaab", 1);
    assert_found(&judged(&changed), &["signature /requests/0/signature: chunk 0"], "the data");
}

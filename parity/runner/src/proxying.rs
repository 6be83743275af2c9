//! Makes one process use the mock as its proxy, and trust its authority.

use crate::child::Scratch;
use sdk_parity_core::bytes::{from_base64, to_base64};
use sdk_parity_core::observation::checksum;
use sdk_parity_mock::Proxy;
use std::ffi::OsString;
use std::process::Command;
use std::{fs, io};

const PROXY_VARIABLES: [&str; 6] =
    ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
/// OpenSSL, Go and Ruby; curl; requests; Node; Deno.
const TRUST_VARIABLES: [&str; 5] =
    ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "DENO_CERT"];
const TRUST_ENDINGS: [&str; 3] = ["_CA_BUNDLE", "_CA_CERTS", "_CERT_FILE"];
const JVM_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// The JVM's usual one. The store holds no key.
const STORE_PASSWORD: &str = "changeit";

pub struct Proxying {
    pub proxy: Proxy,
    /// Holds the authority's certificate.
    _folder: Scratch,
}

impl Proxying {
    /// These variables replace the half's own, so that nothing sends it to a real proxy.
    pub fn set_up(command: &mut Command) -> io::Result<Proxying> {
        let (proxy, folder) = (Proxy::open()?, Scratch::new()?);
        let (pem_file, store_file) =
            (folder.path().join("authority.pem"), folder.path().join("authority.jks"));
        fs::write(&pem_file, pem(proxy.certificate()))?;
        fs::write(&store_file, java_key_store(proxy.certificate()))?;
        let given =
            command.get_envs().find(|(name, _)| *name == JVM_OPTIONS).map(|(_, own)| own.map(Into::into));
        let mut options = given.unwrap_or_else(|| std::env::var_os(JVM_OPTIONS)).unwrap_or_default();
        let port = proxy.port;
        options.push(format!(
            " -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={port} -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={port} \
             -Dhttp.nonProxyHosts= \"-Djavax.net.ssl.trustStore={}\" -Djavax.net.ssl.trustStoreType=JKS \
             -Djavax.net.ssl.trustStorePassword={STORE_PASSWORD}",
            store_file.display()
        ));
        // A library may have a variable of its own for its authorities, which would win over ours.
        let given = command.get_envs().map(|(name, _)| name.to_owned());
        let names = Vec::from_iter(std::env::vars_os().map(|(name, _)| name).chain(given));
        let is_for_trust =
            |name: &OsString| TRUST_ENDINGS.iter().any(|own| name.to_string_lossy().ends_with(own));
        command
            .envs(names.into_iter().filter(is_for_trust).map(|name| (name, &pem_file)))
            .envs(PROXY_VARIABLES.map(|name| (name, format!("http://127.0.0.1:{port}"))))
            .envs(TRUST_VARIABLES.map(|name| (name, &pem_file)))
            .envs([("NO_PROXY", ""), ("no_proxy", ""), ("NODE_USE_ENV_PROXY", "1")])
            .env("SSL_CERT_DIR", folder.path())
            .env(JVM_OPTIONS, options);
        Ok(Proxying { proxy, _folder: folder })
    }
}

fn pem(certificate: &[u8]) -> String {
    let lines = Vec::from_iter(certificate.chunks(48).map(to_base64)).join("\n");
    format!("-----BEGIN CERTIFICATE-----\n{lines}\n-----END CERTIFICATE-----\n")
}

/// A JKS file with one trusted certificate, which every JVM reads.
fn java_key_store(certificate: &[u8]) -> Vec<u8> {
    const MAGIC: u32 = 0xfeed_feed;
    let (version, entries, trusted_certificate, created) = (2_u32, 1_u32, 2_u32, 0_u64);
    let text = |own: &str| [&(own.len() as u16).to_be_bytes(), own.as_bytes()].concat();
    let head = [MAGIC, version, entries, trusted_certificate].map(u32::to_be_bytes).concat();
    let length = (certificate.len() as u32).to_be_bytes();
    let store =
        [&head, &text("sdk-parity"), &created.to_be_bytes()[..], &text("X.509"), &length, certificate]
            .concat();
    let password = Vec::from_iter(STORE_PASSWORD.encode_utf16().flat_map(u16::to_be_bytes));
    // The phrase is part of the format.
    let digest = checksum::of("sha1", &[&password, &b"Mighty Aphrodite"[..], &store].concat());
    [store, digest.and_then(|own| from_base64(&own).ok()).unwrap_or_default()].concat()
}

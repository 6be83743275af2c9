//! A throwaway certificate, so that a client's own TLS code runs for an `https://` URL. It is made
//! in memory for each process, and only the socket hook accepts it.

use rcgen::{Certificate, CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use std::sync::{Arc, LazyLock};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

/// The first byte of a TLS handshake; no HTTP method starts with it.
pub(crate) const HANDSHAKE: u8 = 0x16;

pub(crate) fn acceptor() -> Option<TlsAcceptor> {
    static ACCEPTOR: LazyLock<Option<TlsAcceptor>> = LazyLock::new(|| {
        let pair = key_pair().ok()?;
        let names = CertificateParams::new(["sdk-parity.invalid".to_owned()]).ok()?;
        acceptor_with(names.self_signed(&pair).ok()?, &pair)
    });
    ACCEPTOR.clone()
}

pub(crate) fn key_pair() -> Result<KeyPair, rcgen::Error> {
    // The default curve, P-384, costs each handshake several times as much.
    KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)
}

pub(crate) fn acceptor_with(certificate: Certificate, pair: &KeyPair) -> Option<TlsAcceptor> {
    let key = PrivatePkcs8KeyDer::from(pair.serialize_der());
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, which protects nothing on 127.0.0.1")]
    let provider = Arc::new(crypto::ring::default_provider());
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .ok()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.into()], key.into())
        .ok()?;
    // Unread tickets would make an idle connection look dropped to a pool that polls it.
    config.send_tls13_tickets = 0;
    Some(Arc::new(config).into())
}

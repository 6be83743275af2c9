//! A throwaway certificate authority. Its key never leaves memory.

use crate::tls;
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use std::collections::HashMap;
use tokio_rustls::TlsAcceptor;

pub(crate) struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    by_host: Mutex<HashMap<String, Option<TlsAcceptor>>>,
}

impl Authority {
    pub fn new() -> Result<Authority, rcgen::Error> {
        let mut own = CertificateParams::default();
        own.distinguished_name.push(DnType::CommonName, "sdk-parity throwaway authority");
        (own.is_ca, own.key_usages) =
            (IsCa::Ca(BasicConstraints::Constrained(0)), vec![KeyUsagePurpose::KeyCertSign]);
        Ok(Authority {
            issuer: CertifiedIssuer::self_signed(own, tls::key_pair()?)?,
            by_host: Mutex::default(),
        })
    }

    /// In DER.
    pub fn certificate(&self) -> &[u8] {
        self.issuer.der()
    }

    pub fn acceptor(&self, host: &str) -> Option<TlsAcceptor> {
        let issue = || {
            let (mut leaf, pair) = (CertificateParams::new([host.to_owned()]).ok()?, tls::key_pair().ok()?);
            leaf.distinguished_name.push(DnType::CommonName, "sdk-parity mock");
            leaf.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
            // OpenSSL's strict mode asks for it.
            leaf.use_authority_key_identifier_extension = true;
            tls::acceptor_with(leaf.signed_by(&pair, &self.issuer).ok()?, &pair)
        };
        self.by_host.lock().entry(host.to_owned()).or_insert_with(issue).clone()
    }
}

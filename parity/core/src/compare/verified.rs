//! A request's signature, verified with the credentials that its operation gives the halves.

use crate::fixture::{Operation, Wire};
use crate::json::{Json, tree};
use crate::mask::is_credential_key;
use crate::observation::{Decoded, aws_v4};
use crate::text::fold;

#[derive(Clone, Debug)]
pub struct Verified {
    pub is_presigned: bool,
    /// The key's id, the region and the service.
    pub scope: Json,
    /// The secret with which it verifies, or why it verifies with none.
    pub secret: Result<String, String>,
}

impl Verified {
    /// None if the request is not signed, or not with a key that the operation knows.
    pub fn of(operation: &Operation, wire: Option<&Wire>, sent: &Decoded) -> Option<Verified> {
        let claim = match aws_v4::claim(sent)? {
            Ok(claim) => claim,
            Err(why) => return Some(Verified { is_presigned: false, scope: Json::Null, secret: Err(why) }),
        };
        let given = Json::Array(vec![Json::clone(&operation.config), operation.setting.env_as_json()]);
        let texts = Vec::from_iter(tree::members(&given).filter_map(|(key, own)| Some((key, own.as_str()?))));
        let pinned = wire.and_then(|wire| wire.signature.as_ref()).map(|own| own.secret.as_str());
        let mut candidates = pinned.into_iter().chain(texts.iter().map(|(_, own)| *own));
        let secret = match candidates.find(|own| claim.verify(sent, own).is_ok()) {
            Some(secret) => Ok(secret.to_owned()),
            None => {
                let has_id = texts.iter().any(|(_, own)| *own == claim.access_key_id);
                let is_secret = |(key, own): &&(&String, &str)| {
                    (is_credential_key(key) || fold(key).contains("secret")) && *own != claim.access_key_id
                };
                let configured = texts.iter().find(is_secret).filter(|_| has_id).map(|(_, own)| *own);
                Err(claim.verify(sent, pinned.or(configured)?).err()?)
            }
        };
        Some(Verified { is_presigned: claim.is_presigned, scope: claim.scope(), secret })
    }

    pub fn verdict(&self) -> Json {
        self.secret.as_ref().err().map_or("verifies", String::as_str).into()
    }
}

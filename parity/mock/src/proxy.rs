//! The mock as an HTTP proxy, for a client that no hook can steer. It answers every request itself, and
//! has no code that could forward one.

use crate::authority::Authority;
use crate::connection::{self, Owner};
use crate::listener::{self, LinkState};
use crate::run::{Addressing, Run};
use parking_lot::Mutex;
use sdk_parity_core::half::script::Script;
use sdk_parity_core::json::Json;
use std::io;
use std::sync::Arc;
use tokio::task::AbortHandle;

/// It serves one process, which runs one operation at a time. Dropping it closes its port.
pub struct Proxy {
    pub port: u16,
    shared: Arc<Shared>,
    task: AbortHandle,
}

pub(crate) struct Shared {
    pub authority: Authority,
    /// The one under way, or else the last.
    pub run: Mutex<Arc<Run>>,
}

impl Proxy {
    pub fn open() -> io::Result<Proxy> {
        let (no_config, no_env) = (&mut Json::Null, &mut Default::default());
        let starting = Run::start(Run::new_id(), Script::default(), no_config, no_env, Addressing::Proxied)?;
        let authority = Authority::new().map_err(io::Error::other)?;
        let shared = Arc::new(Shared { authority, run: Mutex::new(starting) });
        let (listener, port) = listener::listening_socket()?;
        let serving = shared.clone();
        let task = crate::runtime()?.spawn(async move {
            loop {
                let (stream, shared) = (listener::next_connection(&listener).await.0, serving.clone());
                tokio::spawn(async move {
                    connection::serve(stream, Owner::Proxy(&shared), &LinkState::new()).await
                });
            }
        });
        Ok(Proxy { port, shared, task: task.abort_handle() })
    }

    /// The authority's, in DER.
    pub fn certificate(&self) -> &[u8] {
        self.shared.authority.certificate()
    }

    /// Credits all further requests to this run, and gives the one before. The first serves no host.
    pub fn serve(&self, run: &Arc<Run>) -> Arc<Run> {
        std::mem::replace(&mut self.shared.run.lock(), run.clone())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

use sdk_parity::Half;
use serde::Deserialize;
use serde_json::{Value, json};

/// Stands in for your SDK.
#[derive(Deserialize)]
struct Client {
    base_url: String,
}

impl Client {
    fn get_item(&self, id: u64) -> Result<Value, ureq::Error> {
        let reply = ureq::get(format!("{}/items/{id}", self.base_url)).call()?;
        Ok(serde_json::from_reader(reply.into_body().into_reader()).map_err(std::io::Error::from)?)
    }
}

#[derive(Deserialize)]
struct ItemId {
    id: u64,
}

fn half() -> Half<Client, ureq::Error> {
    Half::new(|config: Client| config)
        .blocking_handler("get_item", |client, input: ItemId| client.get_item(input.id))
        .error(|error| match error {
            ureq::Error::StatusCode(status) => json!({ "status": status }),
            other => json!({ "message": other.to_string() }),
        })
}

/// For `parity run --half 'rust=cargo run -q --example half'`.
fn main() -> std::io::Result<()> {
    half().serve()
}

/// For `cargo test`.
#[test]
fn parity() {
    half().test("examples/fixtures.json");
}

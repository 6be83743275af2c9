from typing import Any

from hcloud import Client
from hcloud.ssh_keys import BoundSSHKey, SSHKey
from sdk_parity import Half


def plain(key: BoundSSHKey | None) -> dict[str, Any] | None:
    """A bound model also holds its client."""
    return key and {name: getattr(key, name) for name in ["id", "name", "labels", "created"]}


half = Half(
    # No URL is given: the SDK keeps its own host.
    client=lambda config: Client(token=config["token"]),
    error=lambda error: {"code": getattr(error, "code", None)},
    handlers={
        "ssh_keys.get_by_id": lambda client, input: plain(client.ssh_keys.get_by_id(**input)),
        "ssh_keys.get_by_name": lambda client, input: plain(client.ssh_keys.get_by_name(**input)),
        "ssh_keys.get_all": lambda client, _: [plain(key) for key in client.ssh_keys.get_all()],
        "ssh_keys.create": lambda client, input: plain(client.ssh_keys.create(**input)),
        "ssh_keys.delete": lambda client, input: client.ssh_keys.delete(SSHKey(**input["ssh_key"])) and None,
    },
)

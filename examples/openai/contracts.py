import half as whole
from sdk_parity import Half

half, async_half = (
    Half(
        each.client,
        {name: each.handlers[name] for name in ("retrieve_model", "chat")},
        name=each.name,
        close=each.close,
        error=each.error,
        unsupported=unsupported,
    )
    for each, unsupported in [
        (whole.half, {"cancel": "the sync client cannot be cancelled"}),
        (whole.async_half, {}),
    ]
)

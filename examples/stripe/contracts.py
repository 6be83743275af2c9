import half as whole
from sdk_parity import Half

half, async_half = (
    Half(each.client, {"create_customer": each.handlers["create_customer"]}, name=each.name, error=each.error)
    for each in (whole.half, whole.async_half)
)

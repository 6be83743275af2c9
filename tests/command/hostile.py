"""A project whose names and values try to be markup, commands and terminal escapes."""

from command.bare import HALF, operation
from support import CONFIG

TEXT = (
    '::error::x</script><script>window.hacked=1</script><img src=x onerror="window.hacked=1">'
    "]]>|```|\x1b[2J\n::stop-commands::##[error]{data}%0A,"
)
KEY = "made-up-key-7f3a91c2"


def write(project):
    """Gives the arguments that run it."""
    wire = {"method": "GET", "path": "/a", "headers": {"authorization": "Bearer another-secret"}}
    project.fixtures(
        operation(TEXT, {TEXT: TEXT}, {TEXT: "plain"}),
        operation("leaks", does={"get": f"/a?key={KEY}&access_token=third-secret"}, expect={"wire": wire}),
        operation("tolerated", 1, 2, known={"bare": TEXT}),
        operation("fine"),
        config={**CONFIG, "api_key": KEY},
    )
    return ["run", *HALF]

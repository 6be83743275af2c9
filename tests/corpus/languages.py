"""How the tests give Go and Ruby halves their packages, where users have `go get` and `gem install`."""

import functools

from support import ROOT

GO_MODULE = "github.com/sdk-parity/sdk-parity/bindings/go"
RUBY = {"RUBYLIB": str(ROOT / "bindings/ruby/lib")}


@functools.cache
def with_debians_sdks():
    """The environment in which `go build` finds Debian's libraries and our package."""
    link = ROOT / ".tools/gopath/src" / GO_MODULE
    link.parent.mkdir(parents=True, exist_ok=True)
    try:
        link.symlink_to(ROOT / "bindings/go")
    except FileExistsError:
        assert link.resolve() == ROOT / "bindings/go"
    return {
        "GO111MODULE": "off",
        "GOFLAGS": "",
        "GOPATH": f"{ROOT / '.tools/gopath'}:/usr/share/gocode",
        **RUBY,
    }


def add_go_module(project):
    requirement = f"require {GO_MODULE} v0.1.0\nreplace {GO_MODULE} => {ROOT / 'bindings/go'}\n"
    project.write("go.mod", f"module shop.test\ngo 1.19\n{requirement}")

"""Writes the TypeScript and Python types of a fixtures file, from its JSON Schema. `make schemas` runs it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "The types of a fixtures file. Generated from its schema by `make schemas`: do not edit."
SCALARS = {"string": ("string", "str"), "integer": ("number", "int"), "boolean": ("boolean", "bool")}
ANYTHING = ("unknown", "object")
TABLE = ("Readonly<Record<string, {}>>", "Mapping[str, {}]")
LIST = ("ReadonlyArray<{}>", "Sequence[{}]")
UNION = ("{}", "Union[{}]")
TYPESCRIPT, PYTHON = 0, 1

Schema = dict[str, Any]


def name_of(definition: str) -> str:
    return definition.title().replace("_", "")


def type_of(schema: Schema | bool, shapes: dict[str, Schema], language: int) -> str:
    def inner(each: Schema | bool) -> str:
        return type_of(each, shapes, language)

    if isinstance(schema, bool):
        return ANYTHING[language]
    if "$ref" in schema:
        name = name_of(schema["$ref"].rpartition("/")[2])
        other = TABLE[language].format(ANYTHING[language]) if name == "Removal" else ANYTHING[language]
        return (name, f'"{name}"')[language] if name in shapes else other
    if "anyOf" in schema:
        return UNION[language].format((" | ", ", ")[language].join(map(inner, schema["anyOf"])))
    if "enum" in schema:
        words = list(map(json.dumps, schema["enum"]))
        return (" | ".join(words), f"Literal[{', '.join(words)}]")[language]
    if schema.get("type") == "array":
        return LIST[language].format(inner(schema["items"]))
    if schema.get("type") == "object":
        return TABLE[language].format(inner(schema.get("additionalProperties", True)))
    if "allOf" in schema:
        return inner(schema["allOf"][0])
    return SCALARS.get(schema.get("type", ""), ANYTHING)[language]


def fields(shape: Schema) -> list[tuple[str, Schema, bool]]:
    keys = {"description": {"type": "string", "description": "Free text."}, **shape["properties"]}
    return [(key, schema, key in shape.get("required", ())) for key, schema in keys.items()]


def typescript(shapes: dict[str, Schema]) -> str:
    lines = [f"// {NOTICE}"]
    for name, shape in shapes.items():
        lines.append(f"\nexport interface {name} {{")
        for key, schema, is_required in fields(shape):
            quoted = key if key.isidentifier() or key.startswith("$") else json.dumps(key)
            lines.append(f"/** {schema['description']} */")
            lines.append(
                f"readonly {quoted}{'' if is_required else '?'}: {type_of(schema, shapes, TYPESCRIPT)};"
            )
        lines.append("}")
    return "\n".join(lines)


def python(shapes: dict[str, Schema]) -> str:
    lines = [
        f'"""{NOTICE}"""\n# ruff: noqa: E501, UP007, UP013\n',
        "from collections.abc import Mapping, Sequence",
    ]
    lines += ["from typing import TYPE_CHECKING, Literal, TypedDict, Union\n"]
    lines += ["if TYPE_CHECKING:\n    from typing_extensions import Required\n"]
    for name, shape in shapes.items():
        lines.append(f'{name} = TypedDict("{name}", {{')
        for key, schema, is_required in fields(shape):
            written = type_of(schema, shapes, PYTHON)
            # In quotes, since Python 3.10 has no `Required`.
            written = json.dumps(f"Required[{written.replace(chr(34), chr(39))}]") if is_required else written
            lines.append(f'"{key}": {written},')
        lines.append("}, total=False)\n")
    return "\n".join(lines)


def sources() -> dict[Path, str]:
    """Each file, as its language's formatter lays it out."""
    root = json.loads((ROOT / "schemas/fixtures.schema.json").read_text(encoding="utf-8"))
    named = {"Fixtures": root, **{name_of(name): each for name, each in root["definitions"].items()}}
    shapes = {name: shape for name, shape in named.items() if "properties" in shape}
    jobs = [
        (
            "bindings/node/src/fixtures.ts",
            typescript,
            ["node_modules/.bin/biome", "format", "--stdin-file-path"],
        ),
        ("bindings/python/sdk_parity/fixtures.py", python, [".venv/bin/ruff", "format", "--stdin-filename"]),
    ]
    return {
        ROOT / file: subprocess.check_output(
            [*formatter, file], input=write(shapes), cwd=ROOT, encoding="utf-8"
        )
        for file, write, formatter in jobs
    }


if __name__ == "__main__":
    stale = {
        path: text for path, text in sources().items() if not path.exists() or path.read_text("utf-8") != text
    }
    if "--check" in sys.argv and stale:
        sys.exit(f"{', '.join(path.name for path in stale)}: out of date; run `make schemas`")
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8")

"""Lists what is in one public API and not in another, given a folder of rustdoc's JSON for each.

Unlike cargo-semver-checks, this follows re-exports between the crates, and compares types.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any
Item = dict[str, Json]

# Where an item's members are, and what else about it does not matter to a caller.
NOT_SIGNATURE = {"id", "impls", "items", "implementations", "variants", "fields", "has_body"}
NOT_SIGNATURE |= {"const", "value", "header", "is_dyn_compatible", "discriminant"}
# Traits that the compiler implements, and that programs cannot or hardly rely on.
IGNORED_TRAITS = {"Freeze", "StructuralPartialEq", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"}
# It was bound by a trait that no program could name.
EXEMPT = {"eaters_arena::Game::Native"}


def kind(item: Item) -> tuple[str, Json]:
    return next(iter(item["inner"].items()))


class Api:
    """The items of a workspace, by every path that a program can name them by."""

    def __init__(self, folder: Path) -> None:
        self.crates = {file.stem: json.loads(file.read_text()) for file in folder.glob("*.json")}
        self.definitions = {
            tuple(summary["path"]): (name, int(number))
            for name, crate in self.crates.items()
            for number, summary in crate["paths"].items()
            if number in crate["index"]
        }
        self.items = {
            path: found
            for name, crate in self.crates.items()
            for path, *found in self.contents(name, crate["index"][str(crate["root"])], name)
        }

    def find(self, crate: str, number: int) -> tuple[str, Item] | None:
        if summary := self.crates[crate]["paths"].get(str(number)):
            if summary["crate_id"] != 0:
                crate, number = self.definitions.get(tuple(summary["path"]), (crate, -1))
        item = self.crates[crate]["index"].get(str(number))
        return (crate, item) if item else None

    def members(self, crate: str, numbers: list[int | None]) -> list[Item]:
        index = self.crates[crate]["index"]
        return [index[str(number)] for number in numbers if str(number) in index]

    def contents(self, crate: str, module: Item, path: str) -> Iterator[tuple[str, str, Item]]:
        for item in self.members(crate, kind(module)[1]["items"]):
            use = item["inner"].get("use")
            found = self.find(crate, use["id"]) if use else (crate, item)
            if not found:
                continue
            inner = path if use and use["is_glob"] else f"{path}::{(use or item)['name']}"
            if kind(found[1])[0] == "module":
                yield from self.contents(*found, inner)
            else:
                yield inner, *found

    def promises(self, crate: str, item: Item, path: str) -> Iterator[tuple[str, Json]]:
        """What a program can rely on in an item and its members."""
        name, body = kind(item)
        yield path, {name: body.get("generics") if name in ("struct", "variant", "trait") else body}
        if name == "trait":
            supertraits = [it["trait_bound"]["trait"] for it in body["bounds"] if "trait_bound" in it]
            for trait in [*supertraits, item]:
                yield f"{path} (a supertrait)", {"path": trait.get("path") or trait["name"]}
        if name not in ("struct", "enum", "variant", "trait"):
            return
        shape = body.get("kind", body)
        shape = {} if isinstance(shape, str) else shape.get("plain") or shape.get("struct") or shape
        numbers = [n for key in ("fields", "tuple", "variants", "items") for n in shape.get(key, [])]
        members = self.members(crate, numbers)
        is_open = "non_exhaustive" in str(item["attrs"]) or shape.get("has_stripped_fields")
        if name != "trait" and not is_open and None not in numbers:
            yield f"{path} (its whole list of members)", [member["name"] for member in members]
        for impl in self.members(crate, body.get("impls", [])):
            impl = kind(impl)[1]
            if not impl["trait"]:
                members += self.members(crate, impl["items"])
                continue
            trait = impl["trait"]["path"].split("::")[-1]
            if not (impl["blanket_impl"] or impl["is_negative"] or trait in IGNORED_TRAITS):
                yield f"{path} (an implementation)", impl["trait"]
        for member in members:
            yield from self.promises(crate, member, f"{path}::{member['name']}")

    def listing(self, renamed: dict[str, str]) -> set[tuple[str, str]]:
        return {
            (path, json.dumps(signature(value, renamed), sort_keys=True))
            for root, (crate, item) in self.items.items()
            for path, value in self.promises(crate, item, root)
        }


def signature(value: Json, renamed: dict[str, str]) -> Json:
    """The value without parameters' names, and with each type under its latest bare name."""
    if isinstance(value, list):
        return [signature(part, renamed) for part in value]
    if not isinstance(value, dict):
        return value
    value = {key: part for key, part in value.items() if key not in NOT_SIGNATURE}
    if "path" in value:
        name = value["path"].split("::")[-1]
        value["path"] = renamed.get(name, name)
    if "is_c_variadic" in value:
        value["inputs"] = [type_ for _, type_ in value["inputs"]]
    return {key: signature(part, renamed) for key, part in value.items()}


def main() -> None:
    old, new = (Api(Path(folder)) for folder in sys.argv[1:])
    shared = old.items.keys() & new.items.keys()
    names = [(old.items[path][1]["name"], new.items[path][1]["name"]) for path in shared]
    renamed = {was: now for was, now in names if was != now}
    before = old.listing(renamed)
    broken = sorted(it for it in before - new.listing(renamed) if it[0] not in EXEMPT)
    for path, was in broken:
        print(f"{path} is gone or has changed. It was {was[:300]}")
    print(f"{len(before) - len(broken)} of the release's {len(before)} signatures still hold")
    sys.exit(bool(broken) or not before)


if __name__ == "__main__":
    main()

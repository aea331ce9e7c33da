"""Fails on the public names that have no comment: undocumented.py FOLDER_OF_DOXYGEN_XML."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def is_documented(element: Element) -> bool:
    parts = [*element.findall("briefdescription"), *element.findall("detaileddescription")]
    return any("".join(part.itertext()).strip() for part in parts)


def explains_itself(member: Element, owner: str) -> bool:
    """Friends, macros for the headers' own use, what is deleted, destructors, and short names such as d2::Body."""
    name, definition = member.findtext("name", ""), member.findtext("definition", "")
    short_name = owner in ("tumble::d2", "tumble::d3") and definition.endswith(f"nd::{name}<dimensions>")
    deleted = bool(re.search(r"= ?delete$", member.findtext("argsstring", "")))
    return member.get("kind") in ("friend", "define") or name.startswith("~") or short_name or deleted


def public_names(compound: Element) -> Iterator[tuple[str, Element, Element]]:
    """Each (name, element, element that has its place)."""
    owner = compound.findtext("compoundname", "")
    if compound.get("prot", "public") != "public" or owner == "std":
        return
    if compound.get("kind") in ("class", "struct", "union", "namespace", "concept"):
        yield owner, compound, compound
    for member in compound.iter("memberdef"):
        if member.get("prot") == "public" and not explains_itself(member, owner):
            name = f"{owner}::{member.findtext('name')}"
            yield name, member, member
            for value in member.iter("enumvalue"):
                yield f"{name}::{value.findtext('name')}", value, member


def main(folder: str) -> None:
    names = [name for file in sorted(Path(folder).glob("*.xml"))
             for compound in ElementTree.parse(file).iter("compounddef") for name in public_names(compound)]
    faults = ["{file}:{line}: ".format(**placed.findall("location")[0].attrib) + f"{name} has no /// comment"
              for name, element, placed in names if not is_documented(element)]
    if faults or not names:
        sys.exit("\n".join(faults) or f"There are no names in {folder}")
    print(f"All {len(names)} public names have comments")


main(*sys.argv[1:])

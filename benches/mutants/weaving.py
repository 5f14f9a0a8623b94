"""Writes all the mutants of a Rust file into it, each behind a switch that is read at run time."""

import re
from dataclasses import dataclass, field
from typing import Any

import tree_sitter
import tree_sitter_rust
from tree_sitter import Node

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
# An operator is changed as text, so the whole chain that it stands in may group anew.
CHAIN = ("binary_expression", "unary_expression")
MARKED = re.compile(rb"/\*<(\d+)\*/(.*?)/\*\1>\*/", re.DOTALL)


@dataclass
class Mutant:
    number: int
    listed: dict[str, Any]
    # The number of the first mutant that shares its switch.
    place: int | None = None


@dataclass
class Place:
    """A function's body or an expression, with the text that each of its mutants has instead."""

    node: Node
    is_body: bool
    variants: dict[int, bytes] = field(default_factory=dict)


def offset(source: bytes, position: dict[str, int]) -> int:
    lines = source.split(b"\n")[: position["line"]]
    return len(b"\n".join([*lines[:-1], lines[-1].decode()[: position["column"] - 1].encode()]))


def enclosing(node: Node | None, kinds: tuple[str, ...]) -> Node:
    while node and node.type not in kinds:
        node = node.parent
    assert node
    return node


def place_of(node: Node | None, genre: str) -> Node:
    if genre == "FnValue":
        body = enclosing(node, ("function_item",)).child_by_field_name("body")
        assert body
        return body
    if genre in ("MatchArm", "MatchArmGuard"):
        return enclosing(enclosing(node, ("match_arm",)), ("match_expression",))
    if genre == "StructField":
        node = enclosing(node, ("struct_expression",))
        # What a borrowed struct borrows in turn would not outlive a match arm.
        is_borrowed = node.parent and node.parent.type == "reference_expression"
        return enclosing(node, ("call_expression",)) if is_borrowed else node
    node = enclosing(node, (*CHAIN, "compound_assignment_expr", "let_chain"))
    while node.parent and node.parent.type in CHAIN:
        node = node.parent
    return node


def switched(place: Place, original: bytes) -> bytes:
    acting = b"crate::switch::acting(%d)" % min(place.variants)

    def arms(form: bytes) -> bytes:
        return b"".join(
            b"/*<%d*/%d => %s,/*%d>*/\n" % (number, number, form % text, number)
            for number, text in place.variants.items()
        )

    if not place.is_body:
        text = b"match %s {%s _ => %s}" % (acting, arms(b"%s"), original)
        return text if place.node.type == "match_expression" else b"(%s)" % text
    returned = place.node.parent and place.node.parent.child_by_field_name("return_type")
    iterator = returned and re.fullmatch(rb"impl \w*Iterator<Item = (.*)>", returned.text or b"")
    if not iterator:
        return b"{ match %s {%s _ => ()} %s" % (acting, arms(b"return %s"), original[1:])
    # Two iterators have two types, so both go into one chain.
    chosen = b"match %s {%s _ => None}" % (acting, arms(b"Some(Vec::<%s>::from_iter(%%s))" % iterator[1]))
    return (
        b"{ let other: Option<Vec<%s>> = %s; let own = other.is_none().then(move || %s);"
        b" own.into_iter().flatten().chain(other.into_iter().flatten()) }" % (iterator[1], chosen, original)
    )


def is_constant(node: Node) -> bool:
    """Whether the compiler works it out, and so can read no switch."""
    item = enclosing(node, ("function_item", "closure_expression", "static_item", "const_item"))
    modifiers = [child.text or b"" for child in item.children if child.type == "function_modifiers"]
    return item.type in ("static_item", "const_item") or any(b"const" in text for text in modifiers)


def weave(source: bytes, mutants: list[Mutant]) -> bytes:
    """Gives each mutant its place, but for a constant, and an `||` between `let`s, which Rust does not have."""
    root = PARSER.parse(source).root_node
    places: dict[int, Place] = {}
    for mutant in mutants:
        start, end = (offset(source, mutant.listed["span"][side]) for side in ("start", "end"))
        genre, text = mutant.listed["genre"], mutant.listed["replacement"].encode()
        node = place_of(root.descendant_for_byte_range(start, start + 1), genre)
        if node.type == "let_chain" or is_constant(node):
            continue
        if genre != "FnValue":
            rest = source[end : node.end_byte].removeprefix(b"," if genre == "StructField" else b"")
            text = source[node.start_byte : start] + text + rest
        place = places.setdefault(node.id, Place(node, genre == "FnValue"))
        place.variants[mutant.number] = text
        mutant.place = min(place.variants)

    def written(node: Node) -> bytes:
        text, at = b"", node.start_byte
        for child in node.children:
            text += source[at : child.start_byte] + written(child)
            at = child.end_byte
        text += source[at : node.end_byte]
        return switched(places[node.id], text) if node.id in places else text

    return written(root)


def mutant_at(woven: bytes, at: int) -> int | None:
    return next(
        (int(found[1]) for found in MARKED.finditer(woven) if found.start() <= at < found.end()), None
    )

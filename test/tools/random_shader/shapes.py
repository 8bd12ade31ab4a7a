"""The types, variables and functions of a generated shader."""

from collections import namedtuple

Vector = namedtuple("Vector", "element size")
Array = namedtuple("Array", "element size")
Struct = namedtuple("Struct", "name fields")
Variable = namedtuple("Variable", "name type writable")
Function = namedtuple("Function", "name result parameters steps size")

INTEGERS = ("int", "uint")


def is_array(t):
    return type(t) is Array


def is_vector(t):
    return type(t) is Vector


def same(a, b):
    return spell(a) == spell(b)


def spell(t):
    if is_vector(t):
        return f"{t.element[0]}vec{t.size}"
    if is_array(t):
        return f"{spell(t.element)}[{t.size}]"
    return t if isinstance(t, str) else t.name


def contains(outer, t):
    """Whether fields, indices and swizzles lead from a value of type `outer` to one of type `t`."""
    if same(outer, t):
        return True
    if is_vector(outer):
        return t == outer.element or (
            is_vector(t) and t.element == outer.element and t.size <= outer.size
        )
    if is_array(outer):
        return contains(outer.element, t)
    return type(outer) is Struct and any(contains(field, t) for _, field in outer.fields)


def leaves(text, t):
    if isinstance(t, str):
        return [f"uint({text})"]
    if type(t) is Struct:
        return [leaf for name, field in t.fields for leaf in leaves(f"{text}.{name}", field)]
    return [leaf for i in range(t.size) for leaf in leaves(f"{text}[{i}]", t.element)]

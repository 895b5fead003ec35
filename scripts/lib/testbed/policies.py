"""Builders of policy documents, to be joined with +. `fields` is a spec in flow style, without its braces."""


def document(kind: str, name: str, fields: str) -> str:
    return (
        f'---\napiVersion: queuegate.io/v1\nkind: {kind}\nmetadata: {{name: "{name}"}}\nspec: {{{fields}}}\n'
    )


def settings(fields: str) -> str:
    return document("Settings", "site", fields)


def flavor(name: str, fields: str) -> str:
    return document("Flavor", name, fields)


def queue(name: str, fields: str = "") -> str:
    return document("Queue", name, fields)


def rule(name: str, fields: str) -> str:
    return document("Rule", name, fields)


def budget(name: str, prices: str, fields: str) -> str:
    """A Budget, and a CostModel of the same name with these prices."""
    return document("CostModel", name, f"prices: {{{prices}}}") + document(
        "Budget", name, f"costModel: {name}, {fields}"
    )

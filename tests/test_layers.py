"""Imports point one way, as docs/architecture.md says."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A line for each layer. A module may import what comes after it, and its own package.
ORDER = """
    benchmarks training
    __main__ cli web spacy_component batch __init__
    loading evaluation induction learning tuned
    workers formats store
    tagger streaming deciding model spotting
    methods hub_encoder encoder sense_vectors
    occurrences uses results examples inventory.vocabulary language inventory text
    embedded parallel lazy files extras errors __version__
""".split()


def place(module):
    name = f"{module}.".removeprefix("polyseme.") or "__init__."
    fitting = [i for i, each in enumerate(ORDER) if name.startswith(f"{each}.")]
    assert fitting, f"give {module} a place in ORDER"
    return fitting[0]


def imports(file):
    """Those inside functions too."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    folders = {"polyseme": ROOT / "src", "training": ROOT, "benchmarks": ROOT}
    upward = [
        f"{module} imports {imported}"
        for package, folder in folders.items()
        for file in (folder / package).rglob("*.py")
        for module in [".".join(file.relative_to(folder).with_suffix("").parts)]
        for imported in imports(file)
        if imported.partition(".")[0] in folders and place(imported) < place(module)
    ]
    assert upward == []

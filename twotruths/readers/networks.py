"""Read the formats that list vertices and edges with attributes, through igraph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import unescape
from typing import Any

import numpy as np
import pyarrow as pa

from ..arrays import Floats
from ..errors import InputError
from ..graph import Note, check_size, counted, made_undirected
from .cells import as_text, to_attributes, to_ids, to_numbers
from .columns import edge_weights
from .contents import Contents, Entries, counted_vertices
from .files import parsing, scratch_file
from .options import Options, spell

_TIMES = re.compile(r"(?m)[ \t]\[([-\d,* ]+)\][ \t]*$")


def from_attributes(
    n: int,
    ends: Any,
    directed: bool,
    vertex_columns: dict[str, Any],
    edge_columns: dict[str, Any],
    id_choices: Sequence[str],
    options: Options,
) -> Contents:
    """Take igraph's parts. The ids are the first choice without repeats."""
    ids, columns = counted_vertices(n, 1).index, dict(vertex_columns)
    numbered = True
    for name in id_choices:
        choice = to_ids(columns.get(name, []))
        if len(choice) == n and choice.is_unique and "" not in choice:
            ids, numbered = choice, False
            del columns[name]
            break
    columns.pop("id", None)
    vertices, notes = to_attributes(columns, ids)
    rows, targets = np.asarray(ends, dtype=np.int64).reshape(-1, 2).T

    def numbers(name: str) -> Floats:
        values = np.asarray(edge_columns[name])
        if values.dtype.kind in "biuf" and np.isfinite(values).all():
            return values.astype(np.float64)
        return to_numbers(
            pa.chunked_array([pa.array(as_text(values))]),
            options.decimal,
            ",",
            lambda i: f"Edge {ids[rows[i]]} to {ids[targets[i]]}, attribute {name!r}",
        )

    weights, chosen = edge_weights(edge_columns, len(rows), options.weight, numbers)
    notes += chosen + (made_undirected(len(rows)),) * directed
    kind: Any = "counted" if numbered else "listed"
    return Contents(vertices, rows, targets, weights, kind, notes)


def _parse(data: bytes, kind: str, **settings: int) -> Any:
    import igraph  # which takes a second, as it looks for plotting libraries

    with scratch_file() as path, parsing(kind):
        path.write_bytes(data)
        with path.open("rb") as file:
            return getattr(igraph.Graph, f"Read_{kind}")(file, **settings)


def _contents(graph: Any, id_choices: Sequence[str], options: Options) -> Contents:
    vertices, edges = (
        {name: items[name] for name in items.attributes()}
        for items in (graph.vs, graph.es)
    )
    n, ends, directed = graph.vcount(), graph.get_edgelist(), graph.is_directed()
    return from_attributes(n, ends, directed, vertices, edges, id_choices, options)


def _ids(graph: Any) -> list[Any]:
    return graph.vs["id"] if "id" in graph.vs.attributes() else []


def graphml_entries(data: bytes, options: Options) -> Entries:
    """List the graphs of a GraphML file."""

    def load(index: int) -> Contents:
        graph = _parse(data, "GraphML", index=index)
        made_up = all(re.fullmatch(r"n\d+", str(name)) for name in _ids(graph))
        return _contents(graph, ["name"] * made_up + ["id"], options)

    for index in range(max(1, len(re.findall(rb"<graph[\s>]", data)))):
        yield str(index + 1), partial(load, index)


def read_gml(text: str, options: Options) -> Contents:
    """Read GML. Programs number the nodes from 0, and keep the real ids beside."""
    graph = _parse(text.encode(), "GML")
    for name in graph.vs.attributes():  # NetworkX writes "ë" as "&#235;"
        values = graph.vs[name]
        graph.vs[name] = [unescape(v) if "&#" in str(v) else v for v in values]
    made_up = _ids(graph) == list(range(graph.vcount()))
    return _contents(graph, ["name", "label"] * made_up + ["id"], options)


def pajek_entries(text: str, options: Options) -> Entries:
    """List the networks of a Pajek file or project.

    A partition or vector becomes a column of each network with as many vertices.
    """
    text = re.sub(r"(?m)^[ \t]*%.*", "", text)
    for claim in re.findall(r"(?im)^\s*\*vertices\s+(\d{1,99})", text):
        check_size(int(claim))
    opening = (
        r"(?im)^[ \t]*\*(network|partition|vector|permutation|cluster|hierarchy)\b(.*)"
    )
    first, *parts = re.split(opening, text)
    networks, columns = [("", first)] if first.strip() else [], {}
    for kind, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if kind.lower() == "network":
            networks.append((name.strip(), body))
        elif kind.lower() in ("partition", "vector"):
            words = body.split()
            if words[1:2] != [str(len(words) - 2)]:
                raise InputError(
                    f"The {kind.lower()} {name.strip()!r} does not have one value for "
                    "each vertex. Check that the file is not cut off."
                )
            columns[name.strip()] = words[2:]
    for number, (name, body) in enumerate(networks, 1):
        yield name or str(number), partial(_pajek, body, columns, options)


def _pajek(text: str, columns: dict[str, list[str]], options: Options) -> Contents:
    vertices, *edges = re.split(r"(?im)^(?=[ \t]*\*(?:arcs|edges|matrix))", text)
    lines = "".join(edges).split("\n")
    stamps = [_TIMES.search(line) for line in lines]
    notes: tuple[Note, ...] = ()
    if options.time is not None:
        lines = [
            line
            for line, stamp in zip(lines, stamps, strict=True)
            if not stamp or _includes(stamp[1], options.time)
        ]
    elif count := sum(map(bool, stamps)):
        message = (
            f"Pooled {counted(count, 'edge')} over their time points; "
            f"{spell('time')} picks one."
        )
        notes = (Note("times", count, message),)
    text = _TIMES.sub("", vertices + "\n".join(lines))
    graph = _parse(text.strip().encode() + b"\n", "Pajek")
    for name, values in columns.items():
        if len(values) == graph.vcount():
            graph.vs[name] = values
    for name in set(graph.es.attributes()) - {"weight"}:  # they are for drawing
        del graph.es[name]
    if graph.is_weighted():  # an edge without a weight has weight 1
        weights = np.array(graph.es["weight"], dtype=np.float64)
        graph.es["weight"] = np.where(np.isnan(weights), 1, weights).tolist()
    contents = _contents(graph, ["name", "id"], options)
    return replace(contents, notes=notes + contents.notes)


def _includes(intervals: str, time: int) -> bool:
    """Whether Pajek's intervals, such as ``1-3,5,7-*``, include a time point."""
    return any(
        int(first) <= time and (last == "*" or time <= int(last or first))
        for first, last in re.findall(r"(\d+)(?:-(\d+|\*))?", intervals)
    )

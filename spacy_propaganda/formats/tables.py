"""Scores as a table of plain text."""

from ..scoring import Scores


def format_scores(title: str, scores: Scores) -> str:
    rows = {**scores.get("per_technique", {}), "all": scores}
    width = max(map(len, [title, *rows]))
    lines = [f"{title:{width}}  precision    recall        F1  support"]
    for name, row in rows.items():
        figures = "".join(f"{row[key]:10.5f}" for key in ("precision", "recall", "f1"))
        lines.append(f"{name:{width}} {figures}{row['support']:9}")
    return "\n".join(lines)

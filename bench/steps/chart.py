#!/usr/bin/env python3
"""Draws docs/race.svg from the race's table in docs/performance.md."""
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
PANELS = ("2D, against Box2D", "3D, against the faster of Box3D and Jolt")
COLORS = ("#2f6fb5", "#8fbbe8")
LEFT, PANEL, ROW, TOP = 120, 350, 28, 40


def read_rows() -> list[tuple[str, list[float]]]:
    """Each scene's name, and its ratios: 2D and then 3D, on one thread and on two."""
    section = (DOCS / "performance.md").read_text().split("## The race")[1].split("\n#")[0]
    rows = [[cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in section.splitlines()]
    scenes = [row for row in rows if len(row) == 5 and re.fullmatch(r"[\d.]+", row[1])]
    return [(row[0], [float(cell) for cell in row[1:]]) for row in scenes]


def main() -> None:
    rows = read_rows()
    scale = (PANEL - 50) / max(max(ratios) for _, ratios in rows)
    bottom = TOP + ROW * len(rows)
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for index, (name, ratios) in enumerate(rows):
        y = TOP + ROW * index
        parts.append(f'<text x="{LEFT - 8}" y="{y + 15}" text-anchor="end">{name}</text>')
        for column, ratio in enumerate(ratios):
            x, top, width = LEFT + PANEL * (column // 2), y + 11 * (column % 2), ratio * scale
            parts.append(f'<rect x="{x}" y="{top}" width="{width:.0f}" height="10" fill="{COLORS[column % 2]}"/>')
            parts.append(f'<text x="{x + width + 4:.0f}" y="{top + 9}" font-size="10">{ratio:.1f}×</text>')
    for panel, title in enumerate(PANELS):
        x = LEFT + PANEL * panel
        parts.append(f'<text x="{x}" y="24" font-weight="bold">{title}</text>')
        parts.append(f'<path d="M{x + scale:.0f} {TOP - 6}V{bottom}" stroke="#222" stroke-dasharray="3"/>')
        parts.append(f'<text x="{x + scale:.0f}" y="{bottom + 14}" text-anchor="middle">as fast</text>')
    for column, label in enumerate(("1 thread", "2 threads")):
        x = LEFT + 120 + 100 * column
        parts.append(f'<rect x="{x}" y="{bottom + 5}" width="14" height="10" fill="{COLORS[column]}"/>')
        parts.append(f'<text x="{x + 19}" y="{bottom + 14}">{label}</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + 2 * PANEL}" height="{bottom + 26}"'
    (DOCS / "race.svg").write_text("\n".join([f'{head} font-family="sans-serif" font-size="12">', *parts, "</svg>\n"]))


if __name__ == "__main__":
    main()

"""What the scoreboard knows of each workload."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "workloads"
HEADER = "program.cuh"


@dataclass(frozen=True)
class Workload:
    name: str
    kernel: str  # the one whose heat map is drawn
    block: int | None  # its threads, if barriers tie it to its blocks
    published: int = 0  # sets of sizes


# The workloads of Fang et al., "RGCA", Sensors, 2017.
FIRST_EIGHT = (
    Workload("kmeans", "assign_points", 256),
    Workload("quality_threshold", "size_candidates", 256),
    Workload("nearest_neighbours", "measure_distances", 256),
    Workload("backpropagation", "forward", 256),
    Workload("fft", "transform", 256),
    Workload("matrix_product", "multiply", 256),
    Workload("reduction", "sum_blocks", 256),
    Workload("gaussian_elimination", "eliminate", None),
)
WORKLOADS = (
    *FIRST_EIGHT,
    Workload("pattern_matching", "match_templates", 128, published=14),
    Workload("genetic", "breed", None, published=18),
    Workload("nbody", "kick", 256),
)

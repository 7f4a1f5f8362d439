"""Scaling to ten times the input size."""

from collections.abc import Iterator

import millions
import shapes
from harness import Harness, Measurement, ResultRow

# Linear scaling gives a ratio of 10. The margin allows for cache misses.
MAX_TIME_RATIO = 15


def create_scaling_row(name: str, small_measurement: Measurement, large_measurement: Measurement) -> ResultRow:
    """Reports the time and memory of `large_measurement` as ratios to those of `small_measurement`."""
    time_ratio = large_measurement.seconds / small_measurement.seconds
    label = f"{name}: {time_ratio:.1f}x the time"
    if large_measurement.peak_bytes and small_measurement.peak_bytes:
        label += f", {large_measurement.peak_bytes / small_measurement.peak_bytes:.1f}x the memory"
    is_target_met = time_ratio <= MAX_TIME_RATIO
    return ResultRow(label, large_measurement, target_label=f"{MAX_TIME_RATIO}x", is_target_met=is_target_met)


def compare_programs(harness: Harness, name: str, small_source: str, large_source: str) -> ResultRow:
    small_measurement = harness.measure_loopdsl("run", harness.write_file("scaled.loop", small_source))
    large_measurement = harness.measure_loopdsl("run", harness.write_file("scaled.loop", large_source))
    return create_scaling_row(name, small_measurement, large_measurement)


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for name in millions.PROGRAM_TEMPLATES:
        small_source = millions.generate_program(name, 300_000)
        large_source = millions.generate_program(name, 3_000_000)
        yield compare_programs(harness, name, small_source, large_source)
    for name in shapes.PROGRAM_TEMPLATES:
        yield compare_programs(harness, name, shapes.generate_program(name, 0.3), shapes.generate_program(name, 3))
    small_source = shapes.generate_long_program(5_000)
    large_source = shapes.generate_long_program(50_000)
    yield compare_programs(harness, "long source", small_source, large_source)

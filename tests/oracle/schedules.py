"""Generates, mutates and shrinks schedules for the interposer."""

import random
from collections.abc import Iterator
from dataclasses import replace

from interposer import MAX_FIRST_PRINT_MS, Schedule, Slip

EARLY_CLOCK_READ_COUNT = 12
MAX_SAMPLED_CLOCK_READS = 60
SEED_UPPER_BOUND = 1 << 30


def generate_single_change_schedules(clock_read_count: int, slack_ms: int, rng: random.Random) -> list[Schedule]:
    """Returns a schedule for each first-print duration, then schedules with one slip of 1 ms or of `slack_ms`.

    The slips cover all `clock_read_count` clock reads, or a sample of MAX_SAMPLED_CLOCK_READS of them.
    """
    schedules = [Schedule(first_print_ms=duration_ms) for duration_ms in range(MAX_FIRST_PRINT_MS + 1)]
    if slack_ms == 0:
        return schedules
    sample_size = min(clock_read_count, MAX_SAMPLED_CLOCK_READS)
    for slip_ms, first_print_ms in ((1, 0), (slack_ms, MAX_FIRST_PRINT_MS), (slack_ms, 0)):
        for clock_read_index in rng.sample(range(clock_read_count), sample_size):
            schedules.append(Schedule(slips=(Slip(clock_read_index, slip_ms),), first_print_ms=first_print_ms))
    return schedules


def mutate_schedule(
    schedule: Schedule, mutation_count: int, clock_read_limit: int, slack_ms: int, rng: random.Random
) -> Schedule:
    """Adds up to `mutation_count` delays to `schedule`, at clock reads below `clock_read_limit`.

    The delays total at most `slack_ms`. It may also remove a slip, and change the seed and the first-print duration.
    """
    slips = list(schedule.slips)
    io_delay_ms = schedule.io_delay_ms
    if slips and rng.random() < 0.3:
        slips.pop(rng.randrange(len(slips)))
    for _ in range(mutation_count):
        remaining_ms = slack_ms - io_delay_ms - sum(slip.duration_ms for slip in slips)
        if remaining_ms <= 0:
            break
        if rng.random() < 0.15:
            io_delay_ms += rng.randint(1, remaining_ms)
        else:
            clock_read_index = rng.randrange(clock_read_limit)
            duration_ms = rng.choice((1, rng.randint(1, remaining_ms)))
            slips.append(Slip(clock_read_index, duration_ms))
    seed = rng.choice((schedule.seed, rng.randrange(1, SEED_UPPER_BOUND)))
    random_first_print_ms = rng.randint(0, MAX_FIRST_PRINT_MS)
    first_print_ms = rng.choice((schedule.first_print_ms, schedule.first_print_ms, 0, random_first_print_ms))
    return Schedule(tuple(slips), seed, io_delay_ms, first_print_ms)


def generate_random_schedules(
    clock_read_count: int, slack_ms: int, corpus: list[Schedule], rng: random.Random
) -> Iterator[Schedule]:
    """Yields, in an infinite cycle: a mutation of a `corpus` entry, a random schedule, and one with early slips.

    The caller may append to `corpus` between iterations.
    """
    clock_read_limit = clock_read_count + 2
    while True:
        yield mutate_schedule(rng.choice(corpus), 1, clock_read_limit, slack_ms, rng)
        random_seed_schedule = Schedule(seed=rng.randrange(1, SEED_UPPER_BOUND))
        yield mutate_schedule(random_seed_schedule, rng.randint(0, 4), clock_read_limit, slack_ms, rng)
        random_print_schedule = Schedule(first_print_ms=rng.randint(0, MAX_FIRST_PRINT_MS))
        yield mutate_schedule(random_print_schedule, rng.randint(1, 3), EARLY_CLOCK_READ_COUNT, slack_ms, rng)


def generate_shrink_candidates(schedule: Schedule) -> Iterator[Schedule]:
    """Yields variants of `schedule` in which one slip is removed, shortened, or moved into the first print."""
    for index, slip in enumerate(schedule.slips):
        reduced_durations = (0,) if slip.duration_ms == 1 else (0, slip.duration_ms - 1)
        for reduced_ms in reduced_durations:
            slips = list(schedule.slips)
            if reduced_ms == 0:
                del slips[index]
            else:
                slips[index] = Slip(slip.clock_read_index, reduced_ms)
            candidate = replace(schedule, slips=tuple(slips))
            yield candidate
            first_print_ms = schedule.first_print_ms + slip.duration_ms - reduced_ms
            if first_print_ms <= MAX_FIRST_PRINT_MS:
                yield replace(candidate, first_print_ms=first_print_ms)

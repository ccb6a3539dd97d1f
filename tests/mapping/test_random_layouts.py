"""A quick share of the layouts whose full run docs/validation.md reports."""

from collections import Counter

from tests.mapping.random_layouts import outcome


def test_no_layout_is_scored_wrongly_and_most_need_no_answer():
    found = {seed: outcome(seed) for seed in (*range(200), 11_588, 20_764, 21_905, 32_393, 50_376)}
    assert [seed for seed, result in found.items() if result == "wrong"] == []
    assert Counter(found.values())["right"] >= len(found) / 2

"""How often the intervals for model-labelled prompts and for systems hold the truth, on simulated scores."""

import argparse
from dataclasses import replace
from typing import Any

import numpy as np

from analysis.statistics.arrays import Floats
from analysis.statistics.prediction_powered import powered_mean, powered_share, powered_shares
from analysis.statistics.proportions import Z
from analysis.statistics.systems import Systems, SystemScores

REST = 3000


def powered_coverage(
    random: np.random.Generator, studies: int, *, sampled: int, share: float | None = None
) -> Floats:
    """Of our interval, and of the model's own: it scores too high or, for a share, says yes too often."""
    held = np.zeros(2)
    for _ in range(studies):
        if share is None:
            truth, people = 3, random.integers(1, 6, sampled + REST).astype(float)
            model = np.clip(np.rint(people + random.normal(0.7, 0.7, len(people))), 1, 5)
        else:
            truth, people = share, (random.random(sampled + REST) < share).astype(float)
            model = (random.random(len(people)) < np.where(people, 0.9, 0.15)).astype(float)
        interval = powered_mean if share is None else powered_share
        _, low, high = interval(people[:sampled], model[:sampled], model[sampled:])
        plain_margin = Z * model.std() / np.sqrt(len(model))
        held += [low <= truth <= high, abs(model.mean() - truth) <= plain_margin]
    return held / studies


def label_coverage(
    random: np.random.Generator, studies: int, *, sampled: int, shares: tuple[float, ...]
) -> Floats:
    """Of each label's interval. The model leans to the first label, and sometimes answers at random."""
    held, one_of = np.zeros(len(shares)), np.eye(len(shares))
    for _ in range(studies):
        people = random.choice(len(shares), sampled + REST, p=shares)
        luck, at_random = random.random(len(people)), random.integers(len(shares), size=len(people))
        model = one_of[np.select([luck < 0.15, luck < 0.3], [0, at_random], people)]
        _, low, high = powered_shares(one_of[people[:sampled]], model[:sampled], model[sampled:]).T
        held += (low <= shares) & (shares <= high)
    return held / studies


def equal_systems(
    random: np.random.Generator, *, systems: int, documents: int, annotators: int, each: int, liking: float
) -> SystemScores:
    """Systems that are equally good. `each` of the annotators score a prompt, and each has likings."""
    prompt = np.repeat(np.arange(systems * documents), each)
    system, document = np.divmod(prompt, documents)
    annotator = random.random((systems * documents, annotators)).argsort(axis=1)[:, :each].ravel()
    value = (
        random.normal(0, 0.6, documents)[document]
        + random.normal(0, 0.5, systems * documents)[prompt]
        + random.normal(0, 0.4, annotators)[annotator]
        + random.normal(0, liking, (systems, annotators))[system, annotator]
        + random.normal(0, 0.6, len(prompt))
    )
    return SystemScores(value, prompt, system, document, annotator)


def difference_coverage(random: np.random.Generator, studies: int, **design: Any) -> Floats:
    """Of our interval, and of a paired t-test over documents, which takes the annotators as given."""
    held = np.zeros(2)
    for _ in range(studies):
        scores = equal_systems(random, **design)
        unnamed = replace(scores, annotator=None)
        held += [Systems(each).difference(0, 1)[0].p_value > 0.05 for each in (scores, unnamed)]
    return held / studies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    studies = parser.parse_args().studies
    random = np.random.default_rng(0)
    print("Sample, truth: prediction-powered interval, the model's own")
    for share in (None, 0.3, 0.05):
        for sampled in (50, 100, 300):
            ours, plain = powered_coverage(random, studies, sampled=sampled, share=share)
            print(f"{sampled}, {share or 'a mean'}: {ours:.1%}, {plain:.1%}")
    print("Systems, annotators, on a prompt, sd of likings: our interval, a paired t-test")
    for systems, annotators, each in ((2, 3, 3), (2, 8, 8), (6, 3, 3), (4, 10, 1), (4, 40, 3)):
        for liking in (0, 0.2):
            design = {"systems": systems, "annotators": annotators, "each": each, "liking": liking}
            ours, plain = difference_coverage(random, studies, documents=100, **design)
            print(f"{systems}, {annotators}, {each}, {liking}: {ours:.1%}, {plain:.1%}")
    print("Sample, shares of labels that exclude each other: each label's prediction-powered interval")
    for shares in ((0.45, 0.4, 0.15), (0.4, 0.3, 0.15, 0.1, 0.05)):
        for sampled in (50, 100, 300):
            held = label_coverage(random, studies, sampled=sampled, shares=shares)
            print(f"{sampled}, {shares}: {', '.join(f'{each:.1%}' for each in held)}")


if __name__ == "__main__":
    main()

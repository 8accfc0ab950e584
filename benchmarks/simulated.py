"""Simulated studies with made-up wording, as data and as files."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.data.simulation import simulate_ratings, simulated_groups
from analysis.data.study import StudyData
from analysis.reading.gordon_hobbs import CATEGORIES
from tests.harness.site import CHECKOUT, Site


def simulated_study(
    prompts: int, annotators: int, seed: int = 7, length: tuple[int, int] = (5, 20)
) -> StudyData:
    """`length` is the fewest and the most words of a prompt."""
    ratings = simulate_ratings(prompts=prompts, annotators=annotators, group_size=2, seed=seed)
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(2, 9))) for _ in range(3_000)]
    texts = {id: " ".join(chance.choices(words, k=chance.randint(*length))) for id in ratings.prompts}
    return StudyData(ratings, texts=texts, groups=simulated_groups(ratings, 2), simulated=True)


def write_files(folder: Path, prompts: int, annotators: int) -> None:
    """scores.csv, later.csv, prompts.csv, gold.csv, two models' answers to them, and one's scores."""
    for name, seed in (("scores", 7), ("later", 8)):
        study = simulated_study(prompts, annotators, seed)
        ratings = study.ratings
        index = [np.array(ratings.prompts)[ratings.prompt], np.array(ratings.annotators)[ratings.annotator]]
        wide = pd.DataFrame(ratings.levels, index, list(ratings.categories))
        scores = (
            wide.rename_axis(index=["prompt_id", "annotator"], columns="category").stack().rename("score")
        )
        scores.to_csv(folder / f"{name}.csv")
    judge = wide.groupby(level=0).first()
    judge.set_axis(list(CATEGORIES), axis=1).to_csv(folder / "judge.csv", index_label="id")
    table = pd.DataFrame({"text": study.texts, "group": study.groups})
    table.to_csv(folder / "prompts.csv", index_label="id")
    table.add_prefix("more-", axis=0).to_csv(folder / "more.csv", index_label="id")
    systems = table.assign(system=np.resize(["one", "two"], len(table)))
    systems.to_csv(folder / "systems.csv", index_label="id")
    for seed, name in enumerate(("gold", "first", "second")):
        answers = {"id": ratings.prompts, "answer": np.random.default_rng(seed).integers(2, size=prompts)}
        pd.DataFrame(answers).to_csv(folder / f"{name}.csv", index=False)


def seed_study(site: Site, prompts: int, scored: int, new: int) -> dict[str, Any]:
    command = [sys.executable, "-m", "benchmarks.seeding", *map(str, (prompts, scored, new))]
    return json.loads(
        subprocess.run(command, env=site.environment, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE).stdout
    )

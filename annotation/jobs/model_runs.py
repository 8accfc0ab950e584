"""Makes a run's calls, several at a time. Each answer is stored as it comes, so a crash repeats none."""

import logging
import math
import random
import time
import uuid
from collections import Counter, deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from analysis.data.scale import Score
from annotation.db.transactions import study_transaction, writing
from annotation.jobs.model_server import ModelServer, Outcome, Reply
from annotation.models import ModelAnswer, ModelRun
from annotation.queries.model_members import screens_due
from annotation.queries.model_message import Question
from annotation.queries.sides import Sides
from annotation.services.changes import outdate_dashboards
from annotation.services.model_runs import model_host, waiting_runs

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
TURN_SECONDS = 30
TRIES_A_SCREEN = 3
MOST_SETBACKS_IN_A_ROW = 16
PAUSE_SECONDS, LONGEST_PAUSE, LONGEST_RETRY_AFTER = 1.0, 60, 3600

Screen = tuple[int, int]  # a prompt's key, and a block


def run_models() -> None:
    """Runs take turns, the one that has waited longest first, until none is left."""
    try:
        while run := waiting_runs().select_related("member__study").order_by("due_at").first():
            turn = uuid.uuid4()
            with writing():
                is_mine = waiting_runs().filter(pk=run.pk).update(turn=turn, **_alive())
            if is_mine:
                _take_turn(ModelRun.objects.filter(pk=run.pk, turn=turn))
    except (OperationalError, InterfaceError) as error:
        logger.error("The database failed, so a model's run will be resumed later: %s", error)
        connection.close()


def _alive() -> dict[str, object]:
    """Should this worker die, the run comes due again, and another takes it."""
    due_at = timezone.now() + timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    return {"status": ModelRun.Status.RUNNING, "due_at": due_at}


def _take_turn(mine: QuerySet[ModelRun]) -> None:
    if (run := mine.select_related("member__study").first()) is None:
        return
    status: str
    try:
        if run.host != model_host():
            changed = f"The model server is now {model_host()}, which is not where these prompts were to go."
            status, detail = ModelRun.Status.FAILED, changed
        else:
            status, detail = Turn(run, mine).take()
    except OperationalError, InterfaceError:
        raise
    except Exception:
        logger.exception("A model's run failed.")
        status, detail = (
            ModelRun.Status.FAILED,
            "An internal error stopped it. The worker's log has the details.",
        )
    with writing():
        mine.update(status=status, detail=detail, turn=None, due_at=timezone.now())


class Turn:
    """Only the calls are made in other threads. Everything that touches the store is done in this one."""

    def __init__(self, run: ModelRun, mine: QuerySet[ModelRun]) -> None:
        self.run, self.mine, self.study = run, mine, run.member.study
        self.round = self.study.main_round
        self.guidelines = self.study.guidelines.get(version=run.guidelines_version).text
        due = screens_due(run.member, self.round, run.scope)
        random.shuffle(due)  # so that a stretch of prompts which the server chokes on stops no others
        self.due = deque(due)
        self.sent: dict[Future[Reply], tuple[Screen, Question]] = {}
        self.rejected: list[tuple[Screen, Question]] = []
        self.tries: Counter[Screen] = Counter()
        self.setbacks = 0  # in a row
        self.trouble = ""  # the last that the server gave
        self.stopped = ""  # why no further call is to be made
        self.paused_until = 0.0
        self.calls_before = run.calls
        self.ends_at = time.monotonic() + TURN_SECONDS

    def take(self) -> tuple[str, str]:
        """Returns the run's status and detail."""
        server = ModelServer(self.run.model_name, self.run.temperature)
        threads = ThreadPoolExecutor(settings.MODEL_PARALLEL)
        try:
            while self.sent or (self.due and not self.stopped and not self._should_give_way()):
                for screen in self._next_screens():
                    question = self._question(screen)
                    call = threads.submit(server.ask, question.messages, question.response_format)
                    self.sent[call] = screen, question
                if not self.sent:
                    time.sleep(min(TICK_SECONDS, self._pause_left()))
                for call in wait(self.sent, TICK_SECONDS, FIRST_COMPLETED).done:
                    self._take_in(call.result(), *self.sent.pop(call))
        finally:
            threads.shutdown(wait=False)
        server.client.close()
        return self._ending()

    def _pause_left(self) -> float:
        return max(self.paused_until - time.monotonic(), 0)

    def _should_give_way(self) -> bool:
        """Once it has made a call, and not during a pause: the next run would call the same server."""
        is_over = time.monotonic() > self.ends_at and self.run.calls > self.calls_before
        return is_over and not self._pause_left() and waiting_runs().exists()

    def _next_screens(self) -> list[Screen]:
        """Counted before they are sent, so that no crash lets a run pass its cap. Also a sign of life."""
        allowed = settings.MODEL_MAX_CALLS - self.run.calls
        if allowed <= 0 and self.due and not self.stopped:
            self.stopped = (
                f"It has made the {settings.MODEL_MAX_CALLS:,} calls that this server allows in a run."
            )
        count = min(len(self.due), settings.MODEL_PARALLEL - len(self.sent), allowed)
        if self.stopped or self._pause_left() or self._should_give_way():
            count = 0
        pause = math.ceil(self._pause_left())
        detail = f"Waiting {pause} s. {self.trouble}" if pause else ""
        with writing():
            if not self.mine.update(calls=F("calls") + count, detail=detail, **_alive()):
                self.stopped = "It was cancelled."
                return []
        self.run.calls += count
        return [self.due.popleft() for _ in range(count)]

    def _question(self, screen: Screen) -> Question:
        prompt_id, block = screen
        sides = Sides.of(self.run.member, self.round, prompt_id, block)
        return Question(
            self.guidelines, self.round.blocks[block], self.study.prompts.get(pk=prompt_id), sides
        )

    def _take_in(self, reply: Reply, screen: Screen, question: Question) -> None:
        if reply.outcome == Outcome.REFUSED:
            self._store(screen, question, {}, ModelAnswer.Problem.REFUSED)
        elif reply.outcome == Outcome.REPLIED:
            scores = question.scores_in(reply.text)
            self._store(screen, question, scores or {}, "" if scores else ModelAnswer.Problem.MALFORMED)
        else:
            self._set_back(reply, screen, question)
            return
        self.setbacks = 0

    def _set_back(self, reply: Reply, screen: Screen, question: Question) -> None:
        self.trouble = reply.text
        self.setbacks += 1
        pause = reply.retry_after
        if pause is None:
            pause = min(PAUSE_SECONDS * (2 ** (min(self.setbacks, 20) / 2) - 1), LONGEST_PAUSE)
        # A server that says when to come back is busy, not broken.
        is_hopeless = self.setbacks >= MOST_SETBACKS_IN_A_ROW and reply.retry_after is None
        if reply.outcome == Outcome.BARRED or is_hopeless or pause > LONGEST_RETRY_AFTER:
            self.stopped = self.stopped or reply.text
        elif reply.outcome == Outcome.REJECTED:
            self.rejected.append((screen, question))
        else:
            self.paused_until = max(self.paused_until, time.monotonic() + pause)
            self.tries[screen] += reply.outcome == Outcome.FAILED
            if self.tries[screen] < TRIES_A_SCREEN:
                self.due.append(screen)

    def _store(self, screen: Screen, question: Question, scores: dict[str, Score], problem: str) -> None:
        """Even once the run is cancelled, since the call is paid for; but not once its model is removed."""
        with study_transaction(self.study.slug, exclusive=False):
            if ModelRun.objects.filter(pk=self.run.pk).exists():
                self.run.member.answers.update_or_create(
                    round=self.round,
                    prompt=question.prompt,
                    block=screen[1],
                    defaults={
                        "scores": scores,
                        "problem": problem,
                        "prompt_version": question.prompt.version,
                        "guidelines_version": self.run.guidelines_version,
                    },
                )
                outdate_dashboards(self.study)

    def _ending(self) -> tuple[str, str]:
        if self.stopped:
            return ModelRun.Status.FAILED, self.stopped
        # If the server took other requests, it is these prompts that it refuses: for their length, say.
        if self.run.member.answers.exists():
            for screen, question in self.rejected:
                self._store(screen, question, {}, ModelAnswer.Problem.REFUSED)
            self.rejected = []
        if self.due:
            return ModelRun.Status.QUEUED, ""
        if failed := len(self.rejected) + sum(tries >= TRIES_A_SCREEN for tries in self.tries.values()):
            return ModelRun.Status.FAILED, f"{failed:,} of its calls kept failing. {self.trouble}"
        return ModelRun.Status.DONE, ""

"""One call to the OpenAI-compatible server that the operator named. Nothing else contacts it."""

import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import Any

import openai
from django.conf import settings

SECONDS_A_CALL = 120
LONGEST_REPLY_TOKENS = 4096  # room for a model that reasons first, and an end to one that babbles
LONGEST_MESSAGE = 300


class Outcome(Enum):
    REPLIED = auto()
    REFUSED = auto()  # by the model, or by a content filter
    REJECTED = auto()  # the server will not take the request: this prompt's, or perhaps any
    LIMITED = auto()
    FAILED = auto()  # it may work next time
    BARRED = auto()  # no call will work until someone acts


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    text: str = ""  # the model's words, or what went wrong
    retry_after: float | None = None


class ModelServer:
    def __init__(self, model_name: str, temperature: float | None) -> None:
        self.settings: dict[str, Any] = {"model": model_name, "max_completion_tokens": LONGEST_REPLY_TOKENS}
        if temperature is not None:
            self.settings["temperature"] = temperature
        self.client = openai.OpenAI(
            base_url=settings.MODEL_URL,
            api_key=settings.MODEL_KEY or "none",  # left empty, the library would send OPENAI_API_KEY
            timeout=SECONDS_A_CALL,
            max_retries=0,  # The run retries, so that it can count each call and have all of them wait.
            # Prompts go to the host that the coordinator was shown, and to no other.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def ask(self, messages: Any, response_format: Any) -> Reply:
        try:
            completion = self.client.chat.completions.create(
                messages=messages, response_format=response_format, **self.settings
            )
            choice = completion.choices[0]
            if choice.message.refusal or choice.finish_reason == "content_filter":
                return Reply(Outcome.REFUSED)
            return Reply(Outcome.REPLIED, str(choice.message.content))
        except openai.APIStatusError as error:
            return _turned_down(error)
        except openai.APITimeoutError:
            return Reply(Outcome.FAILED, f"The model server gave no answer in {SECONDS_A_CALL} seconds.")
        except openai.APIConnectionError:
            return Reply(Outcome.FAILED, "The model server cannot be reached, or broke off its answer.")
        except AttributeError, LookupError, TypeError, ValueError:  # The library checks no reply's shape.
            return Reply(Outcome.FAILED, "The model server's answer is not a chat completion.")


def _turned_down(error: openai.APIStatusError) -> Reply:
    status = error.status_code
    if status in (401, 403):  # Its own words might quote a part of the key.
        return Reply(Outcome.BARRED, f"The model server does not accept the operator's key ({status}).")
    said = str(error.body.get("message", "")) if isinstance(error.body, dict) else ""
    if settings.MODEL_KEY:
        said = said.replace(settings.MODEL_KEY, "[hidden]")
    said = "".join(filter(str.isprintable, said[:LONGEST_MESSAGE]))
    text = f"The model server answered {status}: “{said}”" if said else f"The model server answered {status}."
    if error.code in ("content_filter", "content_policy_violation"):
        return Reply(Outcome.REFUSED)
    if status in (400, 413, 422):
        return Reply(Outcome.REJECTED, text)
    if status == 429 and error.code != "insufficient_quota":
        return Reply(Outcome.LIMITED, text, _retry_after(error))
    if status >= 500 or status in (408, 409):
        return Reply(Outcome.FAILED, text, _retry_after(error))
    return Reply(Outcome.BARRED, text)


def _retry_after(error: openai.APIStatusError) -> float | None:
    """The header holds seconds, or a date."""
    header = error.response.headers.get("Retry-After", "")
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else None

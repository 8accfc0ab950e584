import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.further.tagging.embeddings import MODEL_FILE, REVISION, TOKENIZER_FILE, OnnxEncoder
from tests.harness.site import CHECKOUT
from tests.shared_data import unavailable

WORDS = ["[PAD]", "day", "night"]


@pytest.fixture
def folder(tmp_path):
    """A real tokenizer beside a file that is no model."""
    try:
        import tokenizers
    except ImportError:
        unavailable("the extra `embeddings` is not installed")
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="[PAD]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / TOKENIZER_FILE))
    (tmp_path / MODEL_FILE).parent.mkdir()
    (tmp_path / MODEL_FILE).write_text("not a model")
    return tmp_path


class OneHotSession:
    def __init__(self, path, providers):
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

    def get_inputs(self):
        return [SimpleNamespace(name="input_ids")]

    def run(self, outputs, inputs):
        return [np.eye(len(WORDS))[inputs["input_ids"]]]


def test_padding_does_not_count_towards_a_texts_vector(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", SimpleNamespace(InferenceSession=OneHotSession))
    vectors = OnnxEncoder(folder)(["day", "day " * 3 + "night " * 4] * 20)
    assert np.allclose(vectors, [[0, 1, 0], [0, 0.6, 0.8]] * 20)


def test_a_damaged_model_is_named(folder):
    with pytest.raises(InputError, match="cannot be loaded"):
        OnnxEncoder(folder)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match="has no tokenizer"):
        OnnxEncoder(tmp_path)


def test_a_missing_library_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"pip install .*\[embeddings\]"):
        OnnxEncoder(folder)


class CutDownload(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for header in {"Content-Length": "1000", "ETag": '"1"', "X-Repo-Commit": REVISION}.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()


@pytest.mark.slow
def test_a_download_that_is_cut_gives_a_message(folder):
    without_pauses = "import time; time.sleep = id"
    script = f"{without_pauses}; from analysis.further.tagging.embeddings import *; download_model()"
    with ThreadingHTTPServer(("127.0.0.1", 0), CutDownload) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        here = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(folder),
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        result = subprocess.run(
            [sys.executable, "-c", script], env=here, cwd=CHECKOUT, capture_output=True, text=True
        )
        hub.shutdown()
    assert "InputError: Xenova/all-MiniLM-L6-v2 could not be downloaded" in result.stderr

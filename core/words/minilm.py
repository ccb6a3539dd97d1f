"""The MiniLM sentence encoder, run by ONNX Runtime."""

import re
import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..progress import Progress, silent
from .catalogue import MINILM
from .embedding import Embedding, Vectors, unit_length

_DIMENSIONS = 384
_TOKENS_PER_BATCH = 1024
_ALONE = re.escape(string.punctuation) + r"\u3400-\u9fff"  # as for the tokenizer, each is a word by itself
_PART = re.compile(rf"[{_ALONE}]|[^\s{_ALONE}]+")


class MiniLM(Vectors):
    title = MINILM.title
    fingerprint = MINILM.name

    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads burn no CPU
        self._session = onnxruntime.InferenceSession(
            str(folder / "onnx" / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Embedding:
        """The mean of each text's token vectors. Only a text in a script it cannot spell is unknown."""
        unknown_token = self._tokenizer.token_to_id("[UNK]")
        tokens: list[list[int]] = []
        unknown_parts: dict[int, tuple[str, ...]] = {}
        for row, encoding in enumerate(self._tokenizer.encode_batch(list(texts))):
            ids = encoding.ids
            tokens.append([token for token in ids if token != unknown_token])
            if len(tokens[row]) == 2:  # only the marks for start and end
                unknown_parts[row] = (texts[row],)
            elif unknown_token in ids:
                parts = _PART.findall(texts[row])
                unknown_parts[row] = tuple(
                    part for part in parts if unknown_token in self._tokenizer.encode(part).ids
                )

        lengths = np.array([len(ids) for ids in tokens], dtype=np.int64)
        known = lengths > 2
        matrix = np.zeros((len(texts), _DIMENSIONS), np.float32)
        done = 0
        for length in np.unique(lengths[known]).tolist():  # equal lengths need no padding
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, 1 + len(rows) * length // _TOKENS_PER_BATCH):
                stacked = np.array([tokens[row] for row in batch], dtype=np.int64)
                feed = {
                    "input_ids": stacked,
                    "attention_mask": np.ones_like(stacked),
                    "token_type_ids": np.zeros_like(stacked),
                }
                matrix[batch] = self._session.run(None, feed)[0].mean(axis=1)
                done += len(batch)
                progress(done / len(texts), f"Reading {len(texts):,} words")
        return Embedding(unit_length(matrix), known, unknown_parts)

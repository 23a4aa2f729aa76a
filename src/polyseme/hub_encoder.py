"""Runs a Hugging Face encoder in place of the embedded one."""

from pathlib import Path
from threading import Lock

import numpy as np

from polyseme.encoder import Encoding, Reader
from polyseme.errors import ModelError
from polyseme.extras import require
from polyseme.text.passages import Passage

_LAYERS = 4  # the mean of the last few holds a word's meaning better than the last alone


class HubEncoder(Reader):
    def __init__(self, name: str) -> None:
        if name.startswith(("/", ".", "~")) and not Path(name).is_dir():
            raise ModelError(f"{name}: no such encoder folder")
        self._torch = require("torch", "encoder")
        transformers = require("transformers", "encoder")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # A model folder can come from anyone, so the encoder that it names may run no code.
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            self._model = transformers.AutoModel.from_pretrained(
                name, trust_remote_code=False, dtype=self._torch.float32
            ).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise ModelError(f"the encoder {name!r} cannot be loaded: {cause}") from error
        config = self._model.config
        if config.is_encoder_decoder or not self._tokenizer.is_fast:
            raise ModelError(f"{name!r} is not an encoder like BERT, with a fast tokenizer")
        self.dimensions = config.hidden_size
        self._room = getattr(config, "max_position_embeddings", 512) - 4
        self._lock = Lock()  # one call already takes every core

    def _read(self, passage: Passage, start: int, stop: int) -> Encoding:
        tokens = passage.tokens[start:stop]
        # As written, but short enough for the model: a token can be a page of letters.
        longest = max(self._room // len(tokens), 4) * 4
        text, spans, previous = "", [], tokens[0].start
        for token in tokens:
            text += " " * (token.start > previous)
            spans.append((len(text), len(text := text + token.text[:longest])))
            previous = token.end
        with self._lock, self._torch.inference_mode():
            inputs = self._tokenizer(
                text.encode(errors="replace").decode(),
                return_offsets_mapping=True,
                return_tensors="pt",
                truncation=True,
                max_length=self._room,
            )
            starts, ends = inputs.pop("offset_mapping")[0].numpy().T
            layers = self._model(**inputs, output_hidden_states=True).hidden_states[-_LAYERS:]
            pieces = self._torch.cat(layers).mean(0).numpy()
        # A piece can span several tokens. A token without one gets the mean of them all.
        first, end = np.array(spans).T[..., None]
        shares = ((starts < end) & (ends > first)) + np.float32(1e-6)
        vectors = np.einsum("tp,pd->td", shares / shares.sum(axis=1, keepdims=True), pieces)
        return Encoding(
            np.pad(vectors, [(1, 0), (0, 0)]), np.arange(len(tokens) + 1), self.dimensions
        )

"""Embeds texts with a sentence model in ONNX. The nearer two texts are in meaning, the larger their dot product."""

import os

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from tokenizers import Padding, Tokenizer, Truncation

from mapreduce_operator import MapContext

MAX_TOKENS = 256


def file_of(model: str, name: str) -> str:
    return os.path.join(model, name) if os.path.isabs(model) else hf_hub_download(model, name)


class Embedder:
    def __init__(self, model: str) -> None:
        self.tokenizer = Tokenizer.from_file(file_of(model, "tokenizer.json")).compile()
        self.session = InferenceSession(file_of(model, "onnx/model.onnx"))

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        """Each vector is the mean of those of the text's tokens, scaled to a length of 1."""
        encodings = self.tokenizer.encode_batch(texts, padding=Padding(), truncation=Truncation(MAX_TOKENS))
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self.session.run(None, inputs)[0]
        # The mask leaves out the padding, so a text's vector does not depend on its batch.
        means = tokens.mean(axis=1, where=mask[:, :, np.newaxis] == 1)
        vectors: NDArray[np.float32] = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors


def map_batch(texts: list[str], ctx: MapContext) -> None:
    def load() -> Embedder:
        ctx.count("models loaded")
        return Embedder(ctx.params["model"])

    embedder = ctx.shared("embedder", load)
    for text, vector in zip(texts, embedder.embed(texts), strict=True):
        ctx.write({"text": text, "vector": vector})

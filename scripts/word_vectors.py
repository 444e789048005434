"""Fills fundqa.word_vectors with a vector for each word that the model has whole, or that a definition uses."""

import argparse
import re
import subprocess
from pathlib import Path

import numpy as np
import numpy.typing as npt
from huggingface_hub import snapshot_download  # type: ignore[import-not-found]
from onnxruntime import InferenceSession  # type: ignore[import-not-found]
from tokenizers import CompiledTokenizer, Tokenizer  # type: ignore[import-not-found]

MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2 in the ONNX format
NETWORK = "onnx/model.onnx"
BATCH = 256
WORD = re.compile("[a-z]{2,40}")

# Every role can read the table, so it takes labels, and no stored values.
LABELS = """
SELECT jsonb_path_query(definition, path) FROM fundqa.describe() definition,
  unnest('{$[*].label,$[*].synonyms,$[*].fields.*.label,$[*].fields.*.synonyms,$[*].conditions.*.label}'::jsonpath[]) path
"""

Vectors = npt.NDArray[np.float32]


def psql(database: str, script: str) -> str:
    command = ["psql", "-XqAt", "-1", "-v", "ON_ERROR_STOP=1", "-f", "-", "-d", database]
    done = subprocess.run(command, input=script, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    return done.stdout


def embed(words: list[str], tokenizer: CompiledTokenizer, network: InferenceSession) -> Vectors:
    """The mean of each word's tokens, as the model's authors pool them."""
    encoded = [word.ids for word in tokenizer.encode_batch(words, padding=None)]
    width = max(map(len, encoded))
    ids = np.array([[*word, *[0] * (width - len(word))] for word in encoded], dtype=np.int64)
    mask = np.sign(ids)
    tokens = network.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    sums = (tokens * mask[:, :, None]).sum(axis=1)
    vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors


def as_bytes(vectors: Vectors) -> list[bytes]:
    """Less what all words share, so that unrelated ones come out near 0."""
    centred = vectors - vectors.mean(axis=0)
    scaled = np.rint(127 * centred / np.abs(centred).max(axis=1, keepdims=True))
    return [row.tobytes() for row in scaled.astype(np.int8)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/word-vectors", description=__doc__)
    parser.add_argument("database", nargs="?", default="", help="a name or a connection string, as for psql")
    parser.add_argument(
        "--model", type=Path, help=f"a folder with tokenizer.json and {NETWORK}; by default {MODEL}"
    )
    parser.add_argument("--words", type=Path, help="a text whose words are added, such as a glossary")
    parser.add_argument("--commonest", type=int, help="take only so many of the model's own words")
    options = parser.parse_args()

    texts = psql(options.database, LABELS) + (options.words.read_text("utf-8") if options.words else "")
    folder = options.model or Path(snapshot_download(MODEL, allow_patterns=["tokenizer.json", NETWORK]))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    network = InferenceSession(folder / NETWORK)

    ranks = tokenizer.get_vocab()
    own = sorted(filter(WORD.fullmatch, ranks), key=ranks.__getitem__)[: options.commonest]
    words = list(dict.fromkeys(own + WORD.findall(texts.lower())))
    batches = [embed(words[at : at + BATCH], tokenizer, network) for at in range(0, len(words), BATCH)]
    vectors = as_bytes(np.concatenate(batches))
    rows = "".join(f"{word},\\x{vector.hex()}\n" for word, vector in zip(words, vectors, strict=True))
    psql(
        options.database,
        f"TRUNCATE fundqa.word_vectors; COPY fundqa.word_vectors FROM STDIN CSV;\n{rows}\\.\n",
    )
    print(f"fundqa.word_vectors has {len(words):,} words.")


if __name__ == "__main__":
    main()

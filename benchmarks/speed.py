"""Time the pipeline through each interface, beside the bare encoder on ONNX Runtime.

    python benchmarks/speed.py NEWS.jsonl.xz [--articles 20] [--book]

NEWS holds one JSON object a line, with the article under "text".
"""

import argparse
import json
import lzma
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import onnxruntime
import spacy
import torch
from spacy.language import Language

from spacy_propaganda.encoder.base import fetch_base, load_transformer
from spacy_propaganda.encoder.windows import WindowCutter
from spacy_propaganda.layout import Words


def report(name: str, texts: list[str], work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    words = sum(len(text.split()) for text in texts)
    print(f"{name:28}{words:9,} words{seconds:8.1f} s{words / seconds:8.0f} words/s", flush=True)


def make_peer(nlp: Language, texts: list[str], folder: Path) -> Callable[[], object]:
    """The base model alone, in float32, on windows cut beforehand: one window on each core."""
    config = nlp.config["components"]["transformer"]["model"]
    base = fetch_base(config["name"], config["revision"])
    cut = WindowCutter(base, config["window"])
    windows = [w.ids[None] for text in texts for w in cut(Words.of(nlp.make_doc(text)))]
    torch.onnx.export(
        load_transformer(base),
        (torch.as_tensor(windows[0]),),
        folder / "peer.onnx",
        dynamic_shapes=({1: "pieces"},),
        verbose=False,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "peer.onnx", options)

    def run() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda ids: len(session.run(None, {"input_ids": ids})), windows))

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("--articles", type=int, default=20)
    parser.add_argument("--book", action="store_true", help="also time 1,000,000 characters")
    args = parser.parse_args()
    with lzma.open(args.news, "rt", encoding="utf-8") as file:
        news = [json.loads(line)["text"] for line in islice(file, max(args.articles, 400))]
    texts = news[: args.articles]

    start = time.perf_counter()
    nlp = spacy.load("en_propaganda")
    nlp("These vile traitors lie.")
    print(f"load and first result: {time.perf_counter() - start:.1f} s")
    sentences = [sentence.text for doc in nlp.pipe(news[-4:]) for sentence in doc.sents]
    report("nlp(article)", texts, lambda: [nlp(text) for text in texts])
    report("nlp.pipe(articles)", texts, lambda: list(nlp.pipe(texts)))
    report("nlp.pipe(sentences)", sentences, lambda: list(nlp.pipe(sentences)))
    if args.book:
        book = "\n\n".join(news)[:1_000_000]
        report("nlp(book)", [book], lambda: nlp(book))
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")
    with tempfile.TemporaryDirectory() as name:
        for number, text in enumerate(texts):
            Path(name, f"{number}.txt").write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "spacy_propaganda.cli", "tag", name]
        report("propaganda tag", texts, lambda: subprocess.check_output(command))
        report("bare encoder, ONNX Runtime", texts, make_peer(nlp, texts, Path(name)))


if __name__ == "__main__":
    main()

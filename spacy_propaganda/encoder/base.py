"""The files of a base model, from a folder or from the Hugging Face cache."""

import sys
from pathlib import Path
from typing import Any

FILES = ("config.json", "tokenizer.json", "model.safetensors")


def fetch_base(name: str, revision: str | None) -> Path:
    """Return the model's folder. The network is used only while the cache lacks a file."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import LocalEntryNotFoundError

    if Path(name).is_dir():
        return Path(name)
    # hf_hub_download calls the hub even for a file that it has, so the cache is asked first.
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    # The hub's progress bar shows only in a terminal or notebook.
    print(f"Downloading the base model {name}. This happens once.", file=sys.stderr)
    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in FILES]
    except LocalEntryNotFoundError as error:
        raise OSError(
            f"The base model {name} is not on this machine and could not be downloaded. "
            "Connect to the internet and run this once more (with HF_HUB_OFFLINE unset); later "
            "runs need no network. Or run it on a connected machine, copy that machine's "
            "~/.cache/huggingface folder here, and set HF_HOME to the copy."
        ) from error
    return Path(paths[0]).parent


def load_transformer(folder: Path) -> Any:
    """Load the bare encoder in float32, without a report on the heads that it leaves out."""
    from transformers import AutoModel
    from transformers.utils import logging

    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model, report = AutoModel.from_pretrained(
            folder, dtype="float32", add_pooling_layer=False, output_loading_info=True
        )
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()
    if report["missing_keys"]:
        raise ValueError(f"{folder} has no weights for {min(report['missing_keys'])}.")
    return model

"""Which pretrained model storyc uses, and getting hold of it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from storyc.errors import StorycError

# One download serves twice: its middle layers tag lines, and the whole of it is the
# NLI model. The revision is pinned because the shipped tagger was fitted on it.
# It tags dialogue better than MiniLM, flan-t5, mpnet and RoBERTa.
MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
REVISION = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "model.safetensors",
)


@contextmanager
def model_folder(
    model: str = MODEL, revision: str = REVISION, variable: str = ""
) -> Iterator[str]:
    """Give a block the model's folder: the one that `variable` names, or a download."""
    import transformers
    from huggingface_hub import hf_hub_download

    verbosity = transformers.logging.get_verbosity()
    # Loading only some layers is intended, and needs no report.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if not variable:
        variable = "STORYC_MODEL_DIR" if model == MODEL else "STORYC_ENCODER_DIR"
    chosen = os.environ.get(variable)
    try:
        if chosen and not os.path.isdir(chosen):
            raise FileNotFoundError(f"{variable} is not a folder")
        files = (hf_hub_download(model, name, revision=revision) for name in _FILES)
        yield chosen or os.path.dirname([*files][-1])
    except Exception as error:  # The hub and the loaders share no base class.
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise StorycError(
            f"{chosen or model}: cannot load the model ({reason}). The first run "
            "downloads it from huggingface.co: check the connection, or set "
            f"{variable} to a folder that holds a copy of {model}."
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)

"""A few real steps of TRL's trainers on what `storyc probes export` writes.

It needs `pip install trl`, and runs as `python -m tests.benchmarks.training`. Every
step sees all the rows, so a falling loss shows that they are learned, and no more.
"""

import json
import tempfile
import time
from pathlib import Path

from storyc.evaluate.probes.training import export_probes
from storyc.story import read_story
from tests import probed

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
STEPS = 3
# Training only the top of the model halves the time on a CPU.
TRAINED_LAYERS = 4


def measure():
    import trl
    from datasets import Dataset
    from transformers import AutoModelForCausalLM, AutoTokenizer

    start = time.process_time()
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModelForCausalLM.from_pretrained(
        MODEL, revision=REVISION, dtype="float32"
    )
    model.requires_grad_(False)
    model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    figures = {"trl": trl.__version__}
    stages = {
        "sft": (trl.SFTTrainer, trl.SFTConfig, {"learning_rate": 3e-4}),
        "dpo": (
            trl.DPOTrainer,
            trl.DPOConfig,
            {"learning_rate": 5e-5, "precompute_ref_log_probs": True},
        ),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        story = read_story(probed.write_story(folder / "salt.txt"))
        module = probed.write_module(folder, "Ilse", probed.PRIDE)
        probes = probed.write_probes(folder / "probes.json", probed.probe())
        for style, (kind, config, settings) in stages.items():
            file = folder / f"{style}.jsonl"
            rows = export_probes(module, story, probes, file, style)
            trainer = kind(
                model=model,
                processing_class=tokenizer,
                train_dataset=Dataset.from_json(str(file), cache_dir=name),
                args=config(
                    output_dir=name,
                    max_steps=STEPS,
                    per_device_train_batch_size=rows,
                    logging_steps=1,
                    save_strategy="no",
                    report_to=[],
                    use_cpu=True,
                    bf16=False,
                    gradient_checkpointing=False,
                    **settings,
                ),
            )
            trainer.train()
            steps = [each for each in trainer.state.log_history if "loss" in each]
            figures[style] = {"rows": rows, "loss": [each["loss"] for each in steps]}
        figures["dpo"]["margin"] = [each["rewards/margins"] for each in steps]
    return {**figures, "cpu_seconds": time.process_time() - start}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))

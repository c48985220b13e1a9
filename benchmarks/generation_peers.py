"""Send a file of prompts through one peer. generation.py runs this in the peer's environment.

Each peer gets its fastest path: plain text answers that it does not parse, no rate limit, no
display, no health check.
"""

import json
import os
import sys
from pathlib import Path


def curator(prompts, url, width, folder):
    from bespokelabs import curator
    from datasets import Dataset

    class Writer(curator.LLM):
        def prompt(self, row):
            return [{"role": role, "content": row[role]} for role in ("system", "user")]

        def parse(self, row, response):
            return {"answer": response}

    limits = {"max_requests_per_minute": 10**8, "max_tokens_per_minute": 10**12}
    writer = Writer(
        model_name="test",
        backend="openai",
        backend_params={"base_url": url, "api_key": "none", "max_concurrent_requests": width}
        | limits,
    )
    return len(writer(Dataset.from_list(prompts), working_dir=folder).dataset)


def data_designer(prompts, url, width, folder):
    import data_designer.config as dd
    import pandas as pd
    from data_designer.interface import DataDesigner

    provider = dd.ModelProvider(name="test", endpoint=url, api_key="none")
    designer = DataDesigner(artifact_path=folder, model_providers=[provider])
    designer.set_run_config(dd.RunConfig(jinja_rendering_engine="native", otel_metrics_port=None))
    model = dd.ModelConfig(
        alias="test",
        model="test",
        provider="test",
        skip_health_check=True,
        inference_parameters=dd.ChatCompletionInferenceParams(max_parallel_requests=width),
    )
    builder = dd.DataDesignerConfigBuilder(model_configs=[model])
    builder.with_seed_dataset(dd.DataFrameSeedSource(df=pd.DataFrame(prompts)[["user"]]))
    builder.add_column(
        dd.LLMTextColumnConfig(
            name="answer",
            model_alias="test",
            system_prompt=prompts[0]["system"],
            prompt="{{ user }}",
        )
    )
    return len(designer.create(builder, num_records=len(prompts)).load_dataset())


def distilabel(prompts, url, width, folder):
    from distilabel.models import OpenAILLM
    from distilabel.pipeline import Pipeline
    from distilabel.steps import LoadDataFromDicts, StepResources
    from distilabel.steps.tasks import TextGeneration

    with Pipeline(name="drafts", cache_dir=folder) as pipeline:
        rows = [{"instruction": prompt["user"]} for prompt in prompts]
        # A replica waits for its whole batch, so two keep the server and both cores busier.
        LoadDataFromDicts(data=rows, batch_size=width) >> TextGeneration(
            llm=OpenAILLM(model="test", base_url=url, api_key="none"),
            system_prompt=prompts[0]["system"],
            input_batch_size=width // 2,
            resources=StepResources(replicas=2),
        )
    return len(pipeline.run(use_cache=False)["default"]["train"])


if __name__ == "__main__":
    name, file, url, width, folder = sys.argv[1:]
    prompts = json.loads(Path(file).read_text(encoding="utf-8"))
    answered = globals()[name](prompts, url, int(width), folder)
    assert answered == len(prompts), f"{name} returned {answered} of {len(prompts)} answers"
    os._exit(0)  # distilabel can hang while the interpreter shuts down

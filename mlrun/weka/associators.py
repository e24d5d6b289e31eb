"""An associator on the command line."""

from time import perf_counter

from mlrun.api.associate import associate
from mlrun.mining.associations.apriori import associators
from mlrun.support.text import decimals
from mlrun.weka.inputs import dataset_of, remarks
from mlrun.weka.invocation import Invocation, Output

PRESETS = associators.presets


def run(call: Invocation) -> Output:
    learner = associators.from_words(call.preset.weka_class, call.own)
    dataset = dataset_of(call.required("-t"), call)
    started = perf_counter()
    report = associate(dataset, learner, id="none", shape="table")
    yield from remarks(report.data.dataset)
    if len(report.found.itemsets.sizes) > 1:
        yield f"\nApriori\n=======\n\n{report.model_text(as_weka=True)}\n\n"
    else:
        yield "\nNo large itemsets and rules found!\n"
    yield f"\n=== Evaluation ===\n\nElapsed time: {decimals(perf_counter() - started, 3)}s\n\n"

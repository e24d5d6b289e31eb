"""A filter on the command line: ARFF out, for one file or, in batch mode, two."""

from dataclasses import replace

from mlrun.data.writers.arff import arff_pieces
from mlrun.filters.filter import filters
from mlrun.filters.whole_files import filter_files
from mlrun.spec.component import caveats
from mlrun.support.errors import located
from mlrun.support.outputs import check_outputs, write_text
from mlrun.weka.inputs import class_position, dataset_of, remarks
from mlrun.weka.invocation import Invocation, Output, Remark
from mlrun.weka.option_text import relation_after

PRESETS = filters.presets


def run(call: Invocation) -> Output:
    step = filters.from_words(call.preset.weka_class, call.own)
    places = call.number("-decimal", 6, at_least=0, at_most=100)
    sources, outputs = [call.get("-i") or "-"], [call.get("-o")]
    if "-b" in call or "-r" in call or "-s" in call:
        call.required("-b")
        sources.append(call.required("-r"))
        outputs.append(call.get("-s"))
    check_outputs(outputs, sources)
    first, *second = (dataset_of(source, call) for source in sources)
    yield from (Remark("Note", text) for text in caveats(step))
    yield from remarks(first, *second)
    with located(first.origin):
        results = filter_files(step, first, class_position(first, call), next(iter(second), None))
    name = relation_after(first.name, [step])
    for result, output in zip(results, outputs, strict=True):
        pieces = arff_pieces(replace(result, name=name), result.table.is_sparse, places)
        # Straight to the stream, since data in a pipe has to stay as it is.
        write_text("-" if output is None else output, pieces)

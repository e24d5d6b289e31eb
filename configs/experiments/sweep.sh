#!/bin/sh
# Try several values of k on the data files given, and name the best.
# Usage: sweep.sh DATA...
# Each run adds to one store, so the script can be stopped and started again.
set -eu

store=${STORE:-sweep.sqlite}

for k in 1 3 9; do
    mlrun compare "$@" --learner "knn -k $k" --repeats 3 --store "$store" > /dev/null
done

mlrun results "$store" --per-fold folds.csv

# The CSV columns start: data, learner, metric, mean.
mlrun results "$store" --metric accuracy --format csv |
    awk -F, 'NR > 1 && $4 > best[$1] { best[$1] = $4; learner[$1] = $2 }
             END { for (data in best) print "Best on " data ": " learner[data] }' | sort

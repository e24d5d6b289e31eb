# Steps for a GitHub Actions job in which mlrun is installed. The job fails if the candidate is
# significantly worse than the current learner on any data set, or too inaccurate on average.
# Put your own data files and learners in place of these.

- name: Keep finished folds between runs
  uses: actions/cache@v4
  with:
    path: folds.sqlite
    key: folds-${{ github.sha }}
    restore-keys: folds-

- name: Compare the candidate with the current learner
  run: |
    mlrun compare iris.arff vote.arff \
      --learner '{name: current, learner: oner}' \
      --learner '{name: candidate, learner: c45}' \
      --store folds.sqlite --timeout 600 \
      --require 'losses[candidate]==0' --require 'accuracy[candidate]>=0.9' \
      --format markdown >> "$GITHUB_STEP_SUMMARY"

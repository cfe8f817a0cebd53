format: 1
title: The cost of a binary classifier on three examples
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      For three examples, a classifier gives the probabilities $y$ that the label is 1. The true labels
      are $t$. Use natural logarithms.
    given:
      y: {one_of: [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], shape: [3]}
      t: {one_of: [[1, 0, 1], [0, 1, 1], [1, 0, 0], [0, 1, 0]]}
    require: std(losses) > 0.2
    steps:
      losses:
        rule: -(t * log(y) + (1 - t) * log(1 - y))
        label: The binary cross-entropy of each example, as a vector
        mistakes:
          sign-error: t * log(y) + (1 - t) * log(1 - y)
          log-base-10: -(t * log(y) + (1 - t) * log(1 - y)) / log(10)
          label-ignored:
            rule: -log(y)
            hint: Where the label is 0, the probability of the true label is not $y$.
          zero-label-term-omitted:
            rule: -t * log(y)
            hint: An example whose label is 0 has a loss too.
      cost:
        rule: mean(losses)
        label: The cost, which is their mean
        mistakes: {wrong-batch-loss: sum(losses)}

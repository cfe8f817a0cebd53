format: 1
title: Find the dead ReLU units on a data set
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {batch: rows, weight_layout: out_by_in}
    prompt: >-
      The rows of $X$ are the whole training set. Each row of $W$ holds the weights of one ReLU unit,
      and $b$ holds their biases. Call a unit *dead* if no training example gives its weights a gradient.
    given:
      X: {between: [0, 3], shape: [3, 2]}
      W: {one_of: [-2, -1, 1, 2], shape: [4, 2]}
      b: {one_of: [-3, -2, -1, 1, 2], shape: [4]}
    require:
      - Z != 0
      - norm(X[1,:] - X[2,:]) * norm(X[2,:] - X[3,:]) * norm(X[1,:] - X[3,:]) > 0
      - sum(max(Z, axis=0) < 0) >= 1
      - sum(max(Z, axis=0) < 0) <= 2
      - sum(min(Z, axis=0) < 0) > sum(max(Z, axis=0) < 0)
    steps:
      Z:
        rule: X @ W^T + b
        label: The pre-activations, with a row for each example and a column for each unit
        mistakes: {bias-omitted: X @ W^T}
      dead:
        rule: max(Z, axis=0) < 0
        type: set
        label: Which units are dead, counting from 1?
        mistakes:
          inactive-taken-for-dead:
            rule: min(Z, axis=0) < 0
            hint: A unit that is off for some examples still learns from the others.
        explanation: ReLU has slope 0 for a negative input, so a unit is dead if its whole column is negative.

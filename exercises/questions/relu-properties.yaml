format: 1
title: ReLU beside the sigmoid and tanh
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: Which of these are true of ReLU as a hidden activation?
    options:
      - text: Where it is active, its slope does not shrink a gradient.
        right: true
        feedback: Its slope is 1 for every positive pre-activation, however large.
      - text: Neither it nor its slope needs an exponential to compute.
        right: true
        feedback: One comparison with 0 gives both.
      - text: Its outputs are centred on zero, as those of tanh are.
        feedback: ReLU is never negative.
      - text: Every unit gets some gradient from every training example.
        feedback: The slope is exactly 0 when the pre-activation is negative.
      - text: A stack of ReLU layers can always be replaced by one linear layer.
        feedback: Each piece is linear, but the bend at 0 is enough to compute XOR.

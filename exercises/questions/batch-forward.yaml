format: 1
title: A forward pass on a batch
feedback: solution
questions:
  - id: q1
    kind: forward
    sizes: [2, 3, 2]
    examples: 4
    hidden: relu
    output: identity
    ask: [z1, a1, z2]

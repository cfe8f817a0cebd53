format: 1
title: A forward pass with folded biases
feedback: solution
questions:
  - id: q1
    kind: forward
    conventions: {bias: folded}
    sizes: [2, 3, 1]
    hidden: relu
    ask: [z1, a1, z2]

format: 1
title: Design a ReLU network for XOR
feedback: solution
questions:
  - id: q1
    kind: design
    goal: xor
    sizes: [2, 2, 1]
    hidden: relu
    output: identity

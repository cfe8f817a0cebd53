format: 1
title: Design a threshold network for XOR
feedback: solution
questions:
  - id: q1
    kind: design
    goal: xor
    sizes: [2, 2, 1]

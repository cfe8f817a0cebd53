format: 1
title: Design a network for the parity of three bits
feedback: solution
questions:
  - id: q1
    kind: design
    prompt: The parity of some bits is 1 if an odd number of them are 1.
    goal: parity
    sizes: [3, 3, 1]

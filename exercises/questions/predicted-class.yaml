format: 1
title: From an input to a class and a loss
feedback: solution
questions:
  - id: q1
    kind: forward
    conventions: {places: 4}
    sizes: [4, 2, 3]
    hidden: sigmoid
    loss: cross_entropy
    ask: [z1, a1, z2, a2, class, loss]

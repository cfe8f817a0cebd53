format: 1
title: A forward pass and its squared error
feedback: solution
questions:
  - id: q1
    kind: forward
    sizes: [2, 3, 2]
    hidden: {one_of: [relu, tanh, sigmoid]}
    loss: squared_error

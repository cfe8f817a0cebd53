format: 1
title: Backpropagation by hand, and an update
feedback: solution
questions:
  - id: q1
    kind: backprop
    conventions: {bias: separate}
    sizes: [2, 2, 1]
    hidden: {one_of: [sigmoid, tanh]}
    output: identity
    ask: [a1, a2, dz2, dW2, da1, dz1, dW1, W1_new, b1_new]

format: 1
title: Backpropagation with identity activations
feedback: solution
questions:
  - id: q1
    kind: backprop
    conventions: {bias: separate}
    sizes: [3, 4, 2]
    hidden: identity
    output: identity
    loss: squared_error
    ask: [da2, dz2, dW2, da1, dz1, dW1]
    form: expression

format: 1
title: Matrix backpropagation through two layers
feedback: solution
questions:
  - id: q1
    kind: backprop
    conventions: {bias: separate}
    sizes: [3, 4, 2]
    hidden: {one_of: [sigmoid, tanh]}
    loss: cross_entropy
    ask: [da2, dz2, dW2, db2, da1, dz1, dW1]
    form: expression

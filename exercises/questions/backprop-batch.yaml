format: 1
title: Matrix backpropagation on a batch
feedback: solution
questions:
  - id: q1
    kind: backprop
    conventions: {bias: separate}
    sizes: [3, 4, 1]
    examples: 6
    hidden: sigmoid
    output: sigmoid
    loss: binary_cross_entropy
    ask: [da2, dz2, dW2, db2, da1, dz1, dW1, db1]
    form: expression

format: 1
title: Backpropagation through ReLU and softmax
feedback: solution
questions:
  - id: q1
    kind: backprop
    conventions: {bias: separate}
    sizes: [2, 2, 3]
    hidden: relu
    loss: cross_entropy
    reveal: [z1, a1, a2]
    ask: [dz2, dW2, db2, da1, dz1, dW1]

format: 1
title: Shapes when the biases are folded into the weights
feedback: solution
questions:
  - id: q1
    kind: shapes
    conventions: {bias: folded}
    ask: [W1, W2, W3, parameters]

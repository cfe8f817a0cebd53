format: 1
title: Every weight and bias of a deep network
feedback: solution
questions:
  - id: q1
    kind: shapes
    conventions: {bias: separate}
    sizes: [{between: [3, 6]}, {between: [16, 24]}, {between: [10, 14]}, {between: [7, 9]}, {between: [2, 5]}]
    ask: [W1, b1, W2, b2, W3, b3, W4, b4]

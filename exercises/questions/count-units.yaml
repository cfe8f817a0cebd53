format: 1
title: Units, neurons and hidden layers
feedback: solution
questions:
  - id: q1
    kind: shapes
    ask: [units, neurons, hidden_layers, layers]
    one_of:
      - sizes: [{between: [2, 4]}, {between: [5, 6]}, {between: [2, 3]}]
      - sizes: [{between: [2, 3]}, {between: [5, 6]}, 4, {between: [2, 3]}]
      - sizes: [{between: [2, 4]}, {between: [5, 6]}, {between: [3, 4]}, 5, {between: [2, 3]}]

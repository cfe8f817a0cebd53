format: 1
title: Design a ReLU network that sorts two numbers
feedback: solution
questions:
  - id: q1
    kind: design
    domain: {x1: [-5, 5], x2: [-5, 5]}
    sizes: [2, 4, 2]
    hidden: relu
    output: identity
    one_of:
      - goal: '[min(x1, x2), max(x1, x2)]'
        solution:
          weights: [[[1, 1], [-1, -1], [1, -1], [-1, 1]], [[0.5, -0.5, -0.5, -0.5], [0.5, -0.5, 0.5, 0.5]]]
          biases: [[0, 0, 0, 0], [0, 0]]
      - goal: '[max(x1, x2), min(x1, x2)]'
        solution:
          weights: [[[1, 1], [-1, -1], [1, -1], [-1, 1]], [[0.5, -0.5, 0.5, 0.5], [0.5, -0.5, -0.5, -0.5]]]
          biases: [[0, 0, 0, 0], [0, 0]]

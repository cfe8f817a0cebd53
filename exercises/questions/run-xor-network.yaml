format: 1
title: Run a network for XOR on all four inputs
feedback: solution
questions:
  - id: q1
    kind: forward
    prompt: This network is said to compute XOR. Test it on all four inputs.
    hidden: relu
    output: identity
    input: [[0, 0], [0, 1], [1, 0], [1, 1]]
    ask: [z1, a1, z2]
    one_of:
      - {weights: [[[1, 1], [2, 2]], [[1, -2]]], biases: [[0, -3], [0]]}
      - {weights: [[[1, 1], [-2, -2]], [[-1, -1]]], biases: [[-1, 1], [1]]}
      - {weights: [[[2, 2], [-1, -1]], [[-1, -1]]], biases: [[-3, 1], [1]]}

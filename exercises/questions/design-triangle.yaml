format: 1
title: Design a network that finds the points in a triangle
feedback: solution
questions:
  - id: q1
    kind: design
    prompt: >-
      The points labelled 1 lie inside a triangle, and those labelled 0 lie around it. Sketch them first.
    sizes: [2, 3, 1]
    one_of:
      - table:
          [[1, 1, 1], [3, 1, 1], [1, 3, 1], [2, 2, 1],
           [2, 0, 0], [4, 0, 0], [0, 2, 0], [0, 4, 0], [0, 0, 0], [3, 2, 0], [2, 3, 0]]
        solution: {weights: [[[1, 0], [0, 1], [-1, -1]], [[1, 1, 1]]], biases: [[-0.5, -0.5, 4.5], [-2.5]]}
      - table:
          [[1, 1, 1], [3, 1, 1], [3, 3, 1], [2, 2, 1],
           [2, 0, 0], [0, 0, 0], [4, 2, 0], [4, 4, 0], [4, 0, 0], [1, 2, 0], [2, 3, 0]]
        solution: {weights: [[[-1, 0], [0, 1], [1, -1]], [[1, 1, 1]]], biases: [[3.5, -0.5, 0.5], [-2.5]]}

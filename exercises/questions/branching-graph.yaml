format: 1
title: Backpropagation through a value that is used twice
feedback: solution
questions:
  - id: q1
    kind: graph
    given:
      x: {one_of: [-3, -2, 2, 3]}
      w: {one_of: [-2, 2, 3, 4]}
      b: {one_of: [-3, -1, 1, 4]}
    equations: {u: w x + b, v: x^2, L: u v}
    ask: [u, v, L, du, dv, dw, dx]

format: 1
title: Shapes in symbols, for a batch in columns
feedback: solution
questions:
  - id: q1
    kind: shapes
    conventions: {notation: square, batch: columns, weight_layout: out_by_in, bias: separate}
    sizes: [n_x, n_h, {between: [2, 5]}]
    examples: m
    ask: [x, W1, b1, z1, W2, a2]

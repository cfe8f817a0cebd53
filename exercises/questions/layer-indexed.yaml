format: 1
title: A layer, one unit at a time
feedback: solution
questions:
  - id: q1
    kind: forward
    conventions: {symbols: {a1: 'h^{(1)}', a2: 'h^{(2)}', a3: y}}
    sizes: [3, 4, 5, 2]
    hidden: {one_of: [relu, tanh, sigmoid]}
    output: softmax
    ask: [z1, z2, a2]
    form: indexed

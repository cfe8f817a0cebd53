format: 1
title: Two layers in vectorised form
feedback: solution
questions:
  - id: q1
    kind: forward
    conventions: {symbols: {a1: 'h^{(1)}', a2: 'h^{(2)}', a3: y}}
    sizes: [3, 4, 5, 2]
    hidden: {one_of: [relu, tanh, sigmoid]}
    output: softmax
    ask: [z2, a2, z3, a3]
    form: vectorised

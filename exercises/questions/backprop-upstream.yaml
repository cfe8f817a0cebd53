format: 1
title: A layer's gradients from the upstream gradient
feedback: solution
questions:
  - id: q1
    kind: graph
    conventions: {weight_layout: out_by_in}
    given:
      x: {shape: [n]}
      W: {shape: [k, n]}
      b: {shape: [k]}
    one_of:
      - equations: {z: W @ x + b, h: sigmoid(z)}
      - equations: {z: W @ x + b, h: tanh(z)}
    ask: [dz, dW, db, dx]

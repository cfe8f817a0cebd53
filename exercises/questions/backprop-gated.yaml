format: 1
title: Backpropagation through a ReLU branch with a sigmoid gate
feedback: solution
questions:
  - id: q1
    kind: graph
    conventions: {weight_layout: out_by_in}
    prompt: The gate $g$ scales each entry of the ReLU branch $h$.
    given:
      x: {shape: [n]}
      W: {shape: [k, n]}
      V: {shape: [k, n]}
    equations:
      z: W @ x
      h: relu(z)
      s: V @ x
      g: sigmoid(s)
      y: h * g
    ask: [dh, dg, dz, ds, dx]

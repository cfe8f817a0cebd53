format: 1
title: Collapse two linear layers into one
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {weight_layout: out_by_in}
    prompt: >-
      A network with no activation function computes $h = W_1 x + b_1$ and then $y = W_2 h + b_2$.
      Find the single layer $y = W x + b$ that gives the same output for every $x$.
    given:
      W1: {one_of: [-2, -1, 1, 2, 3], shape: [2, 2]}
      b1: {one_of: [-2, -1, 1, 2], shape: [2]}
      W2: {one_of: [-2, -1, 1, 2, 3], shape: [2, 2]}
      b2: {one_of: [-2, -1, 1, 2], shape: [2]}
    steps:
      W:
        rule: W2 @ W1
        label: The matrix $W$
        mistakes:
          order-reversed: {rule: W1 @ W2, hint: The layer that acts first stands nearest to $x$.}
          entrywise-product: {rule: W2 * W1, hint: 'This is the product entry by entry, and not the matrix product.'}
        explanation: Substituting $h$ gives $y = W_2 W_1 x + W_2 b_1 + b_2$.
      b:
        rule: W2 @ b1 + b2
        label: The vector $b$
        mistakes:
          biases-added: {rule: b1 + b2, hint: The first bias passes through the second layer's weights.}
          bias-omitted: {rule: W2 @ b1, hint: The second layer's own bias was not added.}

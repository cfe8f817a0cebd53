format: 1
title: The gradient of cross-entropy at the logits
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      A classifier turns its logits $z$ into probabilities $y$, and is scored against the target $t$.
      Differentiate the loss through the softmax.
    given:
      z: {shape: [K]}
      t: {shape: [K], values: one_hot}
    equations:
      y: softmax(z)
      L: -sum(t * log(y))
    steps:
      dz:
        rule: y - t
        label: The gradient $\partial L / \partial z$
        mistakes:
          sign-error: t - y
          dz-for-da: {rule: -t / y, hint: This is the gradient at the probabilities. Go on through the softmax.}
          cross-terms-omitted:
            rule: t * (y - 1)
            hint: The other classes' logits matter too, through the denominator of the softmax.
        explanation: >-
          The entries of $t$ sum to 1, so $L = \log \sum_k e^{z_k} - \sum_k t_k z_k$. With respect to
          $z_j$, the first term has the derivative $y_j$, and the second has $t_j$.

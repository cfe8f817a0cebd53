format: 1
title: Two steps with momentum
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      A step with momentum first sets $v \leftarrow \beta v + g$, and then $w \leftarrow w - \eta v$.
      Start from $w_0$ and $v_0$. The gradient is $g_1$ at the first step, and $g_2$ at the second.
    given:
      w0: {between: [-3, 3], shape: [2]}
      v0: {one_of: [-2, -1, 1, 2], shape: [2]}
      g1: {one_of: [-4, -3, -2, 2, 3, 4], shape: [2]}
      g2: {one_of: [-3, -2, -1, 1, 2, 3], shape: [2]}
      beta: {one_of: [0.5, 0.8, 0.9]}
      eta: {one_of: [0.1, 0.2]}
    steps:
      v1:
        rule: beta v0 + g1
        label: The velocity after one step
        mistakes:
          decay-omitted: {rule: v0 + g1, hint: The old velocity is multiplied by $\beta$ first.}
          gradient-averaged: {rule: beta v0 + (1 - beta) g1, hint: This rule adds the whole gradient.}
      w1:
        rule: w0 - eta v1
        label: The weights after one step
        mistakes:
          sign-error: w0 + eta v1
          momentum-omitted: {rule: w0 - eta g1, hint: 'The weights move by the velocity, and not by the gradient.'}
          stale-velocity: {rule: w0 - eta v0, hint: The velocity is updated before the weights are.}
      v2:
        rule: beta v1 + g2
        label: The velocity after two steps
        mistakes:
          stale-velocity: {rule: beta v0 + g2, hint: Go on from the velocity that the first step left.}
      w2:
        rule: w1 - eta v2
        label: The weights after two steps
        mistakes:
          sign-error: w1 + eta v2
          momentum-omitted: {rule: w1 - eta g2, hint: 'The weights move by the velocity, and not by the gradient.'}

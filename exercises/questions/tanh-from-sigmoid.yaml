format: 1
title: tanh through the sigmoid
feedback: solution
questions:
  - id: q1
    kind: formula
    prompt: Write $\tanh z$ in terms of the sigmoid $\sigma$, with no exponential or hyperbolic function.
    variables: [z]
    answer: 2 sigmoid(2z) - 1
    without: [tanh, exp, sinh, cosh]
    mistakes:
      input-not-scaled:
        rule: 2 sigmoid(z) - 1
        hint: The range is right, but this curve is only half as steep as tanh at 0.
      shift-omitted:
        rule: 2 sigmoid(2z)
        hint: This runs from 0 to 2, but tanh passes through the origin.
    explanation: >-
      Divide the top and bottom of $(e^z - e^{-z}) / (e^z + e^{-z})$ by $e^z$. That gives
      $(1 - e^{-2z}) / (1 + e^{-2z})$, which is $2 / (1 + e^{-2z}) - 1$.

format: 1
title: The slope of a saturated sigmoid unit
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {places: 4}
    prompt: >-
      A unit computes $y = \sigma(w x + b)$, with the loss $L = \frac{1}{2}(y - t)^2$. Its output is
      badly wrong. See how little it is told to change.
    given:
      w: {one_of: [1.5, 2]}
      x: 2
      b: {one_of: [-0.5, 0.2, 0.4, 0.5]}
      t: 0
    steps:
      y:
        rule: sigmoid(w x + b)
        label: The output $y$
        mistakes: {bias-omitted: sigmoid(w x)}
      slope:
        rule: y (1 - y)
        label: The slope of the sigmoid at this pre-activation
        mistakes: {derivative-at-wrong-value: sigmoid(y) (1 - sigmoid(y))}
      dw:
        rule: (y - t) * slope * x
        label: The gradient $\partial L / \partial w$
        mistakes:
          activation-derivative-omitted: (y - t) x
          chain-factor-missing: (y - t) * slope
        explanation: The error is nearly as large as it can be, but the small slope multiplies it.
